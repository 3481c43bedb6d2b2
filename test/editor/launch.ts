// npm run test:editor [-- --editor desktop|code-server] [--only PATTERN] [--pictures]
import { mkdtempSync, realpathSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { parseArgs } from "node:util";
import { runTests } from "@vscode/test-electron";
import which from "which";
import { runInCodeServer } from "./code-server";
import type { SessionKind } from "./session";
import { prepare, type Setup } from "./setup";

async function main(): Promise<void> {
  const { values } = parseArgs({
    options: { editor: { type: "string" }, only: { type: "string" }, pictures: { type: "boolean" } },
  });
  const editor = values.editor ?? (which.sync("code-server", { nothrow: true }) ? "code-server" : "desktop");
  if (editor !== "desktop" && editor !== "code-server") throw new Error("--editor is desktop or code-server");
  if (editor === "desktop" && values.pictures) throw new Error("--pictures needs code-server");

  const kinds: SessionKind[] = values.pictures ? ["pictures"] : ["trusted", "untrusted"];
  for (const kind of kinds) {
    if (kind === "untrusted" && editor === "desktop") {
      console.warn(
        "NOT RUN: the untrusted workspace needs code-server, as the desktop's test runner trusts every folder.",
      );
      continue;
    }
    const scratch = realpathSync(mkdtempSync(join(tmpdir(), "cuda-hygiene-")));
    try {
      await (editor === "desktop" ? runOnDesktop : runInCodeServer)(prepare(scratch, kind, values.only));
    } finally {
      rmSync(scratch, { recursive: true, force: true, maxRetries: 5 });
    }
  }
  const subject = values.only === undefined ? "The editor test" : `The editor tests that match "${values.only}"`;
  console.log(`${subject} passed (${editor}).`);
}

/** Downloads VS Code into .vscode-test/ on first use. */
async function runOnDesktop({ extension, suite, workspace, editorArguments, environment }: Setup): Promise<void> {
  await runTests({
    extensionDevelopmentPath: extension,
    extensionTestsPath: suite,
    extensionTestsEnv: environment,
    launchArgs: [workspace, ...editorArguments, "--remote-debugging-port=0"],
  });
}

main().catch((error: unknown) => {
  console.error(String(error));
  process.exitCode = 1;
});
