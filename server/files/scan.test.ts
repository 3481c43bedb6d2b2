import { rmSync, symlinkSync } from "node:fs";
import { posix } from "node:path";
import { expect, it } from "vitest";
import { git } from "../../test/support/product";
import { scratchFolder, writeFiles } from "../../test/support/scratch";
import { findProjectRoot } from "./root";
import { listProjectFiles, scanFolder, whyNotScanned } from "./scan";

function project(...names: string[]): string {
  return scratchFolder(Object.fromEntries(names.map((name) => [name, ""])));
}
const within = (root: string, paths: readonly string[]): string[] => paths.map((path) => posix.relative(root, path));

it("finds sources by extension in any case, outside hidden and package folders", () => {
  const root = project("a.cu", "B.CUH", "d/c.inl", "notes.md", ".cache/x.cu", "env/site-packages/y.h");
  expect(within(root, scanFolder(root, root).sources)).toEqual(["B.CUH", "a.cu", "d/c.inl"]);
});

it("finds Python files, outside virtual environments", () => {
  const root = project(
    "a.py",
    "tools/pyvenv.cfg",
    "tools/bin/activate_this.py",
    "conda/conda-meta/x",
    "conda/lib/b.py",
  );
  expect(within(root, scanFolder(root, root).sources)).toEqual(["a.py"]);
});

it("honours nested ignore files, also those above the scanned folder", () => {
  const root = project("src/a.cu", "src/x.gen.cu", "src/keep.gen.cu", "src/mine.cu", "src/out/b.cu");
  writeFiles(root, {
    ".gitignore": "*.gen.cu\r\nout/\r\n",
    "src/.gitignore": "!keep.gen.cu",
    ".git/info/exclude": "mine.cu",
  });
  expect(within(root, scanFolder(root, `${root}/src`).sources)).toEqual(["src/a.cu", "src/keep.gen.cu"]);
  expect(within(root, scanFolder(root, `${root}/src/out`).sources)).toEqual(["src/out/b.cu"]);
});

it("lists what git does, with folders that are included again and files that are tracked all the same", () => {
  const folders = ["", "build/", "lib/build/", "lib/build/deep/", "lib/out[1]/", "lib/more/build/"];
  const root = project(
    ...folders.flatMap((folder) => ["a.cu", "b.gen.cu", "gone.gen.cu"].map((name) => folder + name)),
  );
  writeFiles(root, { ".gitignore": "build/\nout*\n*.gen.cu\n", "lib/.gitignore": "!/build/\n!out*/\n" });
  git(root, "init");
  git(root, "add", "--force", "b.gen.cu", "build/a.cu", "gone.gen.cu");
  rmSync(`${root}/gone.gen.cu`);
  const known = git(root, "ls-files", "--cached", "--others", "--exclude-standard", "*.cu").trim().split("\n");
  const expected = known.filter((name) => name !== "gone.gen.cu").sort();
  expect(expected).toEqual(expect.arrayContaining(["build/a.cu", "lib/build/deep/a.cu", "lib/out[1]/a.cu"]));
  expect(within(root, scanFolder(root, root).sources)).toEqual(expected);
  expect(within(root, scanFolder(root, `${root}/lib/build`).sources)).toEqual([
    "lib/build/a.cu",
    "lib/build/deep/a.cu",
  ]);
  expect(expected.flatMap((name) => whyNotScanned(root, root, `${root}/${name}`) ?? [])).toEqual([]);
  expect(whyNotScanned(root, root, `${root}/build/b.gen.cu`)).toBe("git ignores it");
});

it("lets ignored headers inform the analysis, but not ignored sources", () => {
  const root = project("a.cu", "config.h", "build/deps/check.h", "build/stub.cu");
  writeFiles(root, { ".gitignore": "build\nconfig.h" });
  expect(within(root, listProjectFiles(root).paths)).toEqual(["a.cu", "build/deps/check.h", "config.h"]);
});

it("takes headers from a linked folder outside the project, and survives link loops", () => {
  const root = project("src/a.h");
  symlinkSync(project("lib.h", "lib.cu"), `${root}/vendor`);
  symlinkSync("..", `${root}/src/up`);
  symlinkSync("self", `${root}/self`);
  expect(within(root, listProjectFiles(root).paths)).toEqual(["src/a.h", "vendor/lib.h"]);
});

it("takes the nearest repository as the root, else the working folder, else the folder itself", () => {
  const top = project("repo/.git/HEAD", "repo/module/.git", "repo/module/src/a.cu", "loose/src/a.cu");
  expect(findProjectRoot(`${top}/repo/module/src`, [top])).toBe(`${top}/repo/module`);
  expect(findProjectRoot(`${top}/loose/src`, [top, `${top}/loose`])).toBe(`${top}/loose`);
  expect(findProjectRoot(`${top}/loose/src`, [`${top}/repo`])).toBe(`${top}/loose/src`);
});
