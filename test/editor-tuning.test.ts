/** The language server's settings, and its commands for the configuration and the baseline. */
import { existsSync, readFileSync } from "node:fs";
import { describe, expect, it } from "vitest";
import * as lsp from "vscode-languageserver-protocol";
import { CONFIGURATION_COMMAND, WRITE_BASELINE_COMMAND } from "../server/protocol";
import { runCommand } from "./support/product";
import { LOST_ON_ERROR, NEVER_FREED } from "./support/samples";
import { sampleProject, scratchFolder, writeFiles, type Files } from "./support/scratch";
import { TestEditor } from "./support/test-editor";

const CONFIGURATION = "cuda-hygiene.json";
const BASELINE = "cuda-hygiene-baseline.jsonl";

async function editing(files: Files = {}, settings: object = {}): Promise<TestEditor> {
  const editor = await TestEditor.start(sampleProject(files), {}, undefined, { settings });
  await editor.open("src/a.cu", LOST_ON_ERROR);
  return editor;
}

function shows(editor: TestEditor, name: string, rules: unknown[]): Promise<void> {
  return expect.poll(() => editor.pushedRules(name)).toEqual(rules);
}

const read = ({ root }: TestEditor, name: string): string => readFileSync(`${root}/${name}`, "utf8");

describe("settings", () => {
  it("hide mild findings, with their fixes, in open and closed files, and the status says so", async () => {
    const editor = await editing({ "b.cu": NEVER_FREED });
    await editor.checkWorkspace();
    await shows(editor, "b.cu", ["leak"]);
    await editor.configure({ minimumSeverity: "error" });
    await Promise.all([shows(editor, "src/a.cu", []), shows(editor, "b.cu", [])]);
    expect(editor.status("src/a.cu")?.details).toContain("The setting Minimum Severity hides 1 finding here.");
    expect(await editor.actions("src/a.cu", 4, ["quickfix", "source.fixAll"])).toEqual([]);
  });

  it("set how much is logged", async () => {
    const editor = await editing({ "blob.h": Buffer.from([1, 2, 0, 3, 4, 5, 6]) }, { logLevel: "error" });
    await editor.checkWorkspace();
    expect(editor.log).toEqual([]);
    await editor.configure({ logLevel: "debug" });
    await editor.checkWorkspace();
    await expect.poll(() => editor.log.join("\n")).toMatch(/a\.cu in \d+ ms/);
    expect(editor.log.join()).toContain("blob.h: skipped");
  });

  it("keep their default in place of a value that they cannot have, and say so", async () => {
    const editor = await editing({}, { minimumSeverity: "loud" });
    await shows(editor, "src/a.cu", ["leak-on-error"]);
    expect(editor.log).toContain('cudaHygiene.minimumSeverity cannot be "loud"; hint is used.');
  });
});

describe("turning a rule off", () => {
  it("is the last quick fix, and writes the configuration", async () => {
    const editor = await editing();
    const { title, command } = (await editor.actions("src/a.cu", 4)).at(-1) ?? {};
    expect(title).toBe("Turn off leak-on-error in this project");
    await editor.execute(command?.command ?? "", ...((command?.arguments ?? []) as unknown[]));
    await shows(editor, "src/a.cu", []);
    expect(JSON.parse(read(editor, CONFIGURATION))).toEqual({ rules: { "leak-on-error": "off" } });
  });

  it("is not offered where an override would keep it on", async () => {
    const overrides = [{ paths: ["src/"], rules: { "leak-on-error": "error" } }];
    const editor = await editing({ [CONFIGURATION]: JSON.stringify({ overrides }) });
    expect((await editor.actions("src/a.cu", 4)).at(-1)?.title).toBe("Silence leak-on-error in this file");
  });
});

it("creates a configuration that the command accepts, and never replaces one", async () => {
  const editor = await editing({ "inner/.cuda-hygiene.json": "{}" });
  expect(await editor.execute(CONFIGURATION_COMMAND, editor.uri("src/a.cu"))).toBe(editor.uri(CONFIGURATION));
  expect(runCommand(editor.root, ["check"])).toMatchObject({ status: 1, stderr: "" });
  expect(await editor.execute(CONFIGURATION_COMMAND, editor.uri("inner"))).toBe(editor.uri("inner/.cuda-hygiene.json"));
  expect(read(editor, "inner/.cuda-hygiene.json")).toBe("{}");
});

it("marks an entry of the configuration that matches nothing, until it is corrected", async () => {
  const editor = await editing({ [CONFIGURATION]: '{\n  "checks": { "CHEKC": "throw" }\n}' });
  await expect
    .poll(() => editor.published.findLast(({ uri }) => uri === editor.uri(CONFIGURATION))?.diagnostics)
    .toMatchObject([{ range: lsp.Range.create(1, 14, 1, 21), message: expect.stringContaining("matches no name") }]);
  writeFiles(editor.root, { [CONFIGURATION]: '{ "checks": { "CHECK": "throw" } }' });
  await editor.noticeOnDisk(CONFIGURATION, lsp.FileChangeType.Changed);
  await shows(editor, CONFIGURATION, []);
});

describe("writing the baseline", () => {
  it("gives each project the file that the command would, and hides the findings", async () => {
    const files = { "b.cu": NEVER_FREED, [`inner/${CONFIGURATION}`]: "{}", "inner/c.cu": NEVER_FREED };
    const [editor, other] = [await editing(files), sampleProject(files)];
    expect(await editor.execute(WRITE_BASELINE_COMMAND)).toMatchObject({
      text: `${BASELINE} accepts 2 findings. ${BASELINE} accepts 1 finding.`,
    });
    runCommand(other, ["check", "--write-baseline"]);
    for (const name of [BASELINE, `inner/${BASELINE}`])
      expect(read(editor, name)).toBe(readFileSync(`${other}/${name}`, "utf8"));
    await Promise.all([shows(editor, "src/a.cu", []), shows(editor, "b.cu", [])]);
  });

  it("is refused while the configuration has a mistake", async () => {
    const editor = await editing({ [CONFIGURATION]: '{ "rulse": {} }' });
    await expect(editor.execute(WRITE_BASELINE_COMMAND)).rejects.toThrow(/not written: .*unknown key "rulse"/);
    expect(existsSync(`${editor.root}/${BASELINE}`)).toBe(false);
  });

  it("is refused outside the project", async () => {
    const baseline = `${scratchFolder()}/elsewhere.jsonl`;
    const editor = await editing({ [CONFIGURATION]: JSON.stringify({ baseline }) });
    await expect(editor.execute(WRITE_BASELINE_COMMAND)).rejects.toThrow("is outside the project");
    expect(existsSync(baseline)).toBe(false);
  });

  it("writes nothing if it is cancelled", async () => {
    const editor = await editing();
    const source = new lsp.CancellationTokenSource();
    let answer: Promise<unknown> | undefined;
    await editor.whileBusy(() => {
      const params = { command: WRITE_BASELINE_COMMAND };
      answer = editor.connection.sendRequest(lsp.ExecuteCommandRequest.type, params, source.token);
      source.cancel();
    });
    expect(await answer).toMatchObject({ uris: [] });
    expect(existsSync(`${editor.root}/${BASELINE}`)).toBe(false);
  });
});
