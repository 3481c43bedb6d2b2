import { readFileSync, rmSync } from "node:fs";
import { describe, expect, it } from "vitest";
import * as lsp from "vscode-languageserver-protocol";
import {
  ABORTING_HEADER,
  HOLDER_HEADER,
  HOLDER_SOURCE,
  LOST_ON_ERROR,
  lostOnError,
  NEVER_FREED,
  THROWING_HEADER,
} from "./support/samples";
import { scratchFolder, writeFiles, type Files } from "./support/scratch";
import { PULLS, TestEditor } from "./support/test-editor";

const WATCHES: lsp.ClientCapabilities = { workspace: { didChangeWatchedFiles: { dynamicRegistration: true } } };

/** An editor in which a.cu is open, and was never saved. */
async function editing(
  text: string,
  capabilities: lsp.ClientCapabilities = {},
  files: Files = {},
): Promise<TestEditor> {
  const editor = await TestEditor.start(scratchFolder({ "include/check.h": THROWING_HEADER, ...files }), capabilities);
  await editor.open("a.cu", text);
  return editor;
}

function shows(editor: TestEditor, rules: string[], name = "a.cu"): Promise<void> {
  return expect.poll(() => editor.pushedRules(name)).toEqual(rules);
}

async function pulledRules(editor: TestEditor): Promise<unknown[]> {
  return (await editor.pull("a.cu")).map(({ code }) => code);
}

