/** The entry of a worker thread. */
import { parentPort, workerData } from "node:worker_threads";
import { loadBundledParsers } from "../bundled-parser";
import { cached } from "../collections";
import { loadEditorPolicy } from "../editor-policy";
import { tryStat } from "../files/paths";
import { ProjectFiles } from "../files/project-files";
import { Policy } from "../policy";
import { findTargets } from "../targets";
import { Workspace } from "../workspace";
import type { CheckJob, Job, Survey, SurveyJob } from "./job";

async function check({ policy, listing, overlays, withFixes }: CheckJob): Promise<void> {
  const files = new ProjectFiles(policy.root, listing);
  for (const [path, overlay] of overlays) files.setOverlay(path, overlay);
  files.isFinal = true;
  const workspace = new Workspace(policy.root, await loadBundledParsers(), new Policy(policy), files);
  parentPort?.on("message", (path: string) => parentPort?.postMessage(workspace.checkDetached(path, withFixes)));
}

function survey({ folders, policies }: SurveyJob): Survey {
  const projectAt = cached((root: string) => {
    const known = policies.find((policy) => policy.root === root);
    return { root, policy: known ? new Policy(known) : loadEditorPolicy(root).policy, files: new ProjectFiles(root) };
  });
  const existing = folders.filter((folder) => tryStat(folder)?.isDirectory());
  const targets = findTargets(existing, { workingFolders: folders, projectAt });
  return {
    ...targets,
    projects: targets.projects.map(({ root, files, paths }) => ({ root, paths, listing: files.listing })),
  };
}

const job = workerData as Job;
if (job.kind === "check") void check(job);
else parentPort?.postMessage(survey(job));
