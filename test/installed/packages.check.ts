import { existsSync, readdirSync, readFileSync } from "node:fs";
import { pathToFileURL } from "node:url";
import { unzipSync } from "fflate";
import { expect, it } from "vitest";
import { RULES } from "../../rules/registry";
import { sampleProject, scratchFolder } from "../support/scratch";
import { freshRepository, run, succeed } from "./tools";

function expectToWork(command: string): void {
  const project = sampleProject();
  const finding = { status: 1, stdout: expect.stringContaining("[leak-on-error]"), stderr: "" };
  expect(run(project, [command, "check"])).toEqual(finding);
  expect(run(project, [command, "check", "--jobs", "2"])).toEqual(finding);
  expect(succeed(project, [command, "rule", "leak"])).toMatch(/^# leak\n/);
}

it("runs when it is installed from `npm pack`, and brings no other package", () => {
  const prefix = scratchFolder();
  // It is built already, and other tests are running it.
  succeed(".", ["npm", "pack", "--ignore-scripts", "--pack-destination", prefix]);
  succeed(prefix, ["npm", "install", "--global", `./${readdirSync(prefix).join()}`], { npm_config_prefix: prefix });
  expectToWork(`${prefix}/bin/cuda-hygiene`);
  expect(existsSync(`${prefix}/lib/node_modules/cuda-hygiene/node_modules`)).toBe(false);
});

it("runs when it is installed from a git URL", () => {
  const user = scratchFolder({ "package.json": "{}" });
  succeed(user, ["npm", "install", "--allow-git=root", `git+${pathToFileURL(freshRepository()).href}`]);
  expectToWork(`${user}/node_modules/.bin/cuda-hygiene`);
});

it("has one .vsix for every platform, with only what the extension needs", () => {
  const files = unzipSync(readFileSync("cuda-hygiene.vsix"));
  const bundles = [
    "cuda-hygiene.js",
    "extension.js",
    "worker.js",
    "configuration.schema.json",
    "third-party-notices.txt",
  ];
  const binaries = ["web-tree-sitter", "tree-sitter-cpp", "tree-sitter-python", "clang-format"].map(
    (name) => `${name}.wasm`,
  );
  const expected = [
    ...["package.json", "readme.md", "LICENSE.txt", "listing/icon.png"],
    ...["examples", "listing/walkthrough"].flatMap((folder) => readdirSync(folder).map((name) => `${folder}/${name}`)),
    ...["code", "suppression"].map((name) => `syntaxes/${name}.tmLanguage.json`),
    ...[...bundles, ...binaries, ...RULES.map(({ id }) => `rules/${id}.md`)].map((name) => `dist/${name}`),
  ];
  const packed = Object.keys(files).flatMap((name) => /^extension\/(.*)/.exec(name)?.[1] ?? []);
  expect(packed.sort()).toEqual(expected.sort());
  expect(Buffer.from(files["extension.vsixmanifest"] ?? []).toString()).toMatch(/<Identity (?![^>]*TargetPlatform)/);
});