describe("diagnostics", () => {
  it("carry the rule and the failing path", async () => {
    const editor = await editing(LOST_ON_ERROR);
    await shows(editor, ["leak-on-error"]);
    const [diagnostic] = editor.published[0]?.diagnostics ?? [];
    expect(diagnostic).toMatchObject({ source: "cuda-hygiene", severity: 2, range: lsp.Range.create(3, 8, 3, 33) });
    expect(readFileSync(new URL(diagnostic?.codeDescription?.href ?? ""), "utf8")).toMatch(/^# leak-on-error\n/);
    const steps = diagnostic?.relatedInformation?.map(({ location }) => [location.uri, location.range.start.line]);
    expect(steps).toContainEqual([editor.uri("a.cu"), 4]);
  });

  it("follow the typing through every half-typed state, and go when the document closes", async () => {
    const editor = await editing("");
    for (let length = 1; length <= NEVER_FREED.length; length++)
      await editor.type("a.cu", NEVER_FREED.slice(0, length));
    await expect.poll(() => editor.published.at(-1)?.version).toBe(NEVER_FREED.length + 1);
    await shows(editor, ["leak"]);
    await editor.close("a.cu");
    await shows(editor, []);
  });

  it("cover an untitled buffer, with the project's headers", async () => {
    const editor = await editing("");
    await editor.open("untitled:Untitled-1", LOST_ON_ERROR);
    await shows(editor, ["leak-on-error"], "untitled:Untitled-1");
  });

  it("are never pushed to an editor that pulls, which is asked to pull again when a header changes", async () => {
    const editor = await editing(LOST_ON_ERROR, PULLS);
    expect(await pulledRules(editor)).toEqual(["leak-on-error"]);
    await editor.open("include/check.h", ABORTING_HEADER);
    await expect.poll(() => editor.refreshRequests).toBe(1);
    expect(await pulledRules(editor)).toEqual([]);
    expect(editor.published).toEqual([]);
  });

  it("are pushed to an editor that could pull, but cannot be told when to", async () => {
    const editor = await editing(LOST_ON_ERROR, { textDocument: PULLS.textDocument });
    expect(editor.serverCapabilities.diagnosticProvider).toBeUndefined();
    await shows(editor, ["leak-on-error"]);
    await editor.open("include/check.h", ABORTING_HEADER);
    await shows(editor, []);
  });

  it("follow a header's unsaved text, and its file again once it is closed", async () => {
    const editor = await editing(LOST_ON_ERROR);
    await shows(editor, ["leak-on-error"]);
    await editor.open("include/check.h", ABORTING_HEADER);
    await shows(editor, []);
    await editor.close("include/check.h");
    await shows(editor, ["leak-on-error"]);
  });

  it("follow a header that is deleted with its folder, added and edited on disk", async () => {
    const editor = await editing(LOST_ON_ERROR, WATCHES);
    await shows(editor, ["leak-on-error"]);
    expect(editor.registrations).toMatchObject([{ method: "workspace/didChangeWatchedFiles" }]);
    rmSync(`${editor.root}/include`, { recursive: true });
    await editor.noticeOnDisk("include", lsp.FileChangeType.Deleted);
    await shows(editor, ["unknown-check"]);
    writeFiles(editor.root, { "util/check.h": THROWING_HEADER });
    await editor.noticeOnDisk("util", lsp.FileChangeType.Created);
    await shows(editor, ["leak-on-error"]);
    writeFiles(editor.root, { "util/check.h": ABORTING_HEADER });
    await editor.noticeOnDisk("util/check.h", lsp.FileChangeType.Changed);
    await shows(editor, []);
  });

  it("catch up with the disk on save in an editor that does not watch files", async () => {
    const editor = await editing(LOST_ON_ERROR);
    await shows(editor, ["leak-on-error"]);
    writeFiles(editor.root, { "include/check.h": ABORTING_HEADER });
    await editor.save("a.cu");
    await shows(editor, []);
  });

  it("log a broken compile database, and use it once it is mended", async () => {
    const files = { "other/deep/check.h": ABORTING_HEADER, "build/compile_commands.json": "[" };
    const editor = await editing(LOST_ON_ERROR, WATCHES, files);
    await expect.poll(() => editor.log.join()).toContain("compile_commands.json: not used");
    for (const [folder, rules] of Object.entries({ "other/deep": [], include: ["leak-on-error"] })) {
      const entry = { directory: editor.root, file: "a.cu", command: `nvcc -I${folder} a.cu` };
      writeFiles(editor.root, { "build/compile_commands.json": JSON.stringify([entry]) });
      await editor.noticeOnDisk("build/compile_commands.json", lsp.FileChangeType.Changed);
      expect(await pulledRules(editor)).toEqual(rules);
    }
  });
});

describe("fixes", () => {
  const MIXED = LOST_ON_ERROR + lostOnError("again") + NEVER_FREED;

  it.each([
    ["resolves them later", PULLS],
    ["needs them at once", {}],
  ])("prefer the safe one, which mends one finding, in an editor that %s", async (_name, capabilities) => {
    const editor = await editing(MIXED, capabilities);
    const preferred = (await editor.actions("a.cu", 4)).filter((action) => action.isPreferred);
    expect(preferred).toHaveLength(1);
    expect(await editor.apply("a.cu", preferred[0])).toContain("std::unique_ptr");
    expect(await pulledRules(editor)).toEqual(["leak-on-error", "leak"]);
  });

  it("label an unsafe one, and do not prefer it", async () => {
    const [action] = await (await editing(NEVER_FREED)).actions("a.cu", 3);
    expect(action).toMatchObject({ title: expect.stringMatching(/\(unsafe\)$/), isPreferred: false });
  });

  it("mend all of one rule", async () => {
    const editor = await editing(MIXED, PULLS);
    const action = (await editor.actions("a.cu", 4)).at(-4);
    expect(action?.title).toBe("Fix all 2 leak-on-error findings in this file");
    await editor.apply("a.cu", action);
    expect(await pulledRules(editor)).toEqual(["leak"]);
  });

  it("apply only the safe ones in fix-all, and only when that is asked for", async () => {
    const editor = await editing(MIXED, PULLS);
    expect(await editor.actions("a.cu", 1)).toEqual([]);
    const [action] = await editor.actions("a.cu", 1, ["source.fixAll"]);
    expect(action).toMatchObject({
      kind: "source.fixAll.cudaHygiene",
      edit: { documentChanges: [{ textDocument: { uri: editor.uri("a.cu"), version: 1 } }] },
    });
    expect(await pulledRules(editor)).toHaveLength(3);
    await editor.apply("a.cu", action);
    expect(await pulledRules(editor)).toEqual(["leak"]);
    expect(await editor.actions("a.cu", 1, ["source.fixAll"])).toEqual([]);
  });

  it("leave hints out of fix-all", async () => {
    const cast = "void put(void* to, const void* from) { (void)cudaMemcpy(to, const_cast<void*>(from), 4, kind); }\n";
    const editor = await editing(cast, PULLS);
    expect(await pulledRules(editor)).toEqual(["needless-const-cast"]);
    expect(await editor.actions("a.cu", 1, ["source.fixAll"])).toEqual([]);
  });

  it("name another file that they edit, and ask for a preview", async () => {
    const workspaceEdit = { documentChanges: true, changeAnnotationSupport: {} };
    const capabilities = { ...PULLS, workspace: { ...PULLS.workspace, workspaceEdit } };
    const editor = await editing(HOLDER_SOURCE + LOST_ON_ERROR, capabilities, { "holder.h": HOLDER_HEADER });
    const { title, edit } = await editor.resolve((await editor.actions("a.cu", 2))[0]);
    expect(title).toContain("; edits holder.h");
    expect(edit).toMatchObject({
      changeAnnotations: { preview: { label: title, needsConfirmation: true } },
      documentChanges: [{ textDocument: { uri: editor.uri("holder.h") }, edits: [{ annotationId: "preview" }] }],
    });
    const own = await editor.resolve((await editor.actions("a.cu", 6))[0]);
    expect(own.edit?.changeAnnotations).toBeUndefined();
    const [all] = await editor.actions("a.cu", 1, ["source.fixAll"]);
    expect(all?.edit?.documentChanges).toMatchObject([{ textDocument: { uri: editor.uri("a.cu") } }]);
  });

  it("are refused once the document has changed", async () => {
    const editor = await editing(LOST_ON_ERROR, PULLS);
    const [action] = await editor.actions("a.cu", 4);
    await editor.type("a.cu", `${LOST_ON_ERROR}\n`);
    await expect(editor.resolve(action)).rejects.toMatchObject({ code: lsp.LSPErrorCodes.ContentModified });
  });
});

describe("an unknown check", () => {
  const UNKNOWN = lostOnError("clear");
  const configuration = (editor: TestEditor): string => readFileSync(`${editor.root}/cuda-hygiene.json`, "utf8");

  async function choose(editor: TestEditor, words: string): Promise<void> {
    const { command } = (await editor.actions("a.cu", 4)).find(({ title }) => title.includes(words)) ?? {};
    if (!command) throw new Error(`no quick fix says "${words}"`);
    await editor.connection.sendRequest(lsp.ExecuteCommandRequest.type, command);
  }

  it.each([
    ["throws", "throw", ["leak-on-error"]],
    ["returns", "return", ["leak-on-error"]],
    ["exits", "exit", []],
    ["goes on", "continue", []],
  ])("has a quick fix for one that %s, which creates the configuration", async (words, meaning, rules) => {
    const editor = await editing(UNKNOWN);
    await shows(editor, ["unknown-check"]);
    await choose(editor, words);
    await shows(editor, rules);
    expect(JSON.parse(configuration(editor))).toEqual({ checks: { CHECK: meaning } });
  });

  it("is added to a configuration, which keeps its comments, tabs and line ends", async () => {
    const before = '// Ours.\r\n{\r\n\t"checks": {\r\n\t\t// Logs.\r\n\t\t"WARN": "continue",\r\n\t},\r\n}\r\n';
    const editor = await editing(UNKNOWN, {}, { "cuda-hygiene.json": before });
    await choose(editor, "exits");
    expect(configuration(editor)).toBe(before.replace('"continue",', '"continue",\r\n\t\t"CHECK": "exit",'));
  });

  it("is not written into a configuration with a mistake", async () => {
    const editor = await editing(UNKNOWN, {}, { "cuda-hygiene.json": '{ "checks": ' });
    await expect(choose(editor, "exits")).rejects.toThrow(/not changed: .*cuda-hygiene\.json:1:\d+: value expected/);
    expect(configuration(editor)).toBe('{ "checks": ');
  });

  it("is left alone by fix-all", async () => {
    expect(await (await editing(UNKNOWN)).actions("a.cu", 4, ["source.fixAll"])).toEqual([]);
  });
});

it("explains a check on hover, and is silent elsewhere", async () => {
  const editor = await editing(LOST_ON_ERROR);
  const hover = (line: number, character: number): Promise<lsp.Hover | null> =>
    editor.connection.sendRequest(lsp.HoverRequest.type, { ...editor.identify("a.cu"), position: { line, character } });
  expect(await hover(3, 4)).toMatchObject({ contents: { value: expect.stringMatching(/throw[^]*check\.h:1/i) } });
  expect(await hover(1, 6)).toBeNull();
});

it("claims nothing that would compete with clangd", async () => {
  const claimed = Object.keys((await editing("")).serverCapabilities);
  expect(claimed.sort()).toEqual([
    "codeActionProvider",
    "executeCommandProvider",
    "hoverProvider",
    "textDocumentSync",
    "workspace",
  ]);
});
