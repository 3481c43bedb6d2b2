import { availableParallelism } from "node:os";
import type { Parsers } from "../../analysis/syntax/parsers";
import type { CacheLocation } from "../cache/location";
import { ResultCache, type RecordedResult } from "../cache/result-cache";
import { packedIn } from "../cache/summaries";
import type { FileResult, WithFixes } from "../file-result";
import { languageByName } from "../files/paths";
import type { Notice } from "../notice";
import type { TargetProject } from "../targets";
import type { Workspace } from "../workspace";
import { projectDataOf, WORKER_SCRIPT, type CheckJob } from "./job";
import { openWorkspace } from "./open-workspace";
import { runPool } from "./pool";
import { openSummaryChannel } from "./summary-channel";

/** A worker reads the project's headers for itself, which fewer files than this do not repay. */
const FILES_PER_WORKER = 40;
/** Each has its own copy of what it has read, so more would cost much memory for little time. */
const MAX_WORKERS = 4;
/** A scan that is stopped loses no more work than this. */
const SAVE_MILLISECONDS = 20_000;

export function usualWorkerCount(files: number, sparedCores = 0): number {
  return Math.max(1, Math.min(availableParallelism() - sparedCores, MAX_WORKERS, Math.floor(files / FILES_PER_WORKER)));
}

export function isWorthAWorker(files: number): boolean {
  return files >= FILES_PER_WORKER;
}

/** Languages share nothing, so a scan that takes one after the other never holds two in memory. */
export function inScanOrder(paths: readonly string[]): string[] {
  return [...paths.filter(languageByName), ...paths.filter((path) => !languageByName(path))];
}

type ResultHandler = (path: string, result: FileResult) => void;

export interface ScannerOptions {
  readonly location: CacheLocation | undefined;
  /** It is told the number of files. With 0, this thread checks them. */
  readonly workersFor: (files: number) => number;
  readonly loadParsers: () => Promise<Parsers>;
}

/** Checks those files of a project for which the cache has no result. */
export class ProjectScanner {
  /** Why results could not be kept on the disk, if so. */
  cacheNotice: Notice | undefined;
  private cache: ResultCache | undefined;

  constructor(
    readonly project: TargetProject,
    protected readonly options: ScannerOptions,
  ) {}

  /** For the files as they are now, overlays included. */
  async check(withFixes: WithFixes, onResult: ResultHandler): Promise<void> {
    if (this.project.paths.length === 0) return;
    const cache = this.readFiles();
    await this.checkWith(cache, withFixes, onResult);
    this.save(cache);
  }

  private async checkWith(cache: ResultCache, withFixes: WithFixes, onResult: ResultHandler): Promise<void> {
    const project = projectDataOf(this.project, cache);
    let workspace: Workspace | undefined;
    const inThisThread = async (): Promise<Workspace> =>
      (workspace ??= openWorkspace(project, await this.options.loadParsers(), { isFinal: true }));
    cache.catchUp(cache.hasQuestions() ? await inThisThread() : undefined);

    const missing: string[] = [];
    for (const path of inScanOrder(this.project.paths)) {
      const result = cache.get(path, withFixes);
      if (result) onResult(path, result);
      else missing.push(path);
    }
    const workers = this.options.workersFor(missing.length);
    if (missing.length === 0) return;
    let savedAt = Date.now();
    const onChecked = (path: string, recorded: RecordedResult): void => {
      cache.add(path, withFixes, recorded);
      onResult(path, recorded.result);
      if (Date.now() - savedAt < SAVE_MILLISECONDS) return;
      this.save(cache);
      savedAt = Date.now();
    };
    if (workers === 0) {
      const own = await inThisThread();
      own.useSummaries(cache.summaries);
      for (const path of missing) onChecked(path, own.checkForScan(path, withFixes));
      return;
    }
    workspace = undefined;
    const { summaries } = cache;
    await checkInWorkers(missing, { project, withFixes, summaries }, workers, onChecked, onResult);
  }

  private save(cache: ResultCache): void {
    this.cacheNotice ??= cache.save(this.project.files.hasUnsavedText() ? "unsaved" : "saved");
  }

  protected readFiles(): ResultCache {
    const { files, policy } = this.project;
    this.cache?.readFilesAgain();
    this.cache ??= new ResultCache(files, policy, this.options.location, ["saved", "unsaved"]);
    return this.cache;
  }
}

async function checkInWorkers(
  paths: readonly string[],
  job: Omit<CheckJob, "kind" | "channel">,
  workers: number,
  onChecked: (path: string, recorded: RecordedResult) => void,
  onResult: ResultHandler,
): Promise<void> {
  const channel = openSummaryChannel();
  try {
    await runPool(paths, {
      script: WORKER_SCRIPT,
      workerData: { kind: "check", ...job, channel: channel.name } satisfies CheckJob,
      workers,
      onResult: (path, recorded: RecordedResult) => {
        if (workers > 1) channel.postMessage(packedIn(recorded.summaries));
        onChecked(path, recorded);
      },
      onFailure: (path, problem) => onResult(path, { problem }),
    });
  } finally {
    channel.close();
  }
}
