import assert from "node:assert/strict";
import type { Page } from "playwright-core";
import * as vscode from "vscode";
import { HOLDER_HEADER, HOLDER_SOURCE } from "../../support/samples";
import {
  applyPreferredFix,
  findingOf,
  open,
  read,
  rulesBecome,
  run,
  test,
  until,
  withSettings,
  write,
} from "../helpers";
import { chooseFix, clickInMenu, notification, offeredFix } from "../window";

const EXAMPLES = [
  { file: "histogram.cu", rule: "leak-on-error", repair: /std::unique_ptr</ },
  { file: "uploader.cu", rule: "constructor-leak", repair: /catch \(\.\.\.\)[^]*throw;/ },
  {
    file: "other_device.cu",
    rule: "state-not-restored",
    repair: /cudaSetDevice\(previous\)[^]*cudaSetDevice\(previous\)/,
  },
  { file: "driver_error.cpp", rule: "null-error-string", repair: /reason.*"unknown|"unknown.*reason/i },
];

export async function testFixes(page: Page): Promise<void> {
  for (const { file, rule, repair } of EXAMPLES) {
    await test(`the quick fix for ${rule} clears ${file}`, async () => {
      const document = await open(file);
      const finding = await findingOf(document, rule);
      assert.ok(finding.relatedInformation?.length, "the diagnostic shows its path");
      await applyPreferredFix(document, finding);
      assert.match(document.getText(), repair);
      await rulesBecome(document, []);
    });
  }

  await test("a fix that edits another file names it, is previewed, and can be undone", () =>
    withSettings({ "files.autoSave": "afterDelay" }, async () => {
      await write("holder.h", HOLDER_HEADER);
      await write("holder.cu", HOLDER_SOURCE);
      const source = await open("holder.cu");
      await chooseFix(page, await findingOf(source, "member-leak"), "; edits holder.h");
      const preview = page.locator(".bulk-edit-panel");
      await preview.getByText("holder.h", { exact: true }).first().waitFor();
      assert.equal(await read("holder.h"), HOLDER_HEADER);
      await preview.locator("input.edit-checkbox").first().click();
      await preview.getByRole("button", { name: "Apply" }).click();
      await until(async () => assert.match(await read("holder.h"), /~Holder/));
      await until(() => assert.match(vscode.window.activeTextEditor?.document.uri.path ?? "", /holder\.h$/));
      await rulesBecome(source, []);
      // VS Code takes a text that is undone in the middle of a save for the saved one, and never writes it.
      await until(() => assert.equal(vscode.window.activeTextEditor?.document.isDirty, false));
      await run("undo");
      await until(async () => assert.equal(await read("holder.h"), HOLDER_HEADER));
      await rulesBecome(source, ["member-leak"]);
    }));

  await test("a stale fix is refused with a message", async () => {
    const document = await open("histogram.cu");
    const fix = await offeredFix(page, await findingOf(document, "leak-on-error"), "unique_ptr");
    // As a formatter or a reload may do while the menu is open.
    const edit = new vscode.WorkspaceEdit();
    edit.insert(document.uri, new vscode.Position(document.lineCount, 0), "// Later.\n");
    await vscode.workspace.applyEdit(edit);
    await clickInMenu(page, fix);
    await notification(page, "the code has changed since this fix was offered").waitFor();
    assert.doesNotMatch(document.getText(), /std::unique_ptr</);
  });

  await test("fix-all runs on save", () =>
    withSettings({ "editor.codeActionsOnSave": { "source.fixAll.cudaHygiene": "explicit" } }, async () => {
      await write("saved.cu", await read("histogram.cu"));
      const document = await open("saved.cu");
      await rulesBecome(document, ["leak-on-error"]);
      await vscode.window.activeTextEditor?.edit((edit) => edit.insert(new vscode.Position(0, 0), "\n"));
      await run("workbench.action.files.save");
      await rulesBecome(document, []);
      assert.match(await read("saved.cu"), /std::unique_ptr</);
    }));
}
