// Runs inside the editor's extension host, in a scratch copy of examples/.
import assert from "node:assert/strict";
import { existsSync, writeFileSync } from "node:fs";
import { setTimeout } from "node:timers/promises";
import * as vscode from "vscode";
import type { ExtensionApi } from "../../client/extension";
import { SCREENSHOT_REQUEST } from "./screenshot-signal";

/** Only has to catch a hang. */
const PATIENCE_MILLISECONDS = 60_000;

const EXAMPLES = [
  { file: "histogram.cu", rule: "leak-on-error", repair: /std::unique_ptr</ },
  { file: "uploader.cu", rule: "constructor-leak", repair: /catch \(\.\.\.\)[^]*throw;/ },
  { file: "driver_error.cpp", rule: "null-error-string", repair: /reason.*"unknown|"unknown.*reason/i },
];

const LEAKING_FUNCTION = "void f() {\n  void* p;\n  cudaMalloc(&p, 4);\n  cudaMemset(p, 0, 4);\n}\n";

export async function run(): Promise<void> {
  await test("the rule id of a problem leads to its page", async () => {
    const document = await open("histogram.cu");
    await rulesBecome(document, ["leak-on-error"]);
    const code = problemsOf(document)[0]?.code;
    assert.ok(typeof code === "object");
    assert.match((await vscode.workspace.openTextDocument(code.target)).getText(), /^# leak-on-error/);
  });

  await test("an untitled buffer is checked as one types", async () => {
    const document = await vscode.workspace.openTextDocument({ language: "cuda-cpp", content: LEAKING_FUNCTION });
    const editor = await vscode.window.showTextDocument(document);
    await rulesBecome(document, ["leak"]);
    await editor.edit((edit) => edit.insert(new vscode.Position(4, 0), "  cudaFree(p);\n"));
    await rulesBecome(document, []);
    await vscode.commands.executeCommand("workbench.action.revertAndCloseActiveEditor");
  });

  await test("a header that changes on disk changes the findings of an open file", async () => {
    const document = await open("histogram.cu");
    await rulesBecome(document, ["leak-on-error"]);
    const header = inWorkspace("cuda_check.h");
    const original = Buffer.from(await vscode.workspace.fs.readFile(header));
    await vscode.workspace.fs.writeFile(header, Buffer.from(original.toString().replace(/throw std.*;/, "abort();")));
    await rulesBecome(document, []);
    await vscode.workspace.fs.writeFile(header, original);
    await rulesBecome(document, ["leak-on-error"]);
  });

  if (existsSync(inWorkspace(SCREENSHOT_REQUEST).fsPath)) await poseForScreenshot();

  for (const { file, rule, repair } of EXAMPLES) {
    await test(`the quick fix for ${rule} clears ${file}`, async () => {
      const document = await open(file);
      await rulesBecome(document, [rule]);
      const [diagnostic] = problemsOf(document);
      assert.ok(diagnostic?.relatedInformation?.length, "the diagnostic shows its path");
      const actions = await vscode.commands.executeCommand<vscode.CodeAction[]>(
        "vscode.executeCodeActionProvider",
        document.uri,
        diagnostic.range,
        vscode.CodeActionKind.QuickFix.value,
        Number.MAX_SAFE_INTEGER, // How many of them to resolve.
      );
      const edit = actions.find((action) => action.isPreferred)?.edit;
      assert.ok(edit, "a preferred fix is offered");
      assert.ok(await vscode.workspace.applyEdit(edit));
      assert.match(document.getText(), repair);
      await rulesBecome(document, []);
      await vscode.commands.executeCommand("workbench.action.files.revert");
    });
  }

  await testProjectFeatures();

  await test("fix-all runs on save", async () => {
    const document = await open("histogram.cu");
    await rulesBecome(document, ["leak-on-error"]);
    await vscode.workspace
      .getConfiguration("editor")
      .update("codeActionsOnSave", { "source.fixAll.cudaHygiene": "explicit" }, vscode.ConfigurationTarget.Workspace);
    await vscode.window.activeTextEditor?.edit((edit) => edit.insert(new vscode.Position(0, 0), "\n"));
    await vscode.commands.executeCommand("workbench.action.files.save");
    await rulesBecome(document, []);
    assert.match(Buffer.from(await vscode.workspace.fs.readFile(document.uri)).toString(), /std::unique_ptr</);
  });
}

async function testProjectFeatures(): Promise<void> {
  const api = vscode.extensions.getExtension<ExtensionApi>("cuda-hygiene.cuda-hygiene")?.exports;
  assert.ok(api, "the extension is active");
  const write = (file: string, text: string): Thenable<void> =>
    vscode.workspace.fs.writeFile(inWorkspace(file), Buffer.from(text));
  const statusBecomes = (state: string, detail: RegExp): Promise<void> =>
    until(() => {
      assert.equal(api.status()?.state, state);
      assert.match(api.status()?.details.join() ?? "", detail);
    });

  await test("Check Workspace reports a closed file, once, whether or not it is then opened", async () => {
    await write("closed.cu", LEAKING_FUNCTION);
    await vscode.commands.executeCommand("cudaHygiene.checkWorkspace");
    await rulesBecome({ uri: inWorkspace("closed.cu") }, ["leak"]);
    const document = await open("closed.cu");
    await statusBecomes("checked", /1 function/);
    await rulesBecome(document, ["leak"]);
    await vscode.commands.executeCommand("workbench.action.closeActiveEditor");
    await setTimeout(1000);
    await rulesBecome(document, ["leak"]);
  });

  await test("the configuration takes effect when it changes, and the status item says why", async () => {
    const document = await open("histogram.cu");
    await write("cuda-hygiene.json", '{ "exclude": ["histogram.cu"], /* for now */ }');
    await statusBecomes("unchecked", /excluded by the configuration/);
    await rulesBecome(document, []);
    await write("cuda-hygiene.json", '{ "rules": { "leek": "off" } }');
    await statusBecomes("mistake", /cuda-hygiene\.json:1:14: unknown rule "leek"/);
    await write("cuda-hygiene.json", '{ "rules": {  } }');
    await rulesBecome(document, ["leak-on-error"]);
  });

  await test("the configuration file has completion, and may have comments", async () => {
    const { uri, languageId } = await open("cuda-hygiene.json");
    assert.equal(languageId, "jsonc");
    await until(async () => {
      const position = new vscode.Position(0, 13);
      const { items } = await vscode.commands.executeCommand<vscode.CompletionList>(
        "vscode.executeCompletionItemProvider",
        uri,
        position,
      );
      assert.ok(items.some(({ label }) => JSON.stringify(label).includes("constructor-leak")));
    });
  });

  const restarts = {
    "a server that dies is started again": (id: number) => process.kill(id, "SIGKILL"),
    "Restart Server starts a new one": () => vscode.commands.executeCommand("cudaHygiene.restart"),
  };
  for (const [name, end] of Object.entries(restarts)) {
    await test(name, async () => {
      const document = await open("histogram.cu");
      const id = api.serverProcessId();
      assert.ok(id, "the server runs");
      await end(id);
      await until(() => assert.notEqual(api.serverProcessId() ?? id, id));
      await statusBecomes("checked", /function/);
      const bottom = document.positionAt(document.getText().length);
      await vscode.window.activeTextEditor?.edit((edit) => edit.insert(bottom, LEAKING_FUNCTION));
      await rulesBecome(document, ["leak-on-error", "leak"]);
      await vscode.commands.executeCommand("workbench.action.files.revert");
    });
  }
}

/** Shows a squiggle, its path and its fixes, and waits for the launcher to take the picture. */
async function poseForScreenshot(): Promise<void> {
  const document = await open("histogram.cu");
  await rulesBecome(document, ["leak-on-error"]);
  const start = problemsOf(document)[0]?.range.start ?? new vscode.Position(0, 0);
  await vscode.commands.executeCommand("workbench.action.closeSidebar");
  await vscode.commands.executeCommand("workbench.action.closeAuxiliaryBar");
  await vscode.commands.executeCommand("workbench.actions.view.problems");
  await vscode.window.showTextDocument(document, { selection: new vscode.Range(start, start) });
  const request = inWorkspace(SCREENSHOT_REQUEST).fsPath;
  writeFileSync(request, "ready");
  await until(() => assert.ok(!existsSync(request), "the screenshot is taken"));
}

async function test(name: string, body: () => Promise<void>): Promise<void> {
  try {
    await body();
    console.log(`passed: ${name}`);
  } catch (error) {
    console.error(`FAILED: ${name}\n${String(error)}`);
    throw error;
  }
}

function inWorkspace(file: string): vscode.Uri {
  const folder = vscode.workspace.workspaceFolders?.[0];
  assert.ok(folder, "the examples are open");
  return vscode.Uri.joinPath(folder.uri, file);
}

async function open(file: string): Promise<vscode.TextDocument> {
  return (await vscode.window.showTextDocument(inWorkspace(file), { preview: false })).document;
}

function problemsOf({ uri }: { uri: vscode.Uri }): vscode.Diagnostic[] {
  return vscode.languages
    .getDiagnostics(uri)
    .filter(({ source, severity }) => source === "cuda-hygiene" && severity <= vscode.DiagnosticSeverity.Warning);
}

function rulesBecome(document: { uri: vscode.Uri }, rules: string[]): Promise<void> {
  const shown = (): unknown[] => problemsOf(document).map(({ code }) => (typeof code === "object" ? code.value : code));
  return until(() => assert.deepEqual(shown(), rules));
}

async function until(assertion: () => void | Promise<void>): Promise<void> {
  const deadline = Date.now() + PATIENCE_MILLISECONDS;
  for (;;) {
    try {
      return await assertion();
    } catch (error) {
      if (Date.now() > deadline) throw error;
      await setTimeout(100);
    }
  }
}
