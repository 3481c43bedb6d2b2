import { readFileSync } from "node:fs";
import { describe, expect, it } from "vitest";
import { checkAsJson, rulesIn, runCommand } from "./support/product";
import { LOST_ON_ERROR, lostOnError, NEVER_FREED } from "./support/samples";
import { sampleProject, scratchFolder, type Files } from "./support/scratch";

const BINARY = Buffer.from([1, 2, 0, 3, 4, 5, 6]);

describe("--format concise", () => {
  it.each(["0", "1"])("gives a line for each finding, with a mark for its fix (--jobs %s)", (jobs) => {
    const { stdout } = runCommand(sampleProject({ "b.cu": NEVER_FREED }), [
      "check",
      "--format",
      "concise",
      "--jobs",
      jobs,
    ]);
    expect(stdout.split("\n")).toEqual([
      expect.stringMatching(/^b\.cu:3:7: warning: .* \[leak\] \[unsafe fix\]$/),
      expect.stringMatching(/^src\/a\.cu:4:9: warning: .* \[leak-on-error\] \[fix\]$/),
      "Checked 3 files, analysed 2 functions: 2 warnings. --fix repairs 1, and --diff shows how. --fix --unsafe-fixes repairs 1 more.",
      "",
    ]);
  });
});

describe("the marks of fixes", () => {
  it("name the fix under its finding", () => {
    expect(runCommand(sampleProject(), ["check"]).stdout).toMatch(/^ {2}fix: .*`buffer`/m);
  });

  it.each<[string, Files, boolean]>([
    ["a safe fix", {}, true],
    ["only an unsafe fix", { "src/a.cu": NEVER_FREED }, false],
    ["no fix", { "src/a.cu": lostOnError("f").replaceAll("CHECK", "OTHER_CHECK") }, false],
    ["an unfixable rule", { "cuda-hygiene.json": '{ "unfixable": ["leak-on-error"] }' }, false],
    ["a hint", { "cuda-hygiene.json": '{ "rules": { "leak-on-error": "hint" } }' }, false],
  ])("point to --diff only if it prints something: %s", (_name, files, hasPatch) => {
    const root = sampleProject(files);
    expect(runCommand(root, ["check", "--diff"]).stdout !== "").toBe(hasPatch);
    for (const more of [[], ["--verbose"]])
      expect(runCommand(root, ["check", ...more]).stdout.includes("--diff")).toBe(hasPatch);
  });

  it("are sought for a file's first ten errors and warnings, and the rest is counted", () => {
    const many = Array.from({ length: 12 }, (_, index) => lostOnError(`f${index}`)).join("");
    const root = sampleProject({ "src/a.cu": `#include "check.h"\n${many}`, "examples/b.cu": LOST_ON_ERROR });
    expect(runCommand(root, ["check"]).stdout).toContain(
      "--fix repairs 10, and --diff shows how. --verbose looks for the fixes of 3 other findings.",
    );
    expect(runCommand(root, ["check", "--verbose"]).stdout).toMatch(/--fix repairs 13, and --diff shows how\.\n$/);
  });
});

describe("--quiet", () => {
  it("prints errors and warnings and nothing else", () => {
    const root = sampleProject({ "examples/b.cu": LOST_ON_ERROR, "blob.h": BINARY });
    expect(runCommand(root, ["check", "--quiet", "--format", "concise"])).toEqual({
      status: 1,
      stdout: expect.stringMatching(/^src\/a\.cu:.*\n$/),
      stderr: "",
    });
    expect(rulesIn(root, "-q")).toEqual(["src/a.cu leak-on-error"]);
    expect(runCommand(root, ["check", "-q", "--fix"])).toEqual({ status: 0, stdout: "", stderr: "" });
  });

  it("still says why a run failed, which --exit-zero does not hide either", () => {
    expect(runCommand(scratchFolder({ "a.txt": NEVER_FREED }), ["check", "-q", "--exit-zero", "a.txt"])).toMatchObject({
      status: 2,
      stderr: expect.stringContaining("a.txt: error: not checked"),
    });
  });
});

it("reports as usual with --exit-zero, and ends with 0", () => {
  const root = sampleProject();
  expect(runCommand(root, ["check", "--exit-zero"])).toEqual({ ...runCommand(root, ["check"]), status: 0 });
});

it.each(["text", "json"])("writes the %s report to --output-file, in a new folder and with no colour", (format) => {
  const root = sampleProject();
  expect(runCommand(root, ["check", "--format", format, "--output-file", "out/report"], { FORCE_COLOR: "1" })).toEqual({
    status: 1,
    stdout: "",
    stderr: "Checked 2 files, analysed 1 function: 1 warning. The report is in out/report.\n",
  });
  expect(readFileSync(`${root}/out/report`, "utf8")).toBe(runCommand(root, ["check", "--format", format]).stdout);
});

describe("--exclude", () => {
  const project = (files: Files = {}): string =>
    sampleProject({ "src/gen/b.cu": NEVER_FREED, "gen/c.cu": NEVER_FREED, ...files });

  it("adds to the configuration's patterns, and what it leaves out still informs the analysis", () => {
    const root = project({ "cuda-hygiene.json": '{ "exclude": ["c.cu"] }' });
    expect(checkAsJson(root, "--exclude", "include,*.py", "--exclude", "src/gen/", "--jobs", "1")).toMatchObject({
      findings: [{ path: "src/a.cu", rule: "leak-on-error" }],
      excluded: 3,
    });
  });

  it("takes a path from the working directory, and a name at any depth", () => {
    const root = project();
    expect(rulesIn(`${root}/src`, "..", "--exclude", "./gen")).toEqual(["../gen/c.cu leak", "a.cu leak-on-error"]);
    expect(rulesIn(`${root}/src`, "..", "--exclude", "../gen/*.cu", "--exclude", `${root}/src/a.cu`)).toEqual([
      "gen/b.cu leak",
    ]);
    expect(rulesIn(root, "--exclude", "gen")).toEqual(["src/a.cu leak-on-error"]);
  });

  it("holds for a file that is named", () => {
    expect(rulesIn(project(), "gen/c.cu", "src/a.cu", "--exclude", "gen")).toEqual(["src/a.cu leak-on-error"]);
  });

  it("says if it matches nothing", () => {
    expect(runCommand(`${project()}/src`, ["check", "--exclude", "gem/b.cu,a.cu,../../x"]).stderr).toBe(
      '.: --exclude "gem/b.cu" matches no source file; the nearest is "gen/b.cu"\n.: --exclude "../../x" lies outside the project\n',
    );
  });
});
