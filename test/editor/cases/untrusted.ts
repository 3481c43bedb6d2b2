import assert from "node:assert/strict";
import type { Page } from "playwright-core";
import * as vscode from "vscode";
import { applyPreferredFix, findingOf, inWorkspace, open, rulesBecome, run, test } from "../helpers";

export async function testUntrusted(page: Page): Promise<void> {
  await test("in an untrusted workspace, files are checked and fixed", async () => {
    assert.equal(vscode.workspace.isTrusted, false);
    await page.locator(".statusbar").getByText("Restricted Mode").waitFor();
    const document = await open("histogram.cu");
    await applyPreferredFix(document, await findingOf(document, "leak-on-error"));
    await rulesBecome(document, []);
    await run("cudaHygiene.checkWorkspace");
    await rulesBecome({ uri: inWorkspace("uploader.cu") }, ["constructor-leak"]);
  });
}
