import { existsSync, readFileSync } from "node:fs";
import path from "node:path";
import { describe, expect, test } from "vitest";
import { LIBRARIES } from "../../analysis/models/libraries";
import type { Library } from "../../analysis/models/types";
import { compareWithHeaders } from "./compare";
import { readDeclarations, type Declarations } from "./declarations";
import { EXEMPTIONS, NEWER_THAN_HEADERS, UNCHECKED } from "./exemptions";

const folders = (process.env.CUDA_HEADERS ?? "").split(path.delimiter).filter((folder) => folder !== "");

function find(header: string): string | undefined {
  return folders.map((folder) => path.join(folder, header)).find((file) => existsSync(file));
}

function declarationsOf(library: Library): Declarations {
  return readDeclarations(
    library.headers.map((header) => {
      const file = find(header);
      if (file === undefined) throw new Error(`${header} is in no folder of CUDA_HEADERS (${folders.join(", ")})`);
      return readFileSync(file, "utf8");
    }),
  );
}

const checked = LIBRARIES.filter(({ name }) => !(name in UNCHECKED));

describe("the catalog agrees with the installed headers", () => {
  test.each(checked)("$name", (library) => {
    const faults = compareWithHeaders(library, LIBRARIES, declarationsOf(library), EXEMPTIONS);
    expect(faults.filter((fault) => !NEWER_THAN_HEADERS.test(fault))).toEqual([]);
  });

  test("every exemption is in use", () => {
    const declared = checked.flatMap((library) => [...declarationsOf(library).keys()]);
    expect(EXEMPTIONS.filter(({ calls }) => !declared.some((name) => calls.test(name)))).toEqual([]);
  });
});
