/** Judges the fixes of shaped cases in every `#if` configuration. */
import { isDeepStrictEqual } from "node:util";
import { SHARED_HEADERS, type ShapedCase } from "./generate/shapes/cases";
import { JUDGED_RULES, judgeFixes, type Complaint, type FixJudgement, type FixSources } from "./judge";
import { observe, runsOf } from "./observe";
import { leakingLines, type Behaviour, type Case, type Program } from "./program";

/** With the leak rules, those whose safe fix changes nothing that a run of these cases shows, but the fault. */
const FIXED_RULES = [...JUDGED_RULES, "mismatched-release", "needless-const-cast", "repeated-call"];
/** A parameter may be used in one arm only. */
const COMPILER_OPTIONS = ["-include", "unseen_macros.h", "-Wno-unused-parameter"];

export interface Configuration {
  readonly defines: readonly string[];
  /** The cases that test all of these macros, and so differ from what they are in the other configurations. */
  readonly program: Program;
  readonly before: ReadonlyMap<string, Behaviour>;
}

export interface CaseJudgement {
  readonly tested: ShapedCase;
  readonly fixedFiles: Program["files"];
  readonly isChanged: boolean;
  /** The engine cannot read the original, and says so. That is no harm, but proves nothing. */
  readonly isSkipped: boolean;
  /** Both count a line once for each configuration. */
  readonly leaks: number;
  readonly remaining: number;
  /** The engine threw, could not read its own fix, or refused it. */
  readonly errors: readonly string[];
  readonly brokenBuilds: readonly string[];
  readonly addedFaults: readonly string[];
}

export async function observeConfigurations(cases: readonly ShapedCase[]): Promise<Configuration[]> {
  const all = new Map(cases.flatMap(({ options }) => subsets(options)).map((defines) => [defines.join(), defines]));
  const configurations: Configuration[] = [];
  for (const defines of all.values()) {
    const chosen = cases.filter(({ options }) => defines.every((name) => options.includes(name)));
    const program = {
      cases: chosen,
      files: merge([SHARED_HEADERS, ...chosen.map(({ files }) => files)]),
      compilerOptions: [...COMPILER_OPTIONS, ...defines.map((name) => `-D${name}`)],
    };
    configurations.push({ defines, program, before: await observe(program) });
  }
  return configurations;
}

/**
 * `configurations` is what `observeConfigurations` gave for the cases. Compiling is most of the cost, so a fix is not
 * built again if it is in `earlier`, the judgements of the safe fixes.
 */
export async function judgeShapedCases(
  cases: readonly ShapedCase[],
  configurations: readonly Configuration[],
  fixSources: FixSources,
  options: { unsafe: boolean },
  earlier: readonly CaseJudgement[] = [],
): Promise<CaseJudgement[]> {
  const fixes: Pick<CaseJudgement, "tested" | "fixedFiles" | "isSkipped" | "errors">[] = [];
  for (const tested of cases) fixes.push({ tested, ...(await fixAlone(tested, fixSources, options)) });
  const changed = new Set<Case>(
    fixes.flatMap(({ tested, fixedFiles }) => (isDeepStrictEqual(fixedFiles, tested.files) ? [] : tested)),
  );
  const known = new Map<Case, CaseJudgement>(
    earlier
      .filter((old) =>
        fixes.some((fix) => fix.tested === old.tested && isDeepStrictEqual(fix.fixedFiles, old.fixedFiles)),
      )
      .map((old) => [old.tested, old]),
  );
  const allFiles = merge(fixes.map(({ fixedFiles }) => fixedFiles));
  const results: (FixJudgement & Pick<Configuration, "defines">)[] = [];
  for (const { defines, program, before } of configurations) {
    const rebuilt = { ...program, cases: program.cases.filter((each) => changed.has(each) && !known.has(each)) };
    if (rebuilt.cases.length === 0) continue;
    results.push({ defines, ...(await judgeFixes(rebuilt, before, () => Promise.resolve(allFiles), options)) });
  }

  return fixes.map(({ tested, fixedFiles, isSkipped, errors }) => {
    // An unsafe fix always has to compile.
    const mayDiffer = options.unsafe && tested.shapes.some(({ needsReview }) => needsReview);
    const same = known.get(tested);
    if (same) return { ...same, errors, addedFaults: mayDiffer ? [] : same.addedFaults };
    const isOwn = ({ path }: { path: string }): boolean => path === tested.path;
    const complaints = (kind: "brokenBuilds" | "addedFaults"): string[] =>
      results.flatMap(({ defines, [kind]: found }) =>
        found.filter(isOwn).map(({ text }) => [...defines.map((name) => `with -D${name}: `), text].join("")),
      );
    const leaks = configurations
      .filter(({ program }) => program.cases.includes(tested))
      .flatMap(({ before }) => [...leakingLines(runsOf(before, tested.path))]).length;
    return {
      tested,
      fixedFiles,
      isChanged: changed.has(tested),
      isSkipped,
      leaks,
      remaining: changed.has(tested) ? results.flatMap(({ remaining }) => remaining.filter(isOwn)).length : leaks,
      errors,
      brokenBuilds: complaints("brokenBuilds"),
      addedFaults: mayDiffer ? [] : complaints("addedFaults"),
    };
  });
}

export function complaintsOf({ tested, errors, brokenBuilds, addedFaults }: CaseJudgement): Complaint[] {
  return [...errors, ...brokenBuilds, ...addedFaults].map((text) => ({ path: tested.path, text }));
}

/** As a project of its own, so that its fix is the same whichever cases are beside it. */
async function fixAlone(
  { files }: ShapedCase,
  fixSources: FixSources,
  { unsafe }: { unsafe: boolean },
): Promise<Pick<CaseJudgement, "fixedFiles" | "isSkipped" | "errors">> {
  try {
    const fixed = await fixSources({ ...SHARED_HEADERS, ...files }, { unsafe, rules: FIXED_RULES });
    return {
      fixedFiles: Object.fromEntries(Object.entries(files).map(([path, text]) => [path, fixed[path] ?? text])),
      isSkipped: false,
      errors: Object.entries(SHARED_HEADERS)
        .filter(([path, text]) => (fixed[path] ?? text) !== text)
        .map(([path]) => `${path} has no fault, and was changed`),
    };
  } catch (error) {
    const isSkipped = await fixSources({ ...SHARED_HEADERS, ...files }, { unsafe, rules: [] }).then(
      () => false,
      (withoutFixes: unknown) => String(withoutFixes).includes("was skipped"),
    );
    return { fixedFiles: files, isSkipped, errors: isSkipped ? [] : [String(error)] };
  }
}

function subsets([first, ...rest]: readonly string[]): string[][] {
  return first === undefined ? [[]] : subsets(rest).flatMap((subset) => [subset, [first, ...subset]]);
}

function merge(parts: readonly Program["files"][]): Record<string, string> {
  return Object.fromEntries(parts.flatMap((files) => Object.entries(files)));
}
