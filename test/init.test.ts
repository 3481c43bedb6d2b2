import { readFileSync } from "node:fs";
import { expect, it } from "vitest";
import { rulesIn, runCommand } from "./support/product";
import { lostOnError, NEVER_FREED } from "./support/samples";
import { sampleProject, scratchFolder, writeFiles } from "./support/scratch";

const NAME = "cuda-hygiene.json";

it("excludes the folders that look vendored, and none of the project's own", () => {
  const root = sampleProject({
    LICENSE: "Copyright 2020 us",
    "python/LICENSE": "Copyright 2021 us\r\n",
    "python/ours.cu": NEVER_FREED,
    'libs/fast [v2] "x"/COPYING': "Copyright them",
    'libs/fast [v2] "x"/b.cu': NEVER_FREED,
    "deps/c.cu": NEVER_FREED,
    "third_party/d.cu": NEVER_FREED,
  });
  expect(runCommand(`${root}/src`, ["init"])).toMatchObject({
    status: 0,
    stdout: expect.stringContaining("It excludes deps/"),
  });
  expect(readFileSync(`${root}/${NAME}`, "utf8")).toContain("// third_party/ is left out already.");
  expect(rulesIn(root)).toEqual(["python/ours.cu leak", "src/a.cu leak-on-error"]);
  expect(runCommand(root, ["check"]).stderr).toBe("");
});

it("keeps a folder that holds most of the project, whatever its licence", () => {
  const root = scratchFolder({ "core/LICENSE": "ours", "core/a.cu": NEVER_FREED });
  runCommand(root, ["init"]);
  expect(rulesIn(root)).toEqual(["core/a.cu leak"]);
});

it("lists the unknown checks as lines to uncomment, and decides nothing for them", () => {
  const root = sampleProject({
    "b.cu": lostOnError("f").replaceAll("CHECK", "GPU_CHECK"),
    ".gitmodules": '[submodule "x"]\n\tpath = x\n',
  });
  expect(runCommand(root, ["init"]).stdout).toMatch(/No definition was found for 1 check\.[^]*git submodule update/);
  const text = readFileSync(`${root}/${NAME}`, "utf8");
  expect(text).toContain('// "GPU_CHECK": "exit", // in 1 file, first at b.cu:3');
  expect(rulesIn(root, "b.cu")).toEqual(["b.cu unknown-check"]);
  writeFiles(root, { [NAME]: text.replace('// "GPU_CHECK": "exit"', '"GPU_CHECK": "throw"') });
  expect(rulesIn(root, "b.cu")).toEqual(["b.cu leak-on-error"]);
});

it("never replaces a configuration", () => {
  const root = sampleProject({ ".cuda-hygiene.jsonc": "{}" });
  expect(runCommand(root, ["init"])).toMatchObject({
    status: 2,
    stderr: expect.stringContaining(".cuda-hygiene.jsonc is there already"),
  });
});
