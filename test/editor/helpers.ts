import assert from "node:assert/strict";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { setTimeout } from "node:timers/promises";
import type { Page } from "playwright-core";
import * as vscode from "vscode";
import type { ExtensionApi } from "../../client/extension";
import { currentSession } from "./session";

/** Only has to catch a hang. */
export const PATIENCE_MILLISECONDS = 90_000;

export const LEAKING_FUNCTION = "void f() {\n  void* p;\n  cudaMalloc(&p, 4);\n  cudaMemset(p, 0, 4);\n}\n";

export const failures: string[] = [];
let watched: Page | undefined;

/** Nobody sees a headless window, so a failure leaves a picture of it. */
export function photographFailures(page: Page): void {
  watched = page;
}

/** Each test starts with no editor open and no message shown. */
export async function test(name: string, body: () => Promise<void>): Promise<void> {
  if (!new RegExp(currentSession().only ?? "").test(name)) return;
  try {
    await body();
    console.log(`passed: ${name}`);
  } catch (error) {
    failures.push(name);
    const path = join(tmpdir(), `cuda-hygiene-failure-${process.pid}-${failures.length}.png`);
    await watched?.screenshot({ path });
    console.error(`FAILED: ${name} (see ${path})\n${error instanceof Error ? error.stack : String(error)}`);
  }
  for (const document of vscode.workspace.textDocuments.filter(({ isDirty }) => isDirty)) {
    await vscode.window.showTextDocument(document);
    await run("workbench.action.revertAndCloseActiveEditor");
  }
  for (const command of ["workbench.action.closeAllEditors", "workbench.action.closePanel", "notifications.clearAll"])
    await run(command);
}

export function run(command: string, ...given: unknown[]): Thenable<unknown> {
  return vscode.commands.executeCommand(command, ...given);
}

export function extension(): vscode.Extension<ExtensionApi> {
  const found = vscode.extensions.getExtension<ExtensionApi>("cuda-hygiene.cuda-hygiene");
  assert.ok(found, "the extension is installed");
  return found;
}

export function inWorkspace(file: string): vscode.Uri {
  const folder = vscode.workspace.workspaceFolders?.[0];
  assert.ok(folder, "the examples are open");
  return vscode.Uri.joinPath(folder.uri, file);
}

export async function open(file: string): Promise<vscode.TextDocument> {
  return (await vscode.window.showTextDocument(inWorkspace(file), { preview: false })).document;
}

export function write(file: string, text: string): Thenable<void> {
  return vscode.workspace.fs.writeFile(inWorkspace(file), Buffer.from(text));
}

export async function read(file: string): Promise<string> {
  return Buffer.from(await vscode.workspace.fs.readFile(inWorkspace(file))).toString();
}

/** Runs the body with these workspace settings. */
export async function withSettings(settings: Record<string, unknown>, body: () => Promise<void>): Promise<void> {
  for (const [name, value] of Object.entries(settings)) await configure(name, value);
  try {
    await body();
  } finally {
    for (const name of Object.keys(settings)) await configure(name, undefined);
  }
}

export function configure(name: string, value: unknown): Thenable<void> {
  return vscode.workspace.getConfiguration().update(name, value, vscode.ConfigurationTarget.Workspace);
}

export function problemsOf({ uri }: { uri: vscode.Uri }): vscode.Diagnostic[] {
  return vscode.languages
    .getDiagnostics(uri)
    .filter(({ source, severity }) => source === "cuda-hygiene" && severity <= vscode.DiagnosticSeverity.Warning);
}

export function ruleOf({ code }: vscode.Diagnostic): unknown {
  return typeof code === "object" ? code.value : code;
}

export function rulesBecome(document: { uri: vscode.Uri }, rules: string[]): Promise<void> {
  return until(() => assert.deepEqual(problemsOf(document).map(ruleOf), rules));
}

/** Waits until the document has just one finding, of that rule. */
export async function findingOf(document: { uri: vscode.Uri }, rule: string): Promise<vscode.Diagnostic> {
  await rulesBecome(document, [rule]);
  return problemsOf(document)[0] as vscode.Diagnostic;
}

/** With their edits. */
export function quickFixesOf({ uri }: vscode.TextDocument, range: vscode.Range): Thenable<vscode.CodeAction[]> {
  const [kind, howManyToResolve] = [vscode.CodeActionKind.QuickFix.value, Number.MAX_SAFE_INTEGER];
  return vscode.commands.executeCommand("vscode.executeCodeActionProvider", uri, range, kind, howManyToResolve);
}

export async function applyPreferredFix(document: vscode.TextDocument, { range }: vscode.Diagnostic): Promise<void> {
  const edit = (await quickFixesOf(document, range)).find((action) => action.isPreferred)?.edit;
  assert.ok(edit, "a preferred fix is offered");
  assert.ok(await vscode.workspace.applyEdit(edit));
}

export function statusBecomes(state: string, detail: RegExp): Promise<void> {
  return until(() => {
    assert.ok(extension().isActive, "the extension is active");
    const status = extension().exports.status();
    assert.equal(status?.state, state);
    assert.match(status.details.join(), detail);
  });
}

export async function until(assertion: () => void | Promise<void>): Promise<void> {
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
