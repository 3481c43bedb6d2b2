import { spawnSync } from "node:child_process";
import { cpSync, readFileSync, symlinkSync } from "node:fs";
import { describe, expect, it } from "vitest";
import { checkAsJson, COMMAND, git, rulesIn, runCommand } from "./support/product";
import { checkHeader, LOST_ON_ERROR, lostOnError, NEVER_FREED, neverFreed, THROWING_HEADER } from "./support/samples";
import { sampleProject, scratchFolder, writeFiles } from "./support/scratch";

describe("rule", () => {
  it("prints a page, lists the rules, and refuses an unknown one", () => {
    const root = sampleProject();
    expect(runCommand(root, ["rule", "leak"]).stdout).toBe(readFileSync("rules/resources/leak/page.md", "utf8"));
    expect(runCommand(root, ["explain", "leak"])).toEqual(runCommand(root, ["rule", "leak"]));
    expect(runCommand(root, ["rule"]).stdout).toMatch(/^ +member-leak +A member/m);
    expect(runCommand(root, ["rule", "../x"])).toMatchObject({ status: 2, stderr: expect.stringContaining("no rule") });
  });
});

describe("reporting", () => {
  it("prints a code frame and exits with 1, in colour only when asked", () => {
    const root = sampleProject();
    const { status, stdout } = runCommand(root, ["check"], { CI: "true" });
    expect(status).toBe(1);
    expect(stdout).toMatch(/^src\/a\.cu:4:9: warning: .*`buffer`.* \[leak-on-error\]\n/);
    expect(stdout).toContain("4 |   CHECK(cudaMalloc(&buffer, size));\n    |         ^^^^^^^^^^");
    expect(stdout).toContain("Checked 2 files, analysed 1 function: 1 warning.");
    expect(runCommand(root, ["check"], { FORCE_COLOR: "1" }).stdout).toContain("\x1b[33mwarning:");
  });

  it("exits with 0 when nothing is found", () => {
    const expected = { status: 0, stdout: "Checked 1 file, analysed 0 functions: no findings.\n", stderr: "" };
    expect(runCommand(sampleProject(), ["check", "include"])).toEqual(expected);
  });

  it("gives JSON relative to the working directory, informed by the whole repository", () => {
    expect(checkAsJson(`${sampleProject()}/src`)).toEqual({
      findings: [
        {
          rule: "leak-on-error",
          severity: "warning",
          impact: "low",
          path: "a.cu",
          line: 4,
          column: 9,
          endLine: 4,
          endColumn: 34,
          symbol: "buffer",
          message: expect.stringContaining("`buffer`"),
          trace: expect.arrayContaining([
            { path: "a.cu", line: 5, column: expect.any(Number), message: expect.any(String) },
          ]),
          fixes: expect.any(Array),
        },
      ],
      files: 1,
      functions: { analysed: 1, skipped: 0 },
      skipped: [],
      unchecked: [],
      excluded: 0,
      baselined: 0,
      fixed: [],
    });
  });

  it("writes all of a large report to a pipe", () => {
    const functions = Array.from({ length: 400 }, (_, index) => neverFreed(`f${index}`));
    expect(checkAsJson(scratchFolder({ "many.cu": functions.join("") })).findings).toHaveLength(400);
  });

  it("reports a file once, however often it is reached", () => {
    const root = sampleProject();
    symlinkSync("src/a.cu", `${root}/link.cu`);
    expect(rulesIn(root, ".", "src", "src/a.cu")).toEqual(["src/a.cu leak-on-error"]);
  });

  it("learns from ignored headers, and reports ignored files only by name", () => {
    const root = sampleProject({ ".gitignore": "include/\nout/", "out/b.cu": NEVER_FREED });
    expect(rulesIn(root)).toEqual(["src/a.cu leak-on-error"]);
    expect(rulesIn(root, "out/b.cu")).toEqual(["out/b.cu leak"]);
  });

  it("filters by --select and --ignore", () => {
    const root = sampleProject({ "b.cu": NEVER_FREED });
    expect(rulesIn(root, "--select", "leak")).toEqual(["b.cu leak"]);
    expect(rulesIn(root, "--select", "leak,leak-on-error", "--ignore", "leak")).toEqual(["src/a.cu leak-on-error"]);
  });

  it("says what it skips, and goes on", () => {
    const root = sampleProject({ "blob.h": Buffer.from([1, 2, 0, 3, 4, 5, 6]), "compile_commands.json": "[{" });
    symlinkSync("nowhere", `${root}/dangling.cu`);
    const { findings, skipped } = checkAsJson(root);
    expect(findings).toHaveLength(1);
    expect(skipped.map(({ path }) => path)).toEqual(["blob.h", "dangling.cu"]);
    expect(runCommand(root, ["check"]).stderr).toMatch(
      /^compile_commands\.json: not used: .*\nblob\.h: skipped: binary/,
    );
  });

  it("names unknown checks and skipped functions with --verbose", () => {
    const halfTyped = "void half() {\n  void* p;\n  cudaMalloc(&p, 4);\n  if (p\n}\n";
    const root = scratchFolder({ "a.cu": lostOnError("clear") + halfTyped });
    const { stderr } = runCommand(root, ["check", "--verbose"]);
    expect(stderr).toMatch(/^a\.cu:\d+:\d+: skipped function `half`, because /);
    expect(stderr).toMatch(/a\.cu:3:\d+: no usable definition of `CHECK`/);
  });

  it.each([
    ["check missing.cu", "missing.cu: no such file or directory"],
    ["check --fixx", "unknown option '--fixx' (Did you mean --fix?)"],
    ["check --format xml", "text, concise, json"],
    ["check --select leek", "no rule 'leek'. The nearest is 'leak'."],
    ["explian", "Did you mean explain?"],
    ["check --quiet --verbose", "choose one of --quiet and --verbose"],
    ["check --exclude a,,b", "A pattern is empty"],
    ["check --diff -o a.patch", "redirect that"],
    ["check -o .", "it is a folder"],
    ["check -o a.cu", "named like a source file"],
    ["check -o cuda-hygiene.json", "a configuration or a baseline"],
    ["check --exit-zero missing.cu", "missing.cu: no such file or directory"],
    ["check --watch --fix", "cannot go with --fix"],
    ["check --watch -", "--watch needs files"],
    ["check --watch missing.cu", "missing.cu: no such file or directory"],
    ["init missing", "missing: not a folder"],
    ["check --unsafe-fixes", "needs --fix or --diff"],
    ["check --diff --format json", "--diff prints a patch"],
    ["check --jobs many", "whole number"],
    ["check --statistics --format json", "--statistics needs the text format"],
    ["check --write-baseline --no-baseline", "cannot go with --no-baseline"],
    ["check --baseline old.jsonl", "old.jsonl: no such file or directory"],
    ["check --config other.json", "other.json: no such file or directory"],
    ["check - a.cu", "standard input cannot go with paths"],
    ["src", "unknown command 'src'"],
  ])("answers `%s` with one line and status 2", (line, message) => {
    const { status, stdout, stderr } = runCommand(scratchFolder(), line.split(" "));
    expect({ status, stdout }).toEqual({ status: 2, stdout: "" });
    expect(stderr).toMatch(/^error: .*\n$/);
    expect(stderr).toContain(message);
  });
});

