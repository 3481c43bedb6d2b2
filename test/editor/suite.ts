// Runs inside the editor's extension host, in a scratch copy of examples/.
import assert from "node:assert/strict";
import type { Page } from "playwright-core";
import * as vscode from "vscode";
import { testBesideClangd } from "./cases/beside-clangd";
import { testFindings } from "./cases/findings";
import { testFirstSteps } from "./cases/first-steps";
import { testFixes } from "./cases/fixes";
import { testTuning } from "./cases/tuning";
import { testTyping } from "./cases/typing";
import { testUntrusted } from "./cases/untrusted";
import { testWorkspace } from "./cases/workspace";
import { failures, photographFailures } from "./helpers";
import { takePictures } from "./pictures";
import { currentSession, type SessionKind } from "./session";
import { connectToWindow } from "./window";

const CASES: Record<SessionKind, readonly ((page: Page) => Promise<void>)[]> = {
  // The first steps need an editor in which nothing has been opened.
  trusted: [testFirstSteps, testFindings, testTyping, testFixes, testBesideClangd, testWorkspace, testTuning],
  untrusted: [testUntrusted],
  pictures: [takePictures],
};

export async function run(): Promise<void> {
  const page = await connectToWindow();
  photographFailures(page);
  await vscode.commands.executeCommand("workbench.action.closeAuxiliaryBar");
  for (const cases of CASES[currentSession().kind]) await cases(page);
  assert.deepEqual(failures, []);
}
