/** The entry of every worker thread. */
import { parentPort, workerData } from "node:worker_threads";
import { loadBundledParsers } from "./bundled-parser";
import { planGroup } from "./fixes/group";
import type { CheckJob, FixJob, Job } from "./workers/job";
import { openWorkspace } from "./workers/open-workspace";
import { scanFolders } from "./workers/scan-folders";
import { listenForSummaries } from "./workers/summary-channel";

function send(message: unknown): void {
  parentPort?.postMessage(message);
}

async function check({ project, withFixes, summaries, channel }: CheckJob): Promise<void> {
  const workspace = openWorkspace(project, await loadBundledParsers(), { isFinal: true });
  workspace.useSummaries(summaries, listenForSummaries(channel));
  parentPort?.on("message", (path: string) => send(workspace.checkForScan(path, withFixes)));
}

async function fix({ project, groups, terms, summaries }: FixJob): Promise<void> {
  const workspace = openWorkspace(project, await loadBundledParsers(), { isFinal: false });
  workspace.useSummaries(summaries);
  parentPort?.on("message", (path: string) => {
    workspace.keepSmall(path);
    send(planGroup(workspace, groups.find(([first]) => first === path) ?? [], terms));
  });
}

async function work(job: Job): Promise<void> {
  switch (job.kind) {
    case "check":
      return check(job);
    case "fix":
      return fix(job);
    case "folders":
      return scanFolders(job, send);
    case "serve":
      return (await import("./lsp/services")).serve(job, send);
  }
}

void work(workerData as Job);
