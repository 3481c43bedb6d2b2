import assert from "node:assert/strict";
import * as vscode from "vscode";
import { LanguageClient } from "vscode-languageclient/node";
import { applyPreferredFix, findingOf, open, quickFixesOf, rulesBecome, run, test, until, write } from "../helpers";
import { currentSession } from "../session";

/** It declares what it calls, so that clangd needs no toolkit. One semicolon is missing. */
const SOURCE = `int cudaMalloc(void**, int), cudaMemset(void*, int, int), cudaFree(void*);
#define CHECK(call) do { if ((call) != 0) throw 1; } while (0)
void clear(int size) {
  void* buffer;
  CHECK(cudaMalloc(&buffer, size));
  CHECK(cudaMemset(buffer, 0, size));
  CHECK(cudaFree(buffer));
}
int one() { return 1 }
`;

export async function testBesideClangd(): Promise<void> {
  await test("beside clangd, both servers' diagnostics, hovers and fixes are shown", async () => {
    const command = currentSession().clangd;
    assert.ok(command, "clangd is needed for this test, and is not on PATH");
    // As clangd's extension starts it. That itself would have to be downloaded from a marketplace.
    const documentSelector = ["c", "cpp", "cuda-cpp"].map((language) => ({ scheme: "file", language }));
    const clangd = new LanguageClient("clangd", { command, args: ["--background-index=false"] }, { documentSelector });
    await clangd.start();
    try {
      await write("beside.cpp", SOURCE);
      const document = await open("beside.cpp");
      const theirs = (): vscode.Diagnostic | undefined =>
        vscode.languages.getDiagnostics(document.uri).find(({ message }) => /expected ';'/i.test(message));
      await until(() => assert.equal(theirs()?.source, "clang"));
      const finding = await findingOf(document, "leak-on-error");

      const hovers = (await run(
        "vscode.executeHoverProvider",
        document.uri,
        new vscode.Position(4, 4),
      )) as vscode.Hover[];
      const texts = hovers.map(({ contents }) => contents.map((part) => (part as vscode.MarkdownString).value).join());
      assert.equal(texts.length, 2);
      assert.match(texts.join(), /#define CHECK/);
      assert.match(texts.join(), /throws/);

      const fixes = await quickFixesOf(document, (theirs() as vscode.Diagnostic).range);
      assert.ok(fixes.some(({ title }) => title.includes("insert ';'")));
      await applyPreferredFix(document, finding);
      await rulesBecome(document, []);
      await until(() => assert.ok(theirs()));
    } finally {
      await clangd.dispose();
    }
  });
}
