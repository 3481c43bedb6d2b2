import { readFileSync, rmSync } from "node:fs";
import { describe, expect, it } from "vitest";
import { checkAsJson, git, rulesIn, runCommand } from "./support/product";
import { LOST_ON_ERROR, lostOnError, NEVER_FREED, neverFreed, THROWING_HEADER } from "./support/samples";
import { sampleProject, scratchFolder, writeFiles, type Files } from "./support/scratch";

const NAME = "cuda-hygiene-baseline.jsonl";
const FROZEN = readFileSync("test/frozen/baseline-1.jsonl", "utf8");

function baselined(files: Files = {}): string {
  const root = sampleProject(files);
  expect(runCommand(root, ["check", "--write-baseline"]).status).toBe(0);
  return root;
}

const entriesOf = (root: string): string[] =>
  [...readFileSync(`${root}/${NAME}`, "utf8").matchAll(/"path":"(.*?)","scope":"(.*?)"/g)].map(
    ([, path, scope]) => `${path} ${scope}`,
  );
const linesIn = (root: string): number[] => checkAsJson(root).findings.map(({ line }) => line);

it("writes version 1 as it was frozen, and accepts all that it lists", () => {
  const files = { "b.cu": `namespace gpu {\n${NEVER_FREED}}\n` };
  expect(readFileSync(`${baselined(files)}/${NAME}`, "utf8")).toBe(FROZEN);
  const root = sampleProject({ ...files, [NAME]: FROZEN });
  expect(runCommand(root, ["check"])).toMatchObject({
    status: 0,
    stdout: "Checked 3 files, analysed 2 functions: no new findings. The baseline accepts 2 findings.\n",
  });
  expect(rulesIn(root, "--no-baseline")).toHaveLength(2);
});

it.each([
  ["moved lines", (text: string) => `// A new head.\n\n${text}`],
  [
    "reformatting",
    (text: string) => text.replace("(&buffer, size)", "(\n\t& buffer, /* bytes */\n\tsize )").replaceAll("\n", "\r\n"),
  ],
  ["an edited argument", (text: string) => text.replace("&buffer, size", "&buffer, 2 * size")],
  ["a renamed function", (text: string) => text.replace("clear", "reset")],
])("survives %s", (_name, change) => {
  const root = baselined();
  writeFiles(root, { "src/a.cu": change(LOST_ON_ERROR) });
  expect(checkAsJson(root)).toMatchObject({ findings: [], baselined: 1 });
});

it("reports a copy of an accepted fault, in another function or in its own", () => {
  const root = baselined({ "b.cu": NEVER_FREED });
  writeFiles(root, { "b.cu": neverFreed("copy") + NEVER_FREED });
  expect(linesIn(root)).toEqual([3]);
  writeFiles(root, { "b.cu": NEVER_FREED.replace("{\n", "{\n  { void* scratch; (void)cudaMalloc(&scratch, 1); }\n") });
  expect(linesIn(root)).toEqual([2]);
});

it("keeps --fix to the new findings", () => {
  const root = baselined();
  writeFiles(root, { "src/a.cu": LOST_ON_ERROR + lostOnError("again") });
  expect(runCommand(root, ["check", "--fix"]).stdout).toContain("Fixed 1 finding.");
  expect(readFileSync(`${root}/src/a.cu`, "utf8")).toContain(lostOnError("clear"));
});

it("prunes what was mended or deleted, and accepts nothing new by it", () => {
  const root = baselined({ "b.cu": NEVER_FREED, "c.cu": NEVER_FREED });
  rmSync(`${root}/c.cu`);
  writeFiles(root, { "b.cu": "", "d.cu": neverFreed("other") });
  expect(runCommand(root, ["check"]).stdout).toContain("--prune-baseline drops 1 finding");
  expect(runCommand(root, ["check", "--prune-baseline"]).status).toBe(1);
  expect(entriesOf(root)).toEqual(["src/a.cu clear"]);
});

it("keeps the entries of the files and rules that a run leaves out", () => {
  const root = baselined({ "b.cu": NEVER_FREED });
  writeFiles(root, { "src/a.cu": LOST_ON_ERROR + NEVER_FREED });
  runCommand(root, ["check", "src", "--select", "leak", "--write-baseline"]);
  expect(entriesOf(root)).toEqual(["b.cu fill", "src/a.cu clear", "src/a.cu fill"]);
});

