import { availableParallelism } from "node:os";
import { languageByName } from "../files/paths";
import type { TargetProject } from "../targets";
import { WORKER_SCRIPT, type CheckJob } from "./job";
import { runPool, type PoolOptions } from "./pool";

/** A worker reads the project's headers for itself, which fewer files than this do not repay. */
export const FILES_PER_WORKER = 40;
/** Each has its own copy of what it has read, so more would cost much memory for little time. */
const MAX_WORKERS = 4;
/** Far above what the largest file takes on a busy machine. */
const PATIENCE_SECONDS = 120;

export function usualWorkerCount(files: number, sparedCores = 0): number {
  return Math.max(1, Math.min(availableParallelism() - sparedCores, MAX_WORKERS, Math.floor(files / FILES_PER_WORKER)));
}

/** Languages share nothing, so a scan that takes one after the other never holds two in memory. */
export function inScanOrder(paths: readonly string[]): string[] {
  return [...paths.filter(languageByName), ...paths.filter((path) => !languageByName(path))];
}

export function checkInWorkers(
  { policy, files, paths }: TargetProject,
  { withFixes, ...options }: Pick<PoolOptions, "workers" | "onResult" | "signal"> & Pick<CheckJob, "withFixes">,
): Promise<void> {
  const workerData: CheckJob = {
    kind: "check",
    policy: policy.data,
    listing: files.listing,
    overlays: files.allOverlays(),
    withFixes,
  };
  return runPool(inScanOrder(paths), {
    ...options,
    script: WORKER_SCRIPT,
    workerData,
    patienceSeconds: PATIENCE_SECONDS,
  });
}
