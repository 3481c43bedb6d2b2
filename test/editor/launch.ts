// npm run test:editor [-- --editor desktop|code-server] [--screenshot FILE]
import { mkdtempSync, realpathSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { parseArgs } from "node:util";
import { runTests } from "@vscode/test-electron";
import which from "which";
import { runInCodeServer } from "./code-server";
import { prepare, type Setup } from "./setup";

async function main(): Promise<void> {
  const { values } = parseArgs({ options: { editor: { type: "string" }, screenshot: { type: "string" } } });
  const editor = values.editor ?? (which.sync("code-server", { nothrow: true }) ? "code-server" : "desktop");
  if (editor !== "desktop" && editor !== "code-server") throw new Error("--editor is desktop or code-server");
  if (editor === "desktop" && values.screenshot) throw new Error("--screenshot needs code-server");

  const scratch = realpathSync(mkdtempSync(join(tmpdir(), "cuda-hygiene-")));
  try {
    const setup = prepare(scratch);
    await (editor === "desktop" ? runOnDesktop(setup) : runInCodeServer(setup, values.screenshot));
    console.log(`The editor test passed (${editor}).`);
  } finally {
    rmSync(scratch, { recursive: true, force: true, maxRetries: 5 });
  }
}

/** Downloads VS Code into .vscode-test/ on first use. */
async function runOnDesktop({ extension, suite, workspace, editorArguments }: Setup): Promise<void> {
  const launchArgs = [workspace, ...editorArguments];
  await runTests({ extensionDevelopmentPath: extension, extensionTestsPath: suite, launchArgs });
}

main().catch((error: unknown) => {
  console.error(String(error));
  process.exitCode = 1;
});
