/** The entry of every worker thread. */
import { parentPort, workerData } from "node:worker_threads";
import { loadBundledParsers } from "./bundled-parser";
import type { CheckJob, Job } from "./workers/job";
import { openWorkspace } from "./workers/open-workspace";
import { scanFolders } from "./workers/scan-folders";

function send(message: unknown): void {
  parentPort?.postMessage(message);
}

async function check({ project, withFixes }: CheckJob): Promise<void> {
  const workspace = openWorkspace(project, await loadBundledParsers(), { isFinal: true });
  parentPort?.on("message", (path: string) => send(workspace.checkForScan(path, withFixes)));
}

async function work(job: Job): Promise<void> {
  switch (job.kind) {
    case "check":
      return check(job);
    case "folders":
      return scanFolders(job, send);
    case "serve":
      return (await import("./lsp/services")).serve(job, send);
  }
}

void work(workerData as Job);
