import assert from "node:assert/strict";
import type { Page } from "playwright-core";
import * as vscode from "vscode";
import { contributes } from "../../../package.json";
import {
  configure,
  extension,
  findingOf,
  inWorkspace,
  LEAKING_FUNCTION,
  open,
  read,
  rulesBecome,
  run,
  statusBecomes,
  test,
  until,
  withSettings,
  write,
} from "../helpers";
import { chooseFix, notification } from "../window";

const CONFIGURATION = "cuda-hygiene.json";

export async function testTuning(page: Page): Promise<void> {
  await testSettings(page);

  await test("the configuration takes effect when it changes, and the status item says why", async () => {
    const document = await open("histogram.cu");
    await write(CONFIGURATION, '{ "exclude": ["histogram.cu"], /* for now */ }');
    await statusBecomes("unchecked", /excluded by the configuration/);
    await rulesBecome(document, []);
    await write(CONFIGURATION, '{ "rules": { "leek": "off" } }');
    await statusBecomes("mistake", /cuda-hygiene\.json:1:14: unknown rule "leek"/);
    await write(CONFIGURATION, '{ "rules": {  }, "exclude": ["histogramm.cu"] }');
    await rulesBecome(document, ["leak-on-error"]);
    const notes = (): string[] =>
      vscode.languages.getDiagnostics(inWorkspace(CONFIGURATION)).map(({ message }) => message);
    await until(() => assert.match(notes().join(), /matches no source file; the nearest is "histogram.cu"/));
  });

  await test("the configuration file has completion, and may have comments", async () => {
    await write(CONFIGURATION, '{ "rules": {  } }');
    const { uri, languageId } = await open(CONFIGURATION);
    assert.equal(languageId, "jsonc");
    await until(async () => {
      const list = await run("vscode.executeCompletionItemProvider", uri, new vscode.Position(0, 13));
      const { items } = list as vscode.CompletionList;
      assert.ok(items.some(({ label }) => JSON.stringify(label).includes("constructor-leak")));
    });
  });

  await test("a command creates the configuration, and a quick fix turns a rule off in it", async () => {
    await vscode.workspace.fs.delete(inWorkspace(CONFIGURATION));
    await run("cudaHygiene.openConfiguration");
    assert.equal(vscode.window.activeTextEditor?.document.uri.path, inWorkspace(CONFIGURATION).path);
    const document = await open("uploader.cu");
    await chooseFix(page, await findingOf(document, "constructor-leak"), "Turn off constructor-leak");
    await rulesBecome(document, []);
    assert.match(await read(CONFIGURATION), /\/\/ A severity[^]*"constructor-leak": "off"/);
  });

  await test("Write Baseline accepts today's findings", async () => {
    const document = await open("histogram.cu");
    await rulesBecome(document, ["leak-on-error"]);
    await run("cudaHygiene.writeBaseline");
    await notification(page, /baseline\.jsonl accepts \d+ findings/).waitFor();
    await statusBecomes("checked", /The baseline accepts 1 finding/);
    await rulesBecome(document, []);
    assert.match(await read("cuda-hygiene-baseline.jsonl"), /staging\.hip/);
  });
}

async function testSettings(page: Page): Promise<void> {
  await test('a search of the settings for "hygiene" finds them all', async () => {
    await run("workbench.action.openSettings", "hygiene");
    for (const key of Object.keys(contributes.configuration.properties))
      await page.locator(`.setting-item-contents[data-key="${key}"]`).waitFor({ state: "attached" });
  });

  await test("the setting enable stops the server, and starts it again", async () => {
    const document = await open("histogram.cu");
    await rulesBecome(document, ["leak-on-error"]);
    await withSettings({ "cudaHygiene.enable": false }, async () => {
      await statusBecomes("unchecked", /cudaHygiene\.enable is off/);
      await rulesBecome(document, []);
      assert.equal(extension().exports.serverProcessId(), undefined);
      await run("cudaHygiene.checkWorkspace");
      await notification(page, "turned off in the settings").waitFor();
    });
    await rulesBecome(document, ["leak-on-error"]);
  });

  await test("the setting minimumSeverity hides milder findings", async () => {
    const document = await open("histogram.cu");
    await rulesBecome(document, ["leak-on-error"]);
    await withSettings({ "cudaHygiene.minimumSeverity": "error" }, async () => {
      await statusBecomes("checked", /hides 1 finding/);
      await rulesBecome(document, []);
    });
    await rulesBecome(document, ["leak-on-error"]);
  });

  await test("the setting run leaves edits unchecked until they are saved", () =>
    withSettings({ "cudaHygiene.run": "onSave" }, async () => {
      await write("on-save.cu", LEAKING_FUNCTION);
      const document = await open("on-save.cu");
      await rulesBecome(document, ["leak"]);
      await vscode.window.activeTextEditor?.edit((edit) => edit.insert(new vscode.Position(4, 0), "  cudaFree(p);\n"));
      await statusBecomes("checked", /checked when you save/);
      await rulesBecome(document, ["leak"]);
      await document.save();
      await rulesBecome(document, []);
    }));

  await test("the setting logLevel adds each check to the log", async () => {
    await configure("cudaHygiene.logLevel", "debug");
    await open("pipeline.cu");
    await run("cudaHygiene.showLog");
    const logs = (): vscode.TextDocument[] =>
      vscode.workspace.textDocuments.filter(({ uri }) => uri.scheme === "output");
    await until(() => assert.ok(logs().some((log) => /pipeline\.cu in \d+ ms/.test(log.getText()))));
    await configure("cudaHygiene.logLevel", undefined);
  });
}
