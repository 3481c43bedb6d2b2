/** The language server with a project's configuration, its baseline, and checks of the whole workspace. */
import { rmSync } from "node:fs";
import { describe, expect, it } from "vitest";
import * as lsp from "vscode-languageserver-protocol";
import { runCommand } from "./support/product";
import { ABORTING_HEADER, LOST_ON_ERROR, lostOnError, NEVER_FREED, THROWING_HEADER } from "./support/samples";
import { sampleProject, scratchFolder, writeFiles, type Files } from "./support/scratch";
import { TestEditor } from "./support/test-editor";

const WATCHES: lsp.ClientCapabilities = { workspace: { didChangeWatchedFiles: { dynamicRegistration: true } } };
const CONFIGURATION = "cuda-hygiene.json";

async function editing(files: Files = {}, text = LOST_ON_ERROR): Promise<TestEditor> {
  const editor = await TestEditor.start(sampleProject(files), WATCHES);
  await editor.open("src/a.cu", text);
  return editor;
}

function shows(editor: TestEditor, name: string, rules: unknown[]): Promise<void> {
  return expect.poll(() => editor.pushedRules(name)).toEqual(rules);
}

function write(editor: TestEditor, name: string, text: string): Promise<void> {
  writeFiles(editor.root, { [name]: text });
  return editor.noticeOnDisk(name, lsp.FileChangeType.Changed);
}

describe("the configuration", () => {
  it("is read again when it changes, and its last good state holds while it has a mistake", async () => {
    const editor = await editing();
    await shows(editor, "src/a.cu", ["leak-on-error"]);
    await write(editor, CONFIGURATION, '{ "rules": { "leak-on-error": "off" } }');
    await shows(editor, "src/a.cu", []);

    await write(editor, CONFIGURATION, '{\n  "rulse": {} }');
    await expect.poll(() => editor.status("src/a.cu")?.state).toBe("mistake");
    expect(editor.published.at(-1)).toMatchObject({
      uri: editor.uri(CONFIGURATION),
      diagnostics: [{ range: { start: { line: 1, character: 2 } }, message: expect.stringContaining('"rules"') }],
    });
    expect(editor.pushedRules("src/a.cu")).toEqual([]);

    await write(editor, CONFIGURATION, "{}");
    await shows(editor, "src/a.cu", ["leak-on-error"]);
    expect(editor.pushedRules(CONFIGURATION)).toEqual([]);
  });

  it("changes the analysis of a file that is already open", async () => {
    const editor = await editing({}, lostOnError("clear").replaceAll("CHECK", "GPU_CHECK"));
    await shows(editor, "src/a.cu", ["unknown-check"]);
    expect(editor.status("src/a.cu")?.details.join()).toContain("No usable definition of GPU_CHECK");
    await write(editor, CONFIGURATION, '{ "checks": { "GPU_CHECK": "throw" } }');
    await shows(editor, "src/a.cu", ["leak-on-error"]);
  });

  it("keeps fix-all, but not the quick fix, from an unfixable rule", async () => {
    const editor = await editing({ [CONFIGURATION]: '{ "unfixable": ["leak-on-error"] }' });
    expect(await editor.actions("src/a.cu", 1, ["source.fixAll"])).toEqual([]);
    expect((await editor.actions("src/a.cu", 4))[0]?.isPreferred).toBe(true);
  });
});

it("hides what a baseline accepts as soon as it is written, and shows what is typed after", async () => {
  const editor = await editing();
  await shows(editor, "src/a.cu", ["leak-on-error"]);
  runCommand(editor.root, ["check", "--write-baseline"]);
  await editor.noticeOnDisk("cuda-hygiene-baseline.jsonl", lsp.FileChangeType.Created);
  await shows(editor, "src/a.cu", []);
  expect(editor.status("src/a.cu")?.details).toContain("The baseline accepts 1 finding here.");
  await editor.type("src/a.cu", NEVER_FREED + LOST_ON_ERROR);
  await shows(editor, "src/a.cu", ["leak"]);
});

