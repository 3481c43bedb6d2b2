import { spawn } from "node:child_process";
import { once } from "node:events";
import { renameSync, rmSync } from "node:fs";
import { expect, it, onTestFinished } from "vitest";
import { watchedPaths } from "../server/cli/watched-paths";
import { COMMAND } from "./support/product";
import { ABORTING_HEADER, NEVER_FREED, THROWING_HEADER } from "./support/samples";
import { sampleProject, writeFiles } from "./support/scratch";

/** Gives a function that makes a change, and waits for new output that matches. */
function startWatching(cwd: string, ...words: string[]): (change: () => void, expected: RegExp) => Promise<void> {
  const child = spawn(process.execPath, [COMMAND, "check", "--watch", "--format", "concise", ...words], { cwd });
  const ended = once(child, "exit");
  onTestFinished(async () => {
    child.kill("SIGINT");
    await ended;
  });
  let output = "";
  for (const stream of [child.stdout, child.stderr]) stream.on("data", (chunk: Buffer) => (output += chunk.toString()));
  return async (change, expected) => {
    output = "";
    change();
    await expect.poll(() => output).toMatch(expected);
  };
}

it("checks again after a header is edited, and as files and folders come, move and go", async () => {
  const root = sampleProject();
  const after = startWatching(root, "src");
  await after(() => undefined, /1 warning/);
  await after(() => writeFiles(root, { "include/check.h": ABORTING_HEADER }), /no findings/);
  await after(() => writeFiles(root, { "src/new/deep/b.cu": NEVER_FREED }), /src\/new\/deep\/b\.cu:3/);
  await after(() => renameSync(`${root}/src/new`, `${root}/src/moved`), /src\/moved\/deep\/b\.cu:3/);
  await after(() => rmSync(`${root}/src/moved`, { recursive: true }), /no findings/);
  await after(() => writeFiles(root, { "include/check.h": THROWING_HEADER }), /1 warning/);
});

it("outlasts a mistake in the configuration, and follows a baseline that appears", async () => {
  const root = sampleProject({ "cuda-hygiene.json": '{ "rulse": {} }' });
  const after = startWatching(root);
  await after(() => undefined, /unknown key "rulse"/);
  await after(() => writeFiles(root, { "cuda-hygiene.json": '{ "rules": { "leak-on-error": "error" } }' }), /1 error/);
  await after(() => writeFiles(root, { "cuda-hygiene-baseline.jsonl": "nonsense" }), /not a baseline/);
});

it("follows generated headers, and no other output of a build", () => {
  const root = sampleProject({ ".gitignore": "build/", "build/include/config.h": "", "build/objects/a.o": "" });
  const paths = watchedPaths([root], { format: "text" });
  const matters = (name: string): boolean => paths.matters(`${root}/${name.replace(/\/$/, "")}`, name.endsWith("/"));
  const followed = ["build/include/", "build/include/config.h", "fresh/", "src/b.cu", ".gitignore"];
  const others = ["build/objects/", ".git/", "node_modules/", "src/a.o", "src/.#a.cu", "report.html"];
  expect([...followed, ...others].filter(matters)).toEqual(followed);
});
