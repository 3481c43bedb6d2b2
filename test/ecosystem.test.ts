import { spawnSync } from "node:child_process";
import { existsSync, readFileSync } from "node:fs";
import { describe, expect, it, onTestFinished, vi } from "vitest";
import { buildCommit, resolveCommit } from "../scripts/ecosystem/builds";
import { compareFindings, type JsonFix } from "../scripts/ecosystem/compare";
import { compareFolders } from "../scripts/ecosystem/folders";
import { formatFinding } from "../scripts/ecosystem/format";
import type { JsonFinding, JsonReport } from "../server/cli/json-format";
import { COMMAND, git } from "./support/product";
import { sampleProject, scratchFolder, writeFiles } from "./support/scratch";

const SOURCE = "acquire();\nreturn;\n";
const PLACE = { path: "a.cu", line: 1, column: 1, endLine: 1, endColumn: 8 };

function fix(title: string, text: string, safety: JsonFix["safety"] = "safe"): JsonFix {
  return { title, safety, edits: [{ path: "a.cu", line: 2, column: 1, endLine: 2, endColumn: 1, text }] };
}

function finding(fields: Partial<JsonFinding> = {}): JsonFinding {
  return {
    ...PLACE,
    rule: "leak",
    severity: "warning",
    impact: "high",
    symbol: "p",
    message: "lost",
    trace: [],
    fixes: [],
    ...fields,
  };
}

function shown(before: readonly JsonFinding[], after: readonly JsonFinding[]): string[] {
  return compareFindings(before, after)
    .flatMap((change) => formatFinding(change, () => SOURCE))
    .map((line) => line.trim());
}

describe("the comparison of findings", () => {
  it("ignores their order, and counts those that are alike", () => {
    const other = finding({ symbol: "q" });
    expect(shown([finding(), other], [other, finding()])).toEqual([]);
    expect(shown([finding(), finding(), other], [other, finding()])).toEqual(["dropped a.cu:1:1 warning leak: lost"]);
  });

  it("takes another rule or place for another finding, and shows an added one's fix", () => {
    expect(shown([finding({ line: 2 })], [finding({ fixes: [fix("Free", "free();\n")] })])).toEqual([
      "added a.cu:1:1 warning leak: lost",
      "added fix (safe): Free",
      "@@ a.cu:1",
      "acquire();",
      "+free();",
      "return;",
      "dropped a.cu:2:1 warning leak: lost",
    ]);
    expect(compareFindings([finding()], [finding({ rule: "other" })])).toMatchObject([
      { kind: "dropped" },
      { kind: "added" },
    ]);
  });

  it("shows only the fields that changed", () => {
    expect(shown([finding()], [finding({ severity: "hint" })])).toEqual([
      "changed a.cu:1:1 hint leak: lost",
      "-severity: warning",
      "+severity: hint",
    ]);
  });

  const [free, guard] = [fix("Free", "free();\n"), fix("Guard", "guard();\n")];
  it.each<[string, JsonFix[], JsonFix[], string[]]>([
    ["safety", [free], [{ ...free, safety: "unsafe" }], ["changed fix (safe → unsafe): Free"]],
    ["title", [free], [{ ...free, title: "Release" }], ["changed fix (safe): Free → Release"]],
    [
      "edits",
      [free],
      [fix("Free", "drop();\n")],
      ["changed fix (safe): Free", "@@ a.cu:1", "acquire();", "-free();", "+drop();", "return;"],
    ],
    ["order", [free, guard], [guard, free], ["-order of fixes: Free | Guard", "+order of fixes: Guard | Free"]],
    ["absence", [free], [], ["dropped fix (safe): Free", "@@ a.cu:1", "acquire();", "+free();", "return;"]],
  ])("shows a fix's new %s", (_name, before, after, lines) => {
    expect(shown([finding({ fixes: before })], [finding({ fixes: after })]).slice(1)).toEqual(lines);
  });
});

