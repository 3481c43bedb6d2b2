import assert from "node:assert/strict";
import type { Page } from "playwright-core";
import * as vscode from "vscode";
import { LEAKING_FUNCTION, open, read, rulesBecome, run, test, write } from "../helpers";
import { headingIsRendered } from "../window";

export async function testFindings(page: Page): Promise<void> {
  await test("a click on the rule id of a problem shows its page, rendered", async () => {
    await rulesBecome(await open("histogram.cu"), ["leak-on-error"]);
    await run("workbench.panel.markers.view.focus");
    await page.locator(".markers-panel a", { hasText: "leak-on-error" }).first().click();
    await headingIsRendered(page, "leak-on-error");
    assert.ok(!vscode.window.visibleTextEditors.some(({ document }) => document.languageId === "markdown"));
  });

  await test("an untitled buffer is checked as one types", async () => {
    const document = await vscode.workspace.openTextDocument({ language: "cuda-cpp", content: LEAKING_FUNCTION });
    const editor = await vscode.window.showTextDocument(document);
    await rulesBecome(document, ["leak"]);
    await editor.edit((edit) => edit.insert(new vscode.Position(4, 0), "  cudaFree(p);\n"));
    await rulesBecome(document, []);
  });

  await test("a header that changes on disk changes the findings of an open file", async () => {
    const document = await open("histogram.cu");
    await rulesBecome(document, ["leak-on-error"]);
    const original = await read("cuda_check.h");
    await write("cuda_check.h", original.replace(/throw std.*;/, "abort();"));
    await rulesBecome(document, []);
    await write("cuda_check.h", original);
    await rulesBecome(document, ["leak-on-error"]);
  });
}
