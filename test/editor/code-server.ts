import { type ChildProcessByStdio, spawn } from "node:child_process";
import { delimiter, dirname, join } from "node:path";
import type { Readable } from "node:stream";
import { setTimeout } from "node:timers/promises";
import { chromium, type Page } from "playwright-core";
import which from "which";
import type { Setup } from "./setup";

const TIME_LIMIT_MILLISECONDS = 20 * 60_000;

/** Runs the suite in code-server on loopback, with a headless Chromium as its window. */
export async function runInCodeServer(setup: Setup): Promise<void> {
  const browser = await chromium.launchPersistentContext(setup.userFolder, {
    viewport: { width: 1200, height: 700 },
    colorScheme: "dark",
    executablePath: which.sync("chromium"),
    args: [
      "--disable-gpu",
      "--disable-quic",
      "--disable-background-networking",
      "--disable-component-update",
      "--remote-debugging-port=0",
    ],
  });
  const timeLimit = setTimeout(TIME_LIMIT_MILLISECONDS, undefined, { ref: false }).then(() => {
    throw new Error("the editor test did not finish");
  });
  let server: ReturnType<typeof startCodeServer> | undefined;
  try {
    server = startCodeServer(setup);
    const host = await Promise.race([addressOf(server), timeLimit]);
    await Promise.race([runSuite(await browser.newPage(), host, setup), timeLimit]);
  } finally {
    await browser.close();
    // The whole group: code-server forks extension hosts, and they the language server.
    if (server?.pid !== undefined && server.exitCode === null) process.kill(-server.pid, "SIGKILL");
  }
}

function startCodeServer({ scratch, editorArguments, environment }: Setup): ChildProcessByStdio<null, Readable, null> {
  const command = which.sync("code-server");
  const options = ["--bind-addr=127.0.0.1:0", "--auth=none", "--disable-update-check"];
  return spawn(command, [...options, `--config=${join(scratch, "config.yaml")}`, ...editorArguments], {
    detached: true,
    stdio: ["ignore", "pipe", "inherit"],
    // It needs the Node.js that was installed beside it.
    env: {
      ...process.env,
      ...environment,
      PATH: `${dirname(command)}${delimiter}${process.env.PATH}`,
      EXTENSIONS_GALLERY: "{}",
    },
  });
}

function addressOf(server: ChildProcessByStdio<null, Readable, null>): Promise<string> {
  return new Promise((resolve, reject) => {
    let output = "";
    server.stdout.on("data", (chunk: Buffer) => {
      output += chunk.toString();
      const host = /listening on http:\/\/(127\.0\.0\.1:\d+)\//.exec(output)?.[1];
      if (host) resolve(host);
    });
    server.on("error", reject).on("exit", () => reject(new Error(`code-server ended:\n${output}`)));
  });
}

async function runSuite(page: Page, host: string, { extension, suite, workspace }: Setup): Promise<void> {
  await page.route(
    (url) => url.host !== host,
    (route) => route.abort(),
  );
  // The editor's own log is long, and only of use after a failure.
  const editorLog: string[] = [];
  await page.exposeFunction("codeAutomationLog", (_type: string, words: unknown[]) => {
    const line = words.join(" ");
    if (/^(passed|FAILED): /.test(line)) console.log(line);
    else editorLog.push(line);
  });
  let finish: (status: number) => void;
  const status = new Promise<number>((resolve) => (finish = resolve));
  await page.exposeFunction("codeAutomationExit", (code: number) => finish(code));
  const payload = JSON.stringify([
    ["extensionDevelopmentPath", `vscode-remote://${host}${extension}`],
    ["extensionTestsPath", `vscode-remote://${host}${suite}`],
  ]);
  await page.goto(`http://${host}/?folder=${encodeURIComponent(workspace)}&payload=${encodeURIComponent(payload)}`);
  if ((await status) !== 0) throw new Error(`the editor test failed. The editor logged:\n${editorLog.join("\n")}`);
}
