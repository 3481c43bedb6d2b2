import { countsForVerdict, leakingLines, leaksOf, type Run } from "./program";

export interface Comparison {
  /** Lines of the original whose acquisition leaked, and no longer does. */
  readonly removed: readonly number[];
  /** Lines of the original whose acquisition still leaks in some run. */
  readonly remaining: readonly number[];
  /** Every way in which the fixed code is worse or different, each with the first run that shows it. */
  readonly harms: readonly string[];
}

/** Holds the runs of a fixed case against the original's. A fix may add releases and restores, and nothing else. */
export function compareRuns(before: readonly Run[], after: readonly Run[]): Comparison {
  const originals = new Map(before.map((run) => [describe(run), run]));
  const harms = new Map<string, string>();
  const remaining = new Set<number>();
  for (const fixed of after) {
    // Only a release that the fix added has no twin; an added call of another kind shows in the run where nothing fails.
    const original = originals.get(describe(fixed));
    const unfailed = originals.get(describe({ ...fixed, failing: "nothing" }));
    for (const harm of original ? differences(original, fixed) : addedFaults(unfailed, fixed)) {
      if (!harms.has(harm)) harms.set(harm, `${harm} (${describe(fixed)})`);
    }
    if (original === undefined || !countsForVerdict(original)) continue;
    for (const { name, line } of leaksOf(original)) if (leaks(fixed, name)) remaining.add(line);
  }
  return {
    removed: [...leakingLines(before)].filter((line) => !remaining.has(line)),
    remaining: [...remaining],
    harms: [...harms.values()],
  };
}

function describe({ inputs, failing }: Run): string {
  return `inputs ${inputs}, failing ${failing}`;
}

function leaks(run: Run, handle: string): boolean {
  return leaksOf(run).some(({ name }) => name === handle);
}

function addedFaults(original: Run | undefined, fixed: Run): string[] {
  const known = [...(original?.faults ?? [])];
  return fixed.faults.filter((fault) => {
    const index = known.indexOf(fault);
    if (index >= 0) known.splice(index, 1);
    return index < 0;
  });
}

function differences(original: Run, fixed: Run): string[] {
  const harms = addedFaults(original, fixed);
  if (fixed.outcome !== original.outcome) harms.push(`${fixed.outcome} instead of ${original.outcome}`);
  if (fixed.calls.join() !== original.calls.join()) harms.push("the other calls changed");
  for (const { name } of leaksOf(fixed)) {
    if (!leaks(original, name)) harms.push(`new leak of ${name}`);
  }
  return harms;
}
