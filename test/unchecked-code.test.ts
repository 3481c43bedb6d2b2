import { cpSync, existsSync, writeFileSync } from "node:fs";
import { spawnSync } from "node:child_process";
import { dirname } from "node:path";
import type * as Sarif from "sarif";
import { describe, expect, it } from "vitest";
import { checkAsJson, COMMAND, rulesIn, runCommand } from "./support/product";
import { NEVER_FREED } from "./support/samples";
import { sampleProject, scratchFolder } from "./support/scratch";
import { TestEditor } from "./support/test-editor";

const TABLE = "1,".repeat(6 * 2 ** 20);

describe("a file that is not checked", () => {
  it("fails the run if it mentions the GPU APIs, after the other results, in every format", () => {
    const root = sampleProject({ "huge.cu": TABLE + NEVER_FREED });
    const inFormat = (format: string): string => {
      const { status, stdout, stderr } = runCommand(root, ["check", "--format", format]);
      expect({ status, stderr }).toEqual({ status: 2, stderr: expect.stringMatching(/^huge\.cu: error: .*10 MiB/) });
      expect(stdout).toContain("leak-on-error");
      return stdout;
    };
    expect(inFormat("text")).toMatch(/: 1 warning\. Failed to check 1 file with GPU code\..*\n$/);
    expect(inFormat("github")).toMatch(/^::error title=cuda-hygiene,file=huge\.cu::.*10 MiB/m);
    expect(JSON.parse(inFormat("json"))).toMatchObject({ unchecked: ["huge.cu"], skipped: [{ path: "huge.cu" }] });
    expect((JSON.parse(inFormat("sarif")) as Sarif.Log).runs[0]?.invocations).toMatchObject([
      { executionSuccessful: false, toolExecutionNotifications: [{ level: "error" }] },
    ]);
  });

  it.each([
    ["a call", NEVER_FREED, 2],
    ["a call in UTF-16", Buffer.from(NEVER_FREED, "utf16le"), 2],
    ["a launch", "void run() { step<<<1, 32>>>(); }", 2],
    ["a call of HIP", "void run() { hipFree(0); }", 2],
    ["an import of the bindings", "from cuda.bindings import driver", 2],
    ["nothing of the GPU", "<<<<<<< ours\nint main();\n>>>>>>> theirs", 0],
  ])("gives its status when it is named, of an unread kind, and has %s", (_, content, status) => {
    expect(runCommand(scratchFolder({ "a.txt": content }), ["check", "a.txt"])).toMatchObject({
      status,
      stderr: expect.stringContaining("not named like"),
    });
  });

  it("does not fail the run if it is plain data, or excluded", () => {
    const root = scratchFolder({
      "table.h": TABLE,
      "generated/huge.cu": TABLE + NEVER_FREED,
      "generated/notes.txt": NEVER_FREED,
      "cuda-hygiene.json": '{ "exclude": ["generated/"] }',
    });
    expect(runCommand(root, ["check", ".", "generated/notes.txt"])).toMatchObject({
      status: 0,
      stdout: expect.stringContaining("Skipped 1 file. Left out 2"),
    });
  });

  it("fails the run when its worker dies", () => {
    const root = scratchFolder({ "a.cu": NEVER_FREED });
    cpSync(dirname(COMMAND), `${root}/.dist`, { recursive: true });
    writeFileSync(`${root}/.dist/worker.js`, "throw new Error('no memory');");
    const words = [".dist/cuda-hygiene.js", "check", "--jobs", "1"];
    expect(spawnSync(process.execPath, words, { cwd: root, encoding: "utf8" })).toMatchObject({
      status: 2,
      stdout: "Checked 0 files, analysed 0 functions: no findings. Failed to check 1 file with GPU code.\n",
      stderr: expect.stringContaining("its check crashed: no memory"),
    });
  });
});

describe("a function that is skipped", () => {
  const BROKEN = "\nvoid half() {\n  void* p;\n  cudaMalloc(&p, 4);\n  if (p\n}\n";

  it("is shown at its name in every format, and counted in the last line", () => {
    const root = scratchFolder({ "a.cu": BROKEN });
    const { status, stdout } = runCommand(root, ["check"]);
    expect(status).toBe(0);
    expect(stdout).toMatch(/^a\.cu:2:6: info: `half` is not fully checked, because .* \[skipped-function\]\n/);
    expect(stdout).toContain("analysed 0 functions: 1 info message. Skipped all or part of 1 function.");
    expect(runCommand(root, ["check", "--format", "github"]).stdout).toMatch(/^::notice .*file=a\.cu,line=2,/);
    expect(
      (JSON.parse(runCommand(root, ["check", "--format", "sarif"]).stdout) as Sarif.Log).runs[0]?.results,
    ).toMatchObject([{ ruleId: "skipped-function", locations: [{ physicalLocation: { region: { startLine: 2 } } }] }]);
    expect(checkAsJson(root)).toMatchObject({
      findings: [{ rule: "skipped-function", line: 2, column: 6 }],
      functions: { analysed: 0, skipped: 1 },
    });
  });

  it("is still counted when other rules are selected", () => {
    expect(runCommand(scratchFolder({ "a.cu": BROKEN }), ["check", "--select", "leak"]).stdout).toContain(
      "of 1 function.",
    );
  });

  it("is marked in the editor", async () => {
    const editor = await TestEditor.start(scratchFolder());
    await editor.open("a.cu", BROKEN);
    expect(await editor.pull("a.cu")).toMatchObject([
      { code: "skipped-function", range: { start: { line: 1, character: 5 } } },
    ]);
  });
});

it("never writes the meaning of an unknown check with --fix", () => {
  const root = sampleProject({ "include/check.h": "" });
  expect(rulesIn(root, "--fix", "--unsafe-fixes")).toEqual(["src/a.cu unknown-check"]);
  expect(existsSync(`${root}/cuda-hygiene.json`)).toBe(false);
});