it("merges in git when two branches mend neighbouring entries of two files", () => {
  const root = scratchFolder({
    "a.cu": neverFreed("a1") + neverFreed("a2"),
    "b.cu": neverFreed("b1") + neverFreed("b2"),
  });
  const commit = (files: Files): void => {
    writeFiles(root, files);
    runCommand(root, ["check", "--write-baseline"]);
    git(root, "add", ".");
    git(root, "commit", "--message", "work");
  };
  git(root, "init", "--initial-branch", "main");
  commit({});
  git(root, "branch", "topic");
  commit({ "a.cu": neverFreed("a1") });
  git(root, "switch", "topic");
  commit({ "b.cu": neverFreed("b2") });
  git(root, "merge", "main", "--no-edit");
  expect(entriesOf(root)).toEqual(["a.cu a1", "b.cu b2"]);
});

it("names a merge conflict, which pruning resolves", () => {
  const [header, ours, theirs] = FROZEN.split("\n").filter((line) => line.startsWith("{"));
  const root = sampleProject({ [NAME]: [header, "<<<<<<< HEAD", ours, "=======", theirs, ">>>>>>> topic"].join("\n") });
  expect(runCommand(root, ["check"])).toMatchObject({
    status: 2,
    stderr: expect.stringContaining(`${NAME}:2:1: a merge conflict`),
  });
  expect(runCommand(root, ["check", "--prune-baseline"]).status).toBe(0);
  expect(entriesOf(root)).toEqual(["src/a.cu clear"]);
});

it.each([
  [FROZEN.replace(":1}", ":2}"), "1:1: this baseline has version 2, and this release reads up to 1"],
  ["int main() {}\n", "1:1: not a baseline"],
  [FROZEN.replace('"rule"', '"rool"'), "3:1: expected one line of JSON"],
])("refuses, and never overwrites, a file that it cannot read (%#)", (text, message) => {
  const root = sampleProject({ [NAME]: text });
  expect(runCommand(root, ["check", "--write-baseline"])).toMatchObject({
    status: 2,
    stderr: expect.stringContaining(message),
  });
  expect(readFileSync(`${root}/${NAME}`, "utf8")).toBe(text);
});

describe("a file that is moved", () => {
  const move = (root: string, from: string, to: string): void => {
    writeFiles(root, { [to]: readFileSync(`${root}/${from}`) });
    rmSync(`${root}/${from}`);
  };

  it("keeps its entries after git mv, in workers and for --fix, and pruning writes its new name", () => {
    const root = scratchFolder({ "include/check.h": THROWING_HEADER, "src/a.cu": LOST_ON_ERROR, [NAME]: FROZEN });
    git(root, "init");
    git(root, "add", ".");
    git(root, "mv", "src/a.cu", "renamed.cu");
    expect(checkAsJson(root, "--jobs", "1", "--fix")).toMatchObject({ findings: [], fixed: [], baselined: 1 });
    runCommand(root, ["check", "--prune-baseline"]);
    expect(entriesOf(root)).toEqual(["renamed.cu clear"]);
  });

  it("is found with no history, among files alike, and a copy of it is still new", () => {
    const root = baselined({ "one/k.cu": NEVER_FREED, "two/k.cu": NEVER_FREED });
    move(root, "one/k.cu", "gpu/one/k.cu");
    move(root, "two/k.cu", "gpu/two/k.cu");
    writeFiles(root, { "copy.cu": NEVER_FREED });
    expect(rulesIn(root)).toEqual(["copy.cu leak"]);
    expect(rulesIn(root, "copy.cu")).toEqual(["copy.cu leak"]);
  });

  it("may be edited too, and its new faults are reported", () => {
    const root = baselined();
    move(root, "src/a.cu", "lib/a.cu");
    writeFiles(root, { "lib/a.cu": LOST_ON_ERROR.replace("&buffer, size", "&buffer, 2 * size") + NEVER_FREED });
    expect(rulesIn(root)).toEqual(["lib/a.cu leak"]);
  });

  it("is not confused with a new file that only shares its names", () => {
    const root = baselined({ "b.cu": NEVER_FREED });
    rmSync(`${root}/b.cu`);
    writeFiles(root, { "c.cu": NEVER_FREED.replace("&scratch, size", "&scratch, 64") });
    expect(rulesIn(root)).toEqual(["c.cu leak"]);
  });
});