describe("the comparison of two builds", () => {
  function printing(status: number, fields: Partial<JsonReport> = {}): string {
    const report = { findings: [], files: 1, functions: { analysed: 1, skipped: 0 }, skipped: [], ...fields };
    return `console.log(${JSON.stringify(JSON.stringify(report))}); process.exitCode = ${status};`;
  }

  async function run(script: string, folder: string): Promise<{ isCompared: boolean; output: string }> {
    const lines: string[] = [];
    const after = { name: "new", command: `${scratchFolder({ "new.js": script })}/new.js` };
    const isCompared = await compareFolders({ name: "old", command: COMMAND }, after, [folder], (line) =>
      lines.push(line),
    );
    return { isCompared, output: lines.join("\n") };
  }

  it("counts by rule, and leaves the folder as it was", async () => {
    const folder = sampleProject();
    const source = readFileSync(`${folder}/src/a.cu`, "utf8");
    const { isCompared, output } = await run(printing(1, { findings: [finding()] }), folder);
    expect(isCompared).toBe(true);
    expect(output).toMatch(/^ +\+.*unique_ptr/m);
    expect(output).toMatch(/^ {2}leak +1 +0 +0 +0 +0 +0\n {2}leak-on-error +0 +1 +0 +0 +[1-9] +0$/m);
    expect(readFileSync(`${folder}/src/a.cu`, "utf8")).toBe(source);
  });

  it("compares a run that could not check some file, and says so", async () => {
    const skipped = [{ path: "src/a.cu", reason: "out of memory" }];
    const { isCompared, output } = await run(printing(2, { skipped }), sampleProject());
    expect(isCompared).toBe(true);
    expect(output).toContain("now skipped: src/a.cu: out of memory");
    expect(output).toMatch(/^dropped src\/a.cu.*: new could not check some files \(status 2\)$/ms);
  });

  it.each([
    ["throw new Error('broken')", "ended with status 1 and no report"],
    ["console.log('{\"findings\": [')", "ended with status 0 and no report"],
    ["process.kill(process.pid, 'SIGKILL')", "was ended by SIGKILL"],
    [printing(70), "ended with status 70"],
  ])("never takes a crash for no findings: %#", async (script, end) => {
    const { isCompared, output } = await run(script, sampleProject());
    expect(isCompared).toBe(false);
    expect(output).toContain(`NOT COMPARED: new ${end}`);
    expect(output).not.toContain("dropped");
  });
});

it("builds a commit and not the working tree, once, and leaves the repository as it was", () => {
  const build = "mkdir dist && cp source.js dist/cuda-hygiene.js";
  const project = scratchFolder({ "package.json": JSON.stringify({ scripts: { build } }), "source.js": "committed" });
  vi.stubEnv("TMPDIR", scratchFolder());
  onTestFinished(() => void vi.unstubAllEnvs());
  git(project, "init");
  git(project, "add", ".");
  git(project, "commit", "-m", "Start");
  writeFiles(project, { "source.js": "edited" });
  const commit = resolveCommit(project, "HEAD");
  const command = buildCommit(project, commit);
  expect(readFileSync(command, "utf8")).toBe("committed");
  expect(git(project, "status", "--porcelain")).toBe(" M source.js\n");
  expect(existsSync(`${project}/.git/worktrees`)).toBe(false);
  expect(buildCommit(scratchFolder(), commit)).toBe(command);
});

it.each([
  [["HEAD"], "usage: npm run ecosystem"],
  [["no-such-ref", "examples"], "'no-such-ref' is not a commit"],
  [["HEAD", "package.json"], "package.json is not a folder"],
])("refuses the arguments %j", (words, message) => {
  const { status, stderr } = spawnSync("npm", ["run", "--silent", "ecosystem", "--", ...words], { encoding: "utf8" });
  expect({ status, stderr }).toEqual({ status: 2, stderr: expect.stringContaining(message) });
});
