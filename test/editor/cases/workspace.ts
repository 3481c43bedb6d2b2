import assert from "node:assert/strict";
import type { Page } from "playwright-core";
import * as vscode from "vscode";
import {
  extension,
  inWorkspace,
  LEAKING_FUNCTION,
  open,
  rulesBecome,
  run,
  statusBecomes,
  test,
  until,
  write,
} from "../helpers";
import { notification } from "../window";

export async function testWorkspace(page: Page): Promise<void> {
  await test("Check Workspace leaves the keyboard with the editor", async () => {
    await write("notes.cu", "// ");
    const document = await open("notes.cu");
    await run("cursorBottom");
    let [typed, isDone] = ["", false];
    const check = run("cudaHygiene.checkWorkspace").then(() => (isDone = true));
    for (; !isDone; typed += "x") await page.keyboard.type("x", { delay: 100 });
    await check;
    await notification(page, /Checked \d+ files/).waitFor();
    await page.locator(".markers-panel .monaco-list-row").first().waitFor();
    await page.keyboard.type("end");
    await until(() => assert.equal(document.getText(), `// ${typed}end`));
  });

  await test("Check Workspace reports a closed file, once, whether or not it is then opened", async () => {
    await write("closed.cu", LEAKING_FUNCTION);
    await run("cudaHygiene.checkWorkspace");
    await rulesBecome({ uri: inWorkspace("closed.cu") }, ["leak"]);
    const document = await open("closed.cu");
    await statusBecomes("checked", /1 function/);
    // Only the open document's own check can find this one.
    await append(document, LEAKING_FUNCTION.replace("f()", "g()"));
    await rulesBecome(document, ["leak", "leak"]);
    await run("workbench.action.revertAndCloseActiveEditor");
    await rulesBecome(document, ["leak"]);
  });

  const restarts = {
    "a server that dies is started again": (id: number) => process.kill(id, "SIGKILL"),
    "Restart Server starts a new one": () => run("cudaHygiene.restart"),
  };
  for (const [name, end] of Object.entries(restarts)) {
    await test(`${name}, and the findings of closed files come back`, async () => {
      const document = await open("histogram.cu");
      await run("cudaHygiene.checkWorkspace");
      const closed = { uri: inWorkspace("staging.hip") };
      await rulesBecome(closed, ["leak-on-error"]);
      const { exports: api } = extension();
      const id = api.serverProcessId();
      assert.ok(id, "the server runs");
      await end(id);
      await until(() => assert.notEqual(api.serverProcessId() ?? id, id));
      // The old server never saw this file, so what is shown with it is the new one's.
      await write(`after-${id}.cu`, LEAKING_FUNCTION);
      await rulesBecome({ uri: inWorkspace(`after-${id}.cu`) }, ["leak"]);
      await rulesBecome(closed, ["leak-on-error"]);
      await append(document, LEAKING_FUNCTION);
      await rulesBecome(document, ["leak-on-error", "leak"]);
    });
  }
}

async function append(document: vscode.TextDocument, text: string): Promise<void> {
  const editor = await vscode.window.showTextDocument(document);
  await editor.edit((edit) => edit.insert(document.positionAt(document.getText().length), text));
}