it("says why a file is not checked", async () => {
  const editor = await editing({
    [CONFIGURATION]: '{ "exclude": ["gen/"] }',
    ".gitignore": "out/",
    "extern/x/.git": "",
  });
  const reasons = {
    "gen/a.cu": "excluded by the configuration",
    "extern/x/a.cu": "extern/ is taken to be vendored",
    "out/deep/a.cu": "git ignores it",
    "env/site-packages/a.cu": "site-packages/ holds installed packages",
  };
  for (const [name, reason] of Object.entries(reasons)) {
    await editor.open(name, NEVER_FREED);
    await shows(editor, name, []);
    expect(editor.status(name)).toMatchObject({ state: "unchecked", details: [`Not checked: ${reason}.`] });
    expect(await editor.actions(name, 3)).toEqual([]);
  }
});

it("checks a vendored or ignored folder that the editor was opened on", async () => {
  const root = sampleProject({ ".gitignore": "out/", "out/a.cu": "", "vendor/a.cu": "" });
  const editor = await TestEditor.start(root, {}, ["out", "vendor"]);
  for (const name of ["out/a.cu", "vendor/a.cu"]) {
    await editor.open(name, NEVER_FREED);
    await shows(editor, name, ["leak"]);
  }
});

it.each([
  [-3, "Silence leak-on-error on this line", ["leak-on-error"]],
  [-2, "Silence leak-on-error in this file", []],
])("offers suppression after the fixes: %i is %j", async (index, title, left) => {
  const editor = await editing({}, LOST_ON_ERROR + lostOnError("again"));
  const action = (await editor.actions("src/a.cu", 4)).at(index);
  expect(action?.title).toBe(title);
  await editor.apply("src/a.cu", action);
  expect((await editor.pull("src/a.cu")).map(({ code }) => code)).toEqual(left);
});

it("edits a closed file in a legacy encoding only once it is open", async () => {
  const header =
    "#include <cuda_runtime.h>\nstruct Holder {\n  void* data = nullptr;  // café\n  Holder(const Holder&) = delete;\n  Holder();\n};\n";
  const source = '#include "holder.h"\nHolder::Holder() { if (cudaMalloc(&data, 4)) abort(); }\n';
  const capabilities = { textDocument: { codeAction: { resolveSupport: { properties: ["edit"] } } } };
  const editor = await TestEditor.start(scratchFolder({ "holder.h": Buffer.from(header, "latin1") }), capabilities);
  await editor.open("a.cu", source);
  const [action] = await editor.actions("a.cu", 2);
  await expect(editor.resolve(action)).rejects.toThrow("open that file first");
  await editor.open("holder.h", header);
  expect(await editor.apply("holder.h", action)).toMatch(/café[^]*~Holder/);
});

it("drops a request that was cancelled while the user typed", async () => {
  const editor = await editing();
  const source = new lsp.CancellationTokenSource();
  let request: Promise<unknown> | undefined;
  await editor.whileBusy(() => {
    request = editor.connection.sendRequest(
      lsp.DocumentDiagnosticRequest.type,
      editor.identify("src/a.cu"),
      source.token,
    );
    source.cancel();
    void editor.type("src/a.cu", NEVER_FREED);
  });
  await expect(request).rejects.toMatchObject({ code: lsp.LSPErrorCodes.RequestCancelled });
});

