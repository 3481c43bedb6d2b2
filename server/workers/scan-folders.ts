/** Check Workspace, from the walk of the folders to the cache, away from the thread that answers typing. */
import { on } from "node:events";
import { Worker } from "node:worker_threads";
import { loadBundledParsers } from "../bundled-parser";
import { cached } from "../collections";
import { loadEditorPolicy } from "../editor-policy";
import type { FileResult } from "../file-result";
import { tryStat } from "../files/paths";
import { ProjectFiles } from "../files/project-files";
import type { Notice } from "../notice";
import { Policy } from "../policy";
import { findTargets, type KnownProject } from "../targets";
import { WORKER_SCRIPT, type FoldersJob } from "./job";
import { LARGE_HEAP_MIB, STACK_MIB } from "./pool";
import { ProjectScanner, usualWorkerCount } from "./project-scanner";

/** Left to the thread that answers typing. */
const SPARED_CORES = 1;

export interface Survey {
  readonly kind: "survey";
  readonly roots: readonly string[];
  readonly paths: readonly string[];
  readonly skipped: readonly Notice[];
  readonly excludedCount: number;
}

/** The survey comes first. */
export type FoldersMessage =
  | Survey
  | { readonly kind: "result"; readonly path: string; readonly result: FileResult }
  | { readonly kind: "notice"; readonly notice: Notice }
  | { readonly kind: "end" };

/** It ends early if it is aborted. */
export async function* scanFoldersInWorker(job: FoldersJob, signal: AbortSignal): AsyncGenerator<FoldersMessage> {
  const resourceLimits = { maxOldGenerationSizeMb: LARGE_HEAP_MIB, stackSizeMb: STACK_MIB };
  const worker = new Worker(WORKER_SCRIPT, { workerData: job, resourceLimits });
  try {
    for await (const [message] of on(worker, "message", { signal }) as AsyncIterable<[FoldersMessage]>) {
      if (message.kind === "end" || signal.aborted) return;
      yield message;
    }
  } catch (error) {
    if (!signal.aborted) throw error;
  } finally {
    await worker.terminate();
  }
}

export async function scanFolders(job: FoldersJob, send: (message: FoldersMessage) => void): Promise<void> {
  const { folders, policies, overlays, location } = job;
  const projectAt = cached((root: string): KnownProject => {
    const known = policies.find((policy) => policy.root === root);
    const files = new ProjectFiles(root);
    for (const [path, overlay] of overlays) files.setOverlay(path, overlay);
    return { root, policy: known ? new Policy(known) : loadEditorPolicy(root).policy, files };
  });
  const existing = folders.filter((folder) => tryStat(folder)?.isDirectory());
  const { projects, skipped, excluded } = findTargets(existing, { workingFolders: folders, projectAt });
  const [roots, paths] = [projects.map(({ root }) => root), projects.flatMap((project) => project.paths)];
  send({ kind: "survey", roots, paths, skipped, excludedCount: excluded.length });
  const workersFor = (files: number): number => usualWorkerCount(files, SPARED_CORES);
  for (const project of projects) {
    const scanner = new ProjectScanner(project, { location, workersFor, loadParsers: loadBundledParsers });
    await scanner.check(false, (path, result) => send({ kind: "result", path, result }));
    if (scanner.cacheNotice) send({ kind: "notice", notice: scanner.cacheNotice });
  }
  send({ kind: "end" });
}
