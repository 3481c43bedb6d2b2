/** The editor's window, for what its API can neither do nor see: keys, clicks, menus and messages. */
import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { chromium, type Locator, type Page } from "playwright-core";
import * as vscode from "vscode";
import { PATIENCE_MILLISECONDS, run, until } from "./helpers";
import { currentSession } from "./session";

export async function connectToWindow(): Promise<Page> {
  const [port] = readFileSync(join(currentSession().browserFolder, "DevToolsActivePort"), "utf8").split("\n");
  const browser = await chromium.connectOverCDP(`http://127.0.0.1:${port}`, { timeout: PATIENCE_MILLISECONDS });
  const pages = browser.contexts().flatMap((context) => context.pages());
  const page = pages.find((each) => each.url() !== "about:blank");
  assert.ok(page, "the editor has a window");
  page.setDefaultTimeout(PATIENCE_MILLISECONDS);
  return page;
}

export function notification(page: Page, text: string | RegExp): Locator {
  return page.locator(".notification-list-item-message", { hasText: text }).first();
}

/** Opens the light bulb's menu at the start of a finding, and gives the row of one fix. */
export async function offeredFix(page: Page, { range }: vscode.Diagnostic, title: string | RegExp): Promise<Locator> {
  const editor = vscode.window.activeTextEditor;
  assert.ok(editor);
  const row = page.locator(".action-widget .monaco-list-row.action", { hasText: title }).first();
  // The menu does not open if the cursor or the diagnostics move while its fixes are sought.
  await until(async () => {
    await page.keyboard.press("Escape");
    await run("workbench.action.focusActiveEditorGroup");
    editor.selection = new vscode.Selection(range.start, range.start);
    await run("editor.action.quickFix");
    await row.waitFor({ timeout: PATIENCE_MILLISECONDS / 6 });
  });
  return row;
}

export async function chooseFix(page: Page, finding: vscode.Diagnostic, title: string | RegExp): Promise<void> {
  await clickInMenu(page, await offeredFix(page, finding, title));
}

export async function clickInMenu(page: Page, row: Locator): Promise<void> {
  // The menu ignores the pointer until that has moved.
  await row.hover({ force: true });
  await page.mouse.move(0, 0);
  await row.click();
}

/** Waits for a heading in a rendered page, which lies in a frame within a frame. */
export function headingIsRendered(page: Page, name: string): Promise<void> {
  return until(async () => {
    const counts = await Promise.all(page.frames().map((frame) => frame.locator("h1", { hasText: name }).count()));
    assert.ok(counts.some(Boolean), `a page is headed "${name}"`);
  });
}
