import { parseArgs } from "node:util";
import { generateProgram } from "./generate/cases";
import {
  judgeFixes,
  judgeVerdicts,
  type CheckSources,
  type Complaint,
  type FixJudgement,
  type FixSources,
  type Site,
  type VerdictJudgement,
} from "./judge";
import { observe } from "./observe";
import type { Program } from "./program";
import { printShapeFigures } from "./shape-figures";

/** Larger batches share the cost of the standard headers better, and hold longer logs in memory. */
const BATCH_SIZE = 250;
const MIN_AGREEMENT = 0.99;
const MIN_REMOVED = 0.95;

const OPTIONS = {
  count: { type: "string", default: "1000" },
  seed: { type: "string", default: "1" },
  /** Print the source of each case that is complained about. */
  show: { type: "boolean", default: false },
  "verdicts-only": { type: "boolean", default: false },
  /** `ordinary` or `shaped`: the cases of generate/cases.ts, or those of generate/shapes. */
  only: { type: "string" },
  /** Only cases of this shape, `count` of them. */
  shape: { type: "string" },
  /** Write the shaped cases into this folder, before their fixes. */
  save: { type: "string" },
} as const;

interface Engine {
  readonly checkSources: CheckSources;
  readonly fixSources: FixSources;
}

/** Judges the engine on random cases, prints each disagreement and the totals, and says whether they meet the bar. */
export async function printFigures(
  args: readonly string[],
  engine: Engine,
  print: (line: string) => void,
): Promise<boolean> {
  const { values } = parseArgs({ args: [...args], options: OPTIONS });
  const [seed, count] = [Number(values.seed), Number(values.count)];
  if (!Number.isInteger(seed) || seed < 0 || !Number.isInteger(count) || count < 1) {
    throw new Error("--seed takes a whole number, and --count one above zero");
  }
  const only = values.only ?? (values["verdicts-only"] ? "ordinary" : values.shape && "shaped");
  if (only !== undefined && only !== "ordinary" && only !== "shaped")
    throw new Error("--only takes ordinary or shaped");
  const options = { ...values, seed, count };
  const passes = [
    only === "shaped" || (await printOrdinaryFigures(options, engine, print)),
    only === "ordinary" || (await printShapeFigures(options, engine.fixSources, print)),
  ];
  return passes.every(Boolean);
}

async function printOrdinaryFigures(
  { seed, count, ...values }: { seed: number; count: number; show: boolean; "verdicts-only": boolean },
  engine: Engine,
  print: (line: string) => void,
): Promise<boolean> {
  const verdicts: VerdictJudgement[] = [];
  const modes = values["verdicts-only"]
    ? []
    : [false, true].map((unsafe) => ({ unsafe, batches: [] as FixJudgement[] }));

  for (let done = 0; done < count; done += BATCH_SIZE) {
    const program = generateProgram(seed + done, Math.min(BATCH_SIZE, count - done));
    const before = await observe(program);
    const verdict = await judgeVerdicts(program, before, engine.checkSources);
    verdicts.push(verdict);
    const complaints = [...at(verdict.missed, "missed leak"), ...at(verdict.falseAlarms, "false alarm")];
    printComplaints(complaints, values.show ? program.files : {}, print);
    for (const { unsafe, batches } of modes) {
      const fixes = await judgeFixes(program, before, engine.fixSources, { unsafe });
      batches.push(fixes);
      const harms = [
        ...fixes.brokenBuilds,
        ...fixes.addedFaults,
        ...(unsafe ? at(fixes.remaining, "still leaks") : []),
      ];
      const labelled = harms.map(({ path, text }) => ({ path, text: `${labelOf(unsafe)}: ${text}` }));
      printComplaints(labelled, values.show ? fixes.fixedFiles : {}, print);
    }
  }

  print(`${count} cases from seed ${seed}`);
  const passes = [
    printVerdicts(verdicts, print),
    ...modes.map(({ unsafe, batches }) => printFixes(batches, unsafe, print)),
  ];
  return passes.every(Boolean);
}

function labelOf(unsafe: boolean): string {
  return unsafe ? "all fixes" : "safe fixes";
}

function at(sites: readonly Site[], text: string): Complaint[] {
  return sites.map(({ path, line }) => ({ path, text: `${text}, from line ${line} of the original` }));
}

function printComplaints(
  complaints: readonly Complaint[],
  sources: Program["files"],
  print: (line: string) => void,
): void {
  for (const path of new Set(complaints.map((complaint) => complaint.path))) {
    for (const complaint of complaints) if (complaint.path === path) print(`${path}: ${complaint.text}`);
    sources[path]?.split(/\r?\n/).forEach((line, index) => print(`${String(index + 1).padStart(4)} | ${line}`));
  }
}

function sum<T>(batches: readonly T[], value: (batch: T) => number): number {
  return batches.reduce((total, batch) => total + value(batch), 0);
}

function share(part: number, whole: number): string {
  return `${part} of ${whole} (${((100 * part) / Math.max(whole, 1)).toFixed(1)}%)`;
}

function printVerdicts(batches: readonly VerdictJudgement[], print: (line: string) => void): boolean {
  const all = sum(batches, (batch) => batch.acquisitions);
  const missed = sum(batches, (batch) => batch.missed.length);
  const falseAlarms = sum(batches, (batch) => batch.falseAlarms.length);
  const right = all - missed - falseAlarms;
  print(`verdicts: ${share(right, all)} acquisitions match the runs; ${missed} missed, ${falseAlarms} false alarms`);
  return right >= MIN_AGREEMENT * all;
}

function printFixes(batches: readonly FixJudgement[], unsafe: boolean, print: (line: string) => void): boolean {
  const leaks = sum(batches, (batch) => batch.leaks);
  const removed = leaks - sum(batches, (batch) => batch.remaining.length);
  const broken = sum(batches, (batch) => batch.brokenBuilds.length);
  const harmed = sum(batches, (batch) => batch.addedFaults.length);
  print(`${labelOf(unsafe)}: ${share(removed, leaks)} leaks removed; ${broken} broken builds, ${harmed} added faults`);
  return broken === 0 && harmed === 0 && (!unsafe || removed >= MIN_REMOVED * leaks);
}
