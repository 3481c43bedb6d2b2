import { readFileSync } from "node:fs";
import { describe, expect, test } from "vitest";
import { pageOf } from "../scripts/rule-pages";
import { MemoryProject, type Sources } from "../test/support/in-memory";
import { PYTHON_PRELUDE } from "../test/support/python";
import { RULES } from "./registry";
import { checkFile } from "./runner/check";

const CHECK = "#define CHECK(call) do { if ((call) != cudaSuccess) throw std::runtime_error(#call); } while (0)\n";

async function rulesFoundIn(language: string, example: string): Promise<string[]> {
  const files: Sources =
    language === "python" ? { "example.py": PYTHON_PRELUDE + example } : { "example.cu": CHECK + example };
  const memory = await MemoryProject.open(files);
  return Object.keys(files).flatMap((name) =>
    checkFile(memory.project, memory.path(name)).findings.map(({ rule }) => rule),
  );
}

async function rulesFoundUnder(heading: string, page: string): Promise<string[]> {
  const [, language = "", example] =
    new RegExp(`## ${heading}\n[^]*?\`\`\`(cpp|python)\n([^]*?)\`\`\``).exec(page) ?? [];
  if (example === undefined) throw new Error(`There is no example under "${heading}"`);
  return rulesFoundIn(language, example);
}

describe.each(RULES)("the page of $id", ({ id, severity, summary }) => {
  const page = (): string => readFileSync(pageOf(id), "utf8");

  test("names the rule, its severity and when to ignore it", () => {
    expect(page()).toMatch(new RegExp(`^# ${id}\n\nDefault severity: ${severity}\\.[^]*## When to ignore it`));
  });

  test("has a faulty example with this fault alone", async () => {
    expect(await rulesFoundUnder("Faulty", page())).toEqual([id]);
  });

  test("has a repaired example with no fault", async () => {
    expect(await rulesFoundUnder("Repaired", page())).toEqual([]);
  });

  if (page().includes("## In Python")) {
    test("has a Python example with this fault alone", async () => {
      expect(await rulesFoundUnder("In Python", page())).toEqual([id]);
    });
  }

  test("is in the table of rules", () => {
    const row = `| [\`${id}\`](../${pageOf(id)}) | ${severity} | ${summary} |`;
    expect(readFileSync("docs/rules.md", "utf8")).toContain(row);
  });
});
