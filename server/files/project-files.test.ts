import { rmSync } from "node:fs";
import { posix } from "node:path";
import { expect, it } from "vitest";
import { scratchFolder, writeFiles } from "../../test/support/scratch";
import { ProjectFiles } from "./project-files";

it("holds still until it is refreshed, then names what was edited, added and deleted", () => {
  const root = scratchFolder({ "edited.h": "old", "deleted.h": "", "same.h": "" });
  const files = new ProjectFiles(root);
  for (const path of files.list()) files.read(path);
  writeFiles(root, { "edited.h": "newer", "added.h": "" });
  rmSync(`${root}/deleted.h`);
  expect(files.read(`${root}/edited.h`)).toBe("old");
  const changed = [...files.refresh().changed].map((path) => posix.basename(path));
  expect(changed.sort()).toEqual(["added.h", "deleted.h", "edited.h"]);
  expect(files.read(`${root}/edited.h`)).toBe("newer");
});

it.each([
  [
    "a command",
    { command: `nvcc -I../a -I "../b c" -isystem=../d -isystem ../e -DX=1 -c ../a.cu` },
    ["a", "b c", "d", "e"],
  ],
  [
    "arguments",
    { arguments: ["c++", "-iquote", "../a", "--include-path=../b,../c", "-include", "x.h"] },
    ["a", "b", "c"],
  ],
  ["an options file", { command: "nvcc --options-file includes.rsp @missing.rsp" }, ["generated"]],
])("reads include folders from %s in a compile database", (_name, entry, expected) => {
  const root = scratchFolder({
    "build-release/compile_commands.json": JSON.stringify([{ directory: ".", file: "../a.cu", ...entry }]),
    "build-release/includes.rsp": '-I"../generated"\n',
  });
  expect(new ProjectFiles(root).includeFolders(`${root}/a.cu`)).toEqual(expected.map((name) => `${root}/${name}`));
});

it.each([
  ["[{", "not used: "],
  ["{}", "not used: it is not a list"],
  ['[{"file": 1}, {"directory": ".", "file": "a.cu"}]', "1 of its 2 entries"],
])("says that the compile database %s is broken, until it is mended", (content, reason) => {
  const root = scratchFolder({ "compile_commands.json": content });
  const files = new ProjectFiles(root);
  expect(files.notices).toEqual([{ path: `${root}/compile_commands.json`, reason: expect.stringContaining(reason) }]);
  writeFiles(root, { "compile_commands.json": "[]\n\n\n" });
  expect(files.refresh().includeFoldersChanged).toBe(true);
  expect(files.notices).toEqual([]);
});
