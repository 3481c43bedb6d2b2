/** The pictures of the manual and of the extension's listing. */
import { join } from "node:path";
import type { Page } from "playwright-core";
import * as vscode from "vscode";
import { findingOf, inWorkspace, open, quickFixesOf, rulesBecome, run, test, withSettings, write } from "./helpers";
import { currentSession } from "./session";
import { offeredFix } from "./window";

const FIXES = {
  "leak-on-error": "histogram.cu",
  "constructor-leak": "uploader.cu",
  "state-not-restored": "other_device.cu",
  "null-error-string": "driver_error.cpp",
};
const MARGIN_PIXELS = 8;
/** With more, the menu would cover the Problems panel. */
const LINES_ABOVE = 4;

export async function takePictures(page: Page): Promise<void> {
  const repository = currentSession().picturesFolder ?? "";
  await run("workbench.action.closeSidebar");

  await test("picture: a finding, its path and its fixes", async () => {
    const finding = await findingOf(await open("histogram.cu"), "leak-on-error");
    await run("workbench.panel.markers.view.focus");
    await run("revealLine", { lineNumber: finding.range.start.line - LINES_ABOVE, at: "top" });
    await page.locator(".squiggly-warning").first().waitFor({ state: "attached" });
    await offeredFix(page, finding, "unique_ptr");
    await page.screenshot({ path: join(repository, "docs/images/quick-fix.png"), animations: "disabled" });
    await page.keyboard.press("Escape");
  });

  const settings = {
    "diffEditor.renderSideBySide": false,
    "breadcrumbs.enabled": false,
    "diffEditor.renderGutterMenu": false,
    "editor.renderLineHighlight": "none",
    "editor.lightbulb.enabled": "off",
  };
  for (const [rule, file] of Object.entries(FIXES)) {
    await test(`picture: the fix for ${rule}`, () =>
      withSettings(settings, async () => {
        const document = await open(file);
        const [fix] = await quickFixesOf(document, (await findingOf(document, rule)).range);
        await write(`before/${file}`, document.getText());
        await vscode.workspace.applyEdit(fix?.edit as vscode.WorkspaceEdit);
        await document.save();
        await rulesBecome(document, []);
        await run("workbench.action.closeAllEditors");
        await run("vscode.diff", inWorkspace(`before/${file}`), document.uri, fix?.title, { preview: false });
        await page.locator(".line-insert").first().waitFor();
        await page.locator(".modified .view-line .mtk5").first().waitFor();
        const frame = await page.locator(".editor-group-container").boundingBox();
        const lines = await Promise.all(
          (await page.locator(".modified .view-lines > .view-line").all()).map((line) => line.boundingBox()),
        );
        const bottom = Math.max(...lines.map((line) => line?.y ?? 0)) + MARGIN_PIXELS;
        const clip = frame ? { ...frame, height: bottom - frame.y } : undefined;
        await page.screenshot({ path: join(repository, `listing/images/${rule}.png`), clip, animations: "disabled" });
      }));
  }
}
