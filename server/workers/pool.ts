import { Worker } from "node:worker_threads";
import { describeError } from "../errors";
import { Shares } from "./shares";

/** Sent ahead, so that a worker never waits for the main thread. */
const PATHS_IN_FLIGHT = 4;
/**
 * The collector works harder near its limit, so a modest one keeps the whole process small. It must leave room beside
 * what a scan remembers for the fixes of a very large function, which can take 300 MiB.
 */
const USUAL_HEAP_MIB = 768;
/** For a project or a file that does not fit into a fresh worker of the usual size. */
export const LARGE_HEAP_MIB = 4096;
/** Half of the usual size, which costs a scan little time. */
const YOUNG_HEAP_MIB = 24;
/** As on the main thread, so that deeply nested code gives the same result on both. */
export const STACK_MIB = 1.15;

/** Far above what the largest file takes on a busy machine. */
const PATIENCE_SECONDS = 120;

export interface PoolOptions<Result> {
  readonly script: string;
  readonly workerData: unknown;
  readonly workers: number;
  /** For one file. */
  readonly patienceSeconds?: number;
  readonly onResult: (path: string, result: Result) => void;
  readonly onFailure: (path: string, reason: string) => void;
}

interface Failure {
  readonly reason: string;
  readonly isHang: boolean;
  /** It had checked no file before. */
  readonly wasFresh: boolean;
}

/** Gives each path one result, in no fixed order. A worker that fails loses one file. */
export async function runPool<Result>(paths: readonly string[], options: PoolOptions<Result>): Promise<void> {
  const count = Math.min(options.workers, paths.length);
  const shares = new Shares(paths, count);
  await Promise.all(Array.from({ length: count }, (_, index) => runShare(() => shares.next(index), options)));
}

async function runShare<Result>(next: () => string | undefined, options: PoolOptions<Result>): Promise<void> {
  const pending: string[] = [];
  let heapMib = USUAL_HEAP_MIB;
  for (;;) {
    const failure = await runWorker(pending, next, heapMib, options);
    const [path] = pending;
    if (!failure || path === undefined) return;
    // Earlier files may have filled its memory. Only what a fresh, large worker dies on is lost, so that the result
    // does not depend on how the work was shared.
    if (failure.isHang || (failure.wasFresh && heapMib === LARGE_HEAP_MIB)) {
      pending.shift();
      options.onFailure(path, failure.reason);
      heapMib = USUAL_HEAP_MIB;
    } else if (failure.wasFresh) {
      heapMib = LARGE_HEAP_MIB;
    }
  }
}

/** Runs one worker to its end. `pending` holds the paths that are taken but not answered, the current one first. */
function runWorker<Result>(
  pending: string[],
  next: () => string | undefined,
  heapMib: number,
  { script, workerData, patienceSeconds = PATIENCE_SECONDS, onResult }: PoolOptions<Result>,
): Promise<Failure | undefined> {
  const resourceLimits = {
    maxOldGenerationSizeMb: heapMib,
    maxYoungGenerationSizeMb: YOUNG_HEAP_MIB,
    stackSizeMb: STACK_MIB,
  };
  const worker = new Worker(script, { workerData, resourceLimits });
  let [reason, isHang, wasFresh] = ["its check crashed", false, true];
  const stop = (): void => void worker.terminate();
  const watchdog = setTimeout(() => {
    [reason, isHang] = [`its check took more than ${patienceSeconds} seconds`, true];
    stop();
  }, patienceSeconds * 1000);
  const feed = (): void => {
    for (let path; pending.length < PATHS_IN_FLIGHT && (path = next()) !== undefined; pending.push(path)) {
      worker.postMessage(path);
    }
    if (pending.length === 0) stop();
  };

  for (const path of pending) worker.postMessage(path);
  feed();
  worker.on("message", (result: Result) => {
    const path = isHang ? undefined : pending.shift();
    if (path === undefined) return;
    wasFresh = false;
    watchdog.refresh();
    feed();
    onResult(path, result);
  });
  worker.on("error", (error) => (reason += `: ${describeError(error)}`));
  // Every answer has arrived by now, which is not so at the "error" event.
  return new Promise((resolve) =>
    worker.on("exit", () => {
      clearTimeout(watchdog);
      resolve(pending.length === 0 ? undefined : { reason, isHang, wasFresh });
    }),
  );
}
