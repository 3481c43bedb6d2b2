import assert from "node:assert/strict";
import type { Page } from "playwright-core";
import * as vscode from "vscode";
import { extension, open, ruleOf, rulesBecome, run, statusBecomes, test, until, withSettings, write } from "../helpers";

const LEAKING = '#include "cuda_check.h"\nvoid f(int n) {\n  void* d;\n  CUDA_CHECK(cudaMalloc(&d, n));\n  ▮\n}\n';
const CORRECT =
  "int f(int n) {\n  void* buf;\n  if (cudaMalloc(&buf, n)) return 1;\n  ▮\n  cudaFree(buf);\n  return 0;\n}\n";
const PYTHON = `from cuda.bindings import driver
def check(result):
    if result[0] != 0:
        raise RuntimeError(result[0])
    return result[-1]
def f(n):
    d = check(driver.cuMemAlloc(n))
    ▮
`;

/** As if the user stopped to think after each key. */
const SLOWLY = { "cudaHygiene.typingPause": 0, "editor.autoClosingBrackets": "never" };
/** As if the user never did. Closed brackets make many of the texts on the way parse. */
const FLUENTLY = { "cudaHygiene.typingPause": 3_600_000 };

export async function testTyping(page: Page): Promise<void> {
  /** Gives each different thing that the Problems panel and the status item showed meanwhile. */
  const type = async (document: vscode.TextDocument, keys: string): Promise<string[]> => {
    const seen: string[] = [];
    const look = (): void => {
      const rules = vscode.languages.getDiagnostics(document.uri).map(ruleOf);
      const shown = [extension().exports.status()?.state, ...rules].join(" ");
      if (shown !== seen.at(-1)) seen.push(shown);
    };
    const listener = vscode.languages.onDidChangeDiagnostics(look);
    for (const key of keys) {
      const { version } = document;
      await page.keyboard.type(key);
      await until(() => assert.notEqual(document.version, version));
      // The server answers in order, so this gives it the time to check each key.
      await run("vscode.executeHoverProvider", document.uri, new vscode.Position(0, 0));
      look();
    }
    listener.dispose();
    return seen;
  };

  await test("typing: a leak stays until its release is typed", () =>
    withSettings(SLOWLY, async () => {
      const document = await openAtCursor("leaking.cu", LEAKING, ["leak"]);
      assert.deepEqual(await type(document, "CUDA_CHECK(cudaMemset(d, 0, n));\ncudaFree(d)"), ["checked leak"]);
      await statusBecomes("checked", /keeps its earlier findings/);
      await type(document, ";");
      await rulesBecome(document, ["leak-on-error"]);
    }));

  await test("typing: so does one in Python", () =>
    withSettings(SLOWLY, async () => {
      const document = await openAtCursor("leaking.py", PYTHON, ["leak"]);
      assert.deepEqual(await type(document, "check(driver.cuMemFree(d)"), ["checked leak"]);
      await type(document, ")");
      await rulesBecome(document, []);
    }));

  for (const [manner, settings] of Object.entries({ slowly: SLOWLY, fluently: FLUENTLY })) {
    await test(`typing: a correct early exit, typed ${manner}, shows nothing`, () =>
      withSettings(settings, async () => {
        const document = await openAtCursor(`${manner}.cu`, CORRECT, []);
        const keys = "if (n > 9) { cudaFree(buf); return 2; }";
        assert.deepEqual(await type(document, keys), ["checked"]);
        assert.ok(document.getText().includes(`${keys}\n`));
      }));
  }

  await test("typing: a new finding comes after a pause", async () => {
    const document = await openAtCursor("pause.cu", CORRECT, []);
    assert.equal((await type(document, "if (n > 9) return 2;"))[0], "checked");
    await rulesBecome(document, ["leak-on-error"]);
  });

  await test("typing: auto-save keeps the findings of a half-typed function, and a save by hand does not", () =>
    withSettings({ ...SLOWLY, "files.autoSave": "afterDelay" }, async () => {
      const document = await openAtCursor("saving.cu", LEAKING, ["leak"]);
      await type(document, "cudaFree(d");
      await until(() => assert.ok(!document.isDirty));
      assert.deepEqual(await type(document, ")"), ["checked leak"]);
      await run("workbench.action.files.save");
      await statusBecomes("partly", /syntax error/);
    }));
}

async function openAtCursor(file: string, text: string, rules: string[]): Promise<vscode.TextDocument> {
  await write(`typing/${file}`, text.replace("▮", ""));
  const document = await open(`typing/${file}`);
  const cursor = document.positionAt(text.indexOf("▮"));
  await vscode.window.showTextDocument(document, { selection: new vscode.Range(cursor, cursor) });
  await statusBecomes("checked", /function/);
  await rulesBecome(document, rules);
  return document;
}