describe("fixing", () => {
  it("applies the safe fixes, reports what is left, and changes nothing the second time", () => {
    const root = sampleProject({ "src/a.cu": LOST_ON_ERROR + lostOnError("again") + NEVER_FREED });
    expect(rulesIn(root, "--fix")).toEqual(["src/a.cu leak"]);
    const fixed = readFileSync(`${root}/src/a.cu`, "utf8");
    expect(fixed.match(/#include <memory>/g)).toHaveLength(1);
    runCommand(root, ["check", "--fix"]);
    expect(readFileSync(`${root}/src/a.cu`, "utf8")).toBe(fixed);
    expect(runCommand(root, ["check", "--fix", "--unsafe-fixes"])).toMatchObject({
      status: 0,
      stdout: expect.stringMatching(
        /\(unsafe\)\n\nFixed 1 finding. Checked 2 files, analysed 3 functions: no findings.\n$/,
      ),
    });
  });

  it("gives the same files and report in workers", () => {
    const fixWith = (jobs: string): unknown[] => {
      const root = sampleProject({ "src/b.cu": NEVER_FREED + LOST_ON_ERROR.replace("clear", "other") });
      return [runCommand(root, ["check", "--fix", "--jobs", jobs]), readFileSync(`${root}/src/b.cu`, "utf8")];
    };
    const inWorkers = fixWith("2");
    expect(inWorkers[0]).toMatchObject({
      stdout: expect.stringContaining("Fixed 2 findings. Checked 3 files, analysed 3 functions: 1 warning."),
    });
    expect(inWorkers).toEqual(fixWith("0"));
  });

  it("goes on to a file that had nothing to fix until another was fixed", () => {
    // A check that makes its call twice cannot be split, so the leak has no fix until the header is mended.
    const source = `#include "check.h"
int f(void) {
  void* p;
  CHECK(cudaMalloc(&p, 4));
  CHECK(cudaMemset(p, 0, 4));
  cudaFree(p);
  return 0;
}
`;
    const root = sampleProject({ "include/check.h": checkHeader("return call"), "src/a.cu": "", "src/b.c": source });
    expect(checkAsJson(root).findings).toMatchObject([{ rule: "repeated-call" }, { rule: "leak-on-error", fixes: [] }]);
    expect(rulesIn(root, "--fix", "--unsafe-fixes")).toEqual([]);
    expect(readFileSync(`${root}/src/b.c`, "utf8")).toContain("!= cudaSuccess) cudaFree(p);");
  });

  it("prints with --diff a patch that git applies, and writes nothing", () => {
    const source = Buffer.from(`#include "check.h" // é\n${lostOnError("clear").trimEnd()}`, "latin1");
    const files = { "check.h": THROWING_HEADER, "my file.cu": source };
    const [patched, fixed] = [scratchFolder(files), scratchFolder(files)];
    const diff = spawnSync(process.execPath, [COMMAND, "check", "--diff"], { cwd: patched });
    expect(diff.status).toBe(1);
    expect(readFileSync(`${patched}/my file.cu`)).toEqual(source);
    expect(spawnSync("git", ["apply"], { cwd: patched, input: diff.stdout }).status).toBe(0);
    expect(rulesIn(fixed, "--fix")).toEqual([]);
    expect(readFileSync(`${patched}/my file.cu`)).toEqual(readFileSync(`${fixed}/my file.cu`));
  });
});

describe("standard input", () => {
  it("stands in for the named file, with its project's headers", () => {
    const root = sampleProject({ "src/a.cu": NEVER_FREED });
    const { status, stdout } = runCommand(root, ["check", "--stdin-filename", "src/a.cu", "-"], {}, LOST_ON_ERROR);
    expect(status).toBe(1);
    expect(stdout).toMatch(/^src\/a\.cu:4:9: warning: .*\[leak-on-error\]\n +4 \| +CHECK\(cudaMalloc/);
  });

  it("is fixed onto standard output, and no file changes", () => {
    const root = sampleProject();
    const piped = runCommand(root, ["check", "--fix", "--stdin-filename", "src/a.cu"], {}, LOST_ON_ERROR);
    expect(piped).toMatchObject({ status: 0, stderr: expect.stringContaining("Fixed 1 finding.") });
    expect(readFileSync(`${root}/src/a.cu`, "utf8")).toBe(LOST_ON_ERROR);
    runCommand(root, ["check", "--fix"]);
    expect(piped.stdout).toBe(readFileSync(`${root}/src/a.cu`, "utf8"));
  });
});

it("counts findings by rule with --statistics", () => {
  const root = sampleProject({ "b.cu": NEVER_FREED + neverFreed("other") });
  expect(runCommand(root, ["check", "--statistics"]).stdout.split("\n").slice(0, 3)).toEqual([
    "findings  safe fix  severity  rule",
    "       2         0  warning   leak",
    "       1         1  warning   leak-on-error",
  ]);
});

it("reports with --changed-since what this branch committed, edited or added, and not what the other did", () => {
  const root = scratchFolder({ "old.cu": NEVER_FREED, "theirs.cu": NEVER_FREED, "edited é.cu": "" });
  const commit = (files: Record<string, string>): void => {
    writeFiles(root, files);
    git(root, "add", ".");
    git(root, "commit", "--message", "work");
  };
  git(root, "init", "--initial-branch", "main");
  commit({});
  git(root, "branch", "topic");
  commit({ "theirs.cu": "" });
  git(root, "switch", "topic");
  commit({ "committed.cu": NEVER_FREED });
  writeFiles(root, { "edited é.cu": NEVER_FREED, "new/added.cu": NEVER_FREED });
  expect(rulesIn(root, "--changed-since", "main")).toEqual([
    "committed.cu leak",
    "edited é.cu leak",
    "new/added.cu leak",
  ]);
  expect(runCommand(root, ["check", "--changed-since", "mian"])).toMatchObject({
    status: 2,
    stderr: expect.stringContaining("mian"),
  });
});

it("finds in each example the fault that it is there to show", () => {
  expect(rulesIn("examples")).toEqual([
    "driver_error.cpp null-error-string",
    "free_memory.py leak",
    "free_memory.py leak-on-error",
    "histogram.cu leak-on-error",
    "other_device.cu state-not-restored",
    "pipeline.cu stream-ignored",
    "staging.hip leak-on-error",
    "uploader.cu constructor-leak",
  ]);
});

it("has a fix for the fault of each example", () => {
  const copy = scratchFolder();
  cpSync("examples", copy, { recursive: true });
  expect(rulesIn(copy, "--fix", "--unsafe-fixes")).toEqual([]);
});

it("gives the same bytes for any number of workers", () => {
  const sources = Array.from({ length: 45 }, (_, index): [string, string] => [
    `src/part${index % 4}/f${index}.cu`,
    `#include "check.h"\n${(index % 3 ? lostOnError : neverFreed)(`f${index}`)}`,
  ]);
  const root = sampleProject({ ...Object.fromEntries(sources), "src/blob.h": Buffer.from([1, 2, 0, 3, 4, 5, 6]) });
  const [inMainThread, ...others] = [["--jobs", "0"], ["--jobs", "1"], ["--jobs", "3"], []].map((jobs) =>
    runCommand(root, ["check", "--format", "json", ...jobs]),
  );
  expect(inMainThread?.stdout.match(/"rule"/g)).toHaveLength(46);
  expect(others).toEqual([inMainThread, inMainThread, inMainThread]);
});
