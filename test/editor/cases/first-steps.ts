import assert from "node:assert/strict";
import type { Page } from "playwright-core";
import * as vscode from "vscode";
import { contributes } from "../../../package.json";
import {
  applyPreferredFix,
  findingOf,
  LEAKING_FUNCTION,
  open,
  rulesBecome,
  run,
  statusBecomes,
  test,
  until,
  write,
} from "../helpers";
import { headingIsRendered } from "../window";

const RULES_BY_STEP: Record<string, string> = {
  leak: "leak-on-error",
  constructor: "constructor-leak",
  state: "state-not-restored",
  "error-string": "null-error-string",
  stream: "stream-ignored",
  hip: "leak-on-error",
};

export async function testFirstSteps(page: Page): Promise<void> {
  await test("a .inc file that is opened first is checked, and in another language mode says why not", async () => {
    await write("first.inc", LEAKING_FUNCTION);
    const document = await open("first.inc");
    assert.equal(document.languageId, "plaintext");
    await rulesBecome(document, ["leak"]);
    await vscode.languages.setTextDocumentLanguage(document, "php");
    await statusBecomes("unchecked", /its language mode is php/);
    await rulesBecome(document, []);
    await vscode.workspace.fs.delete(document.uri);
  });

  await test("each step of the walkthrough opens an example with its finding", async () => {
    // In a new profile that has shown no welcome page, VS Code answers the first request with its own walkthrough.
    await until(async () => {
      await run("workbench.action.closeAllEditors");
      await run("cudaHygiene.openWalkthrough");
      await page.locator(".getting-started-step").first().waitFor();
      assert.ok(await page.getByText("Get Started with CUDA Hygiene").first().isVisible());
    });
    const steps = contributes.walkthroughs.flatMap((walkthrough) => walkthrough.steps);
    for (const [id, rule] of Object.entries(RULES_BY_STEP)) {
      const file = /\[Open (.*?)\]/.exec(steps.find((step) => step.id === id)?.description ?? "")?.[1];
      const step = page.locator(`.getting-started-step[data-step-id$="#${id}"]`);
      await step.locator(".step-title").click();
      await step.getByRole("button", { name: `Open ${file}` }).click();
      // Found by its file: the click may leave the focus with the walkthrough, which must stay open.
      await until(() => assert.ok(tabOf(`/${file}`)));
      const tab = tabOf(`/${file}`) as vscode.Tab;
      await findingOf(tab.input as vscode.TabInputText, rule);
      await vscode.window.tabGroups.close(tab);
    }
    await headingIsRendered(page, "HIP, and your own check macros");
  });

  await test("an example that was fixed and saved starts over", async () => {
    await run("cudaHygiene.openExample", "histogram.cu");
    const document = vscode.window.activeTextEditor?.document as vscode.TextDocument;
    await applyPreferredFix(document, await findingOf(document, "leak-on-error"));
    await document.save();
    await rulesBecome(document, []);
    await run("cudaHygiene.openExample", "histogram.cu");
    await rulesBecome(document, ["leak-on-error"]);
  });
}

function tabOf(pathEnd: string): vscode.Tab | undefined {
  return vscode.window.tabGroups.all
    .flatMap(({ tabs }) => tabs)
    .find(({ input }) => input instanceof vscode.TabInputText && input.uri.path.endsWith(pathEnd));
}
