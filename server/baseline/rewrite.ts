import { posix } from "node:path";
import { describeError } from "../errors";
import type { FileResults } from "../file-result";
import { writeWholeFile } from "../files/disk";
import { pathFrom, tryStat } from "../files/paths";
import type { KnownProject } from "../targets";
import { formatBaseline } from "./format";
import type { Identity } from "./identity";

/**
 * The baseline that a run leaves: what it accepted, and with `addsNew` what else it found. An entry that the run could
 * not judge stays, as when only some files or rules were checked.
 */
export function renewedEntries({ root, policy }: KnownProject, results: FileResults, addsNew: boolean): Identity[] {
  const judged = new Set<string>();
  const entries = [...results].flatMap(([path, result]) => {
    if ("problem" in result) return [];
    judged.add(pathFrom(root, path));
    const added = addsNew ? result.findings.map(({ identity }) => identity) : [];
    return [...result.accepted, ...added, ...result.unmatched.flatMap(({ entry, isStale }) => (isStale ? [] : entry))];
  });
  const others = policy.baseline.entries.filter(({ path }) => !judged.has(path) && tryStat(posix.join(root, path)));
  return [...entries, ...others];
}

export function writeBaseline(path: string, entries: readonly Identity[]): void {
  try {
    writeWholeFile(path, formatBaseline(entries));
  } catch (error) {
    throw new Error(`${path}: ${describeError(error)}`, { cause: error });
  }
}
