/** The entry of a worker thread. */
import { parentPort, workerData } from "node:worker_threads";
import { loadBundledParsers } from "../bundled-parser";
import { ProjectFiles } from "../files/project-files";
import { Policy } from "../policy";
import { Workspace } from "../workspace";
import type { Job } from "./job";

async function serve({ policy, listing, overlays, withFixes }: Job): Promise<void> {
  const files = new ProjectFiles(policy.root, listing);
  for (const [path, overlay] of overlays) files.setOverlay(path, overlay);
  const workspace = new Workspace(policy.root, await loadBundledParsers(), new Policy(policy), files);
  parentPort?.on("message", (path: string) => parentPort?.postMessage(workspace.checkDetached(path, withFixes)));
}

void serve(workerData as Job);