describe("checking the workspace", () => {
  it("reports closed files in every folder, each by its own configuration, with progress", async () => {
    const root = scratchFolder({
      "one/a.cu": NEVER_FREED,
      "one/blob.h": Buffer.from([1, 2, 0, 3, 4, 5, 6]),
      "two/a.cu": NEVER_FREED,
      [`two/${CONFIGURATION}`]: '{ "rules": { "leak": "error" } }',
    });
    const editor = await TestEditor.start(root, {}, ["one", "two"]);
    const progress: string[] = [];
    const summary = await editor.checkWorkspace((kind) => progress.push(kind));
    expect(summary).toEqual({
      text: "Checked 2 files, analysed 2 functions: 2 findings. Skipped 1 file.",
      findings: 2,
      skipped: 1,
    });
    expect(progress).toEqual(["begin", "report", "report", "report", "end"]);
    expect(editor.published).toMatchObject([
      { uri: editor.uri("one/a.cu"), diagnostics: [{ severity: lsp.DiagnosticSeverity.Warning }] },
      { uri: editor.uri("two/a.cu"), diagnostics: [{ severity: lsp.DiagnosticSeverity.Error }] },
    ]);
    expect(editor.log.join()).toContain("blob.h: skipped: binary");
  });

  it("never shows a finding twice in an editor that pulls, and keeps it when the file closes", async () => {
    const editor = await TestEditor.start(sampleProject(), {
      textDocument: { diagnostic: {} },
      workspace: { diagnostics: { refreshSupport: true } },
    });
    await editor.checkWorkspace();
    expect(editor.pushedRules("src/a.cu")).toEqual(["leak-on-error"]);
    await editor.open("src/a.cu", LOST_ON_ERROR);
    expect(await editor.pull("src/a.cu")).toHaveLength(1);
    await editor.checkWorkspace();
    expect(editor.pushedRules("src/a.cu")).toEqual([]);
    await editor.close("src/a.cu");
    await shows(editor, "src/a.cu", ["leak-on-error"]);
  });

  it("follows closed files that change, come and go, and the configuration", async () => {
    const editor = await TestEditor.start(sampleProject({ "b.cu": NEVER_FREED }), WATCHES);
    await editor.checkWorkspace();
    rmSync(`${editor.root}/b.cu`);
    await editor.noticeOnDisk("b.cu", lsp.FileChangeType.Deleted);
    await write(editor, "src/a.cu", NEVER_FREED);
    await write(editor, "c.cu", NEVER_FREED);
    await Promise.all([
      shows(editor, "b.cu", []),
      shows(editor, "src/a.cu", ["leak"]),
      shows(editor, "c.cu", ["leak"]),
    ]);
    await write(editor, CONFIGURATION, '{ "rules": { "leak": "off" } }');
    await shows(editor, "c.cu", []);
  });

  it("checks closed files again when their header changes, on the disk or in the editor", async () => {
    const editor = await TestEditor.start(sampleProject(), WATCHES);
    await editor.checkWorkspace();
    await shows(editor, "src/a.cu", ["leak-on-error"]);
    await write(editor, "include/check.h", ABORTING_HEADER);
    await shows(editor, "src/a.cu", []);
    await editor.open("include/check.h", ABORTING_HEADER);
    await editor.type("include/check.h", THROWING_HEADER);
    await shows(editor, "src/a.cu", ["leak-on-error"]);
    await editor.close("include/check.h");
    await shows(editor, "src/a.cu", []);
  });

  it("goes on in a server that takes over from one that had done it", async () => {
    const editor = await TestEditor.start(sampleProject(), WATCHES, undefined, { checksWorkspace: true });
    await shows(editor, "src/a.cu", ["leak-on-error"]);
  });

  it("answers typing while it runs, and can be cancelled", async () => {
    const many = Array.from({ length: 600 }, (_, index): [string, string] => [`f${index}.cu`, NEVER_FREED.repeat(40)]);
    const editor = await editing(Object.fromEntries(many));
    const source = new lsp.CancellationTokenSource();
    const progress: string[] = [];
    const summary = editor.checkWorkspace((kind) => progress.push(kind), source.token);
    await expect.poll(() => progress).toContain("report");
    await editor.type("src/a.cu", NEVER_FREED);
    await shows(editor, "src/a.cu", ["leak"]);
    source.cancel();
    expect((await summary).text).toMatch(/^Stopped after \d+ of 602 files/);
  });
});
