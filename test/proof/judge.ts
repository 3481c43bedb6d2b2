import { compareRuns } from "./compare";
import { observe, runsOf } from "./observe";
import { leakingLines, type Behaviour, type Program } from "./program";

type Files = Record<string, string>;

export type CheckSources = (files: Files) => Promise<readonly { rule: string; path: string; line: number }[]>;
export type FixSources = (files: Files, options: { unsafe: boolean; rules?: readonly string[] }) => Promise<Files>;

/** The rules that a run can confirm. All are anchored on the call that acquires, or changes the state. */
export const JUDGED_RULES = ["leak", "leak-on-error", "constructor-leak", "member-leak", "state-not-restored"];

/** A line of a case's original file. */
export interface Site {
  readonly path: string;
  readonly line: number;
}

export interface Complaint {
  readonly path: string;
  readonly text: string;
}

export interface VerdictJudgement {
  /** Lines that acquire or change a state in some run, and any other line that was reported. */
  readonly acquisitions: number;
  readonly leaking: number;
  readonly missed: readonly Site[];
  readonly falseAlarms: readonly Site[];
}

export interface FixJudgement {
  readonly leaks: number;
  /** Includes the leaks of a case whose fix does not compile. */
  readonly remaining: readonly Site[];
  readonly brokenBuilds: readonly Complaint[];
  readonly addedFaults: readonly Complaint[];
  readonly fixedFiles: Readonly<Files>;
}

/** An acquisition should be reported exactly when some run leaks it. `before` is what `observe` gave for the program. */
export async function judgeVerdicts(
  program: Program,
  before: ReadonlyMap<string, Behaviour>,
  checkSources: CheckSources,
): Promise<VerdictJudgement> {
  const findings = (await checkSources({ ...program.files })).filter(({ rule }) => JUDGED_RULES.includes(rule));
  const sites = program.cases.flatMap(({ path }) => {
    const runs = runsOf(before, path);
    const leaking = leakingLines(runs);
    const reported = findings.filter((finding) => finding.path === path).map(({ line }) => line);
    const lines = new Set([...runs.flatMap((run) => run.acquired), ...reported]);
    return [...lines].map((line) => ({
      site: { path, line },
      leaks: leaking.has(line),
      isReported: reported.includes(line),
    }));
  });
  return {
    acquisitions: sites.length,
    leaking: sites.filter(({ leaks }) => leaks).length,
    missed: sites.filter(({ leaks, isReported }) => leaks && !isReported).map(({ site }) => site),
    falseAlarms: sites.filter(({ leaks, isReported }) => !leaks && isReported).map(({ site }) => site),
  };
}

/** The fixed program should compile, leak nothing, and otherwise behave as `before`. */
export async function judgeFixes(
  program: Program,
  before: ReadonlyMap<string, Behaviour>,
  fixSources: FixSources,
  options: { unsafe: boolean },
): Promise<FixJudgement> {
  const fixedFiles = {
    ...program.files,
    ...(await fixSources({ ...program.files }, { ...options, rules: JUDGED_RULES })),
  };
  const after = await observe({ ...program, files: fixedFiles });
  const remaining: Site[] = [];
  const brokenBuilds: Complaint[] = [];
  const addedFaults: Complaint[] = [];
  let leaks = 0;
  for (const { path } of program.cases) {
    const runs = runsOf(before, path);
    const leaking = [...leakingLines(runs)];
    leaks += leaking.length;
    const fixed = after.get(path);
    if (fixed && "buildError" in fixed) {
      brokenBuilds.push({ path, text: fixed.buildError });
      remaining.push(...leaking.map((line) => ({ path, line })));
      continue;
    }
    const comparison = compareRuns(runs, runsOf(after, path));
    remaining.push(...comparison.remaining.map((line) => ({ path, line })));
    addedFaults.push(...comparison.harms.map((text) => ({ path, text })));
  }
  return { leaks, remaining, brokenBuilds, addedFaults, fixedFiles };
}
