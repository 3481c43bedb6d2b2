import { once } from "node:events";
import { setTimeout } from "node:timers/promises";
import { watch } from "chokidar";
import { describeError, FileMistake } from "../errors";
import { toSourcePath } from "../files/paths";
import { printable } from "../wording";
import { runCheck } from "./check-command";
import { printFailure } from "./failure";
import { displayPath } from "./locations";
import { refuseConflicts, type CheckOptions } from "./options";
import { watchedPaths } from "./watched-paths";

/** Long enough for an editor's save or a small checkout to end, so that one check sees all of it. */
const SETTLING_MILLISECONDS = 150;
const CLEAR_SCREEN = "\x1b[2J\x1b[H";

/** Runs `cuda-hygiene check --watch` until it is interrupted. Throws if the first check cannot start, or watching fails. */
export async function runWatch(given: readonly string[], options: CheckOptions): Promise<never> {
  refuseConflicts(given, options);
  const say = (line: string): unknown => options.quiet || process.stderr.write(`${printable(line)}\n`);
  for (let isFirst = true; ; isFirst = false) {
    // Anew for each check, as a change may bring in other folders. It is ready before the check reads, so it misses nothing.
    const paths = watchedPaths(given, options);
    const watcher = watch([...paths.starts], {
      ignoreInitial: true,
      ignorePermissionErrors: true,
      ignored: (path, stats) => stats !== undefined && !paths.matters(toSourcePath(path), stats.isDirectory()),
    });
    const change = new Promise<{ path: string } | { error: unknown }>((resolve) => {
      watcher.on("error", (error) => resolve({ error }));
      for (const event of ["add", "change", "unlink"] as const) watcher.on(event, (path: string) => resolve({ path }));
    });
    try {
      await Promise.race([once(watcher, "ready").catch(() => change), change]);
      if (process.stdout.isTTY && process.env.TERM !== "dumb") process.stdout.write(CLEAR_SCREEN);
      await runCheck(given, options).catch((error: unknown) => {
        if (isFirst && !(error instanceof FileMistake)) throw error;
        printFailure(error);
      });
      say("Watching for changes. Ctrl+C ends it.");
      const outcome = await change;
      if ("error" in outcome) throw new Error(`--watch: ${describeWatchError(outcome.error)}`);
      say(`${displayPath(outcome.path)} changed.`);
      await setTimeout(SETTLING_MILLISECONDS);
    } finally {
      await watcher.close();
    }
  }
}

/** Linux reports its limit on watches as a full disk. */
function describeWatchError(error: unknown): string {
  const isLimit = (error as NodeJS.ErrnoException).code === "ENOSPC";
  return isLimit ? "too many files to watch; raise fs.inotify.max_user_watches" : describeError(error);
}
