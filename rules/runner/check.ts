/** The one entry to the engine, for the editor and the command line alike. */
import { perProject, type FileContext, type Project } from "../../analysis/api/database";
import { TOP_LEVEL } from "../../analysis/api/ir";
import type { FunctionOutline } from "../../analysis/api/syntax";
import { readSuppressions } from "../common/suppressions";
import { calleeOf } from "../common/traces";
import { reportSkipped } from "../coverage/skipped-function/rule";
import { applySuppressions, unusedSuppression } from "../coverage/unused-suppression/rule";
import type { FileReport } from "../finding";
import { RULES } from "../registry";
import type { Rule } from "../rule";
import { checkFunction, checkParts, wholeFile } from "./check-part";
import type { PartReport } from "./part-report";
import { withVerifiedFixes } from "./verified-finding";

const reports = perProject((project, rules: readonly Rule[]) =>
  project.dependencies.table((path: string) => checkFileOnce(project, path, rules)),
);

/** Gives the same object until something that the report was read from changes, or another list of rules is given. */
export function checkFile(project: Project, path: string, rules = RULES): FileReport {
  return reports(project, rules).get(path);
}

/** For a scan, which asks about no file twice, and so should hold no report. */
export function checkFileOnce(project: Project, path: string, wanted = RULES): FileReport {
  const file = { project, path, text: project.files.text.get(path) ?? "" };
  const rules = rulesToRun(file, wanted);
  return reportOf(file, checkParts(file, rules), rules);
}

/**
 * Checks a file's functions one by one, those nearest to an offset first, as `checkFile` would have to. After each one
 * with a finding, it gives the report so far.
 */
export function* checkOutwardsFrom(
  project: Project,
  path: string,
  wanted: readonly Rule[],
  offset: number,
): Generator<FileReport> {
  const file = { project, path, text: project.files.text.get(path) ?? "" };
  const rules = rulesToRun(file, wanted);
  const distance = ({ span }: FunctionOutline): number => Math.max(span.start - offset, offset - span.end, 0);
  const functions = wholeFile(file, TOP_LEVEL).attempt(() => project.frontEnd(path).functions(path)) ?? [];
  const parts: PartReport[] = [];
  for (const outline of functions.toSorted((one, other) => distance(one) - distance(other))) {
    const part = checkFunction(project, outline, rules);
    if (part.findings.length === 0) continue;
    parts.push(part);
    yield reportOf(file, parts, []);
  }
}

/** Only a rule that has run can tell that a comment silences nothing. */
function rulesToRun({ project, path, text }: FileContext, wanted: readonly Rule[]): readonly Rule[] {
  const judgesComments = wanted !== RULES && wanted.includes(unusedSuppression);
  return judgesComments && readSuppressions(project.frontEnd(path).language, text).length > 0 ? RULES : wanted;
}

/** `finished`: the rules that have seen the whole file. */
function reportOf(
  { project, path, text }: FileContext,
  parts: readonly PartReport[],
  finished: readonly Rule[],
): FileReport {
  const skipped = parts.flatMap((part) => (part.skipped ? { ...part.skipped, span: { ...part.skipped.span } } : []));
  // A loop's test, and a macro's argument, can put one call into the graph twice.
  const findings = firstOfEach(
    [...parts.flatMap((part) => part.findings), ...skipped.map(reportSkipped)].sort(
      (one, other) => one.span.start - other.span.start,
    ),
    ({ span, symbol, rule, cause }) => `${cause ?? span.start} ${symbol} ${rule}`,
  );
  const unknownChecks = firstOfEach(
    parts.flatMap((part) => part.unknownChecks),
    calleeOf,
  );
  return {
    findings: applySuppressions(
      {
        path,
        text,
        language: project.frontEnd(path).language,
        ran: new Map(RULES.map((rule) => [rule.id, skipped.length === 0 && finished.includes(rule)])),
      },
      findings.map((finding) => withVerifiedFixes(project, text, finding)),
    ),
    analysedFunctions: parts.filter((part) => part.isAnalysed && !part.skipped).length,
    skipped,
    unknownChecks: unknownChecks.map((node) => ({ name: calleeOf(node), span: { ...node.span } })),
  };
}

function firstOfEach<Item>(items: readonly Item[], keyOf: (item: Item) => string): Item[] {
  const seen = new Set<string>();
  return items.filter((item) => seen.size < seen.add(keyOf(item)).size);
}
