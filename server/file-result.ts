import type { Span } from "../analysis/base/source";
import type { Fix } from "../fixes/fix";
import { firstFixOf, type FileReport, type Finding } from "../rules/finding";
import type { Identity } from "./baseline/identity";

export interface ReportedFinding extends Finding {
  readonly identity: Identity;
  /** Set if `fixes` is empty only because none was sought. */
  readonly isUnplanned?: true;
}

/** A file's report under its project's policy. `findings` are the new ones. */
export interface CheckedFile extends FileReport {
  readonly findings: readonly ReportedFinding[];
  /** The findings that the baseline accepts. */
  readonly accepted: readonly Identity[];
  /** The baseline's entries for which there is no finding: true if there surely is none, false if none was sought. */
  readonly unmatched: readonly { readonly entry: Identity; readonly isStale: boolean }[];
}

export type FileResult = CheckedFile | { readonly problem: string };
/** By path. */
export type FileResults = ReadonlyMap<string, FileResult>;

/** Whose fixes a scan plans: every finding's, none, or the best one for each of a file's first findings that fail a run. */
export type WithFixes = boolean | "failing";

/** Lower, and a file's later findings lack their mark. Higher, and one generated file can double the time of a scan. */
const MAX_FAILING_PLANNED = 10;

export function findingsOf(results: FileResults): ReportedFinding[] {
  return [...results.values()].flatMap((result) => ("findings" in result ? result.findings : []));
}

export function failsRun({ severity }: Finding): boolean {
  return severity === "error" || severity === "warning";
}

/** The one that `--fix` would apply, else the one that `--unsafe-fixes` would. */
function bestFixOf(finding: Finding): Fix[] {
  const fix = firstFixOf(finding, false) ?? firstFixOf(finding, true);
  return fix ? [fix] : [];
}

function plain({ path, start, end }: Span): Span {
  return { path, start, end };
}

function withPlainSpan<Item extends { span: Span }>(item: Item): Item {
  return { ...item, span: plain(item.span) };
}

/** Without `fixes`, none was sought. */
export function detachFinding(finding: ReportedFinding, fixes: readonly Fix[] | undefined): ReportedFinding {
  const { rule, severity, impact, span, symbol, message, trace, identity } = finding;
  return {
    ...{ rule, severity, impact, span: plain(span), symbol, message, trace: trace.map(withPlainSpan), identity },
    fixes: (fixes ?? []).map(({ title, safety, edits }) => ({
      title,
      safety,
      edits: edits.map((edit) => ({ ...plain(edit), text: edit.text })),
    })),
    ...(fixes ? { fixError: finding.fixError } : { isUnplanned: true }),
  };
}

/** A copy that holds nothing of the analysis, so that it can leave its thread. Planning the fixes costs time. */
export function detach(result: CheckedFile, withFixes: WithFixes): CheckedFile {
  const failing = result.findings.filter(failsRun).slice(0, MAX_FAILING_PLANNED);
  const fixesOf = (finding: ReportedFinding): readonly Fix[] | undefined => {
    if (withFixes === "failing") return failing.includes(finding) ? bestFixOf(finding) : undefined;
    return withFixes ? finding.fixes : undefined;
  };
  return {
    ...result,
    skipped: result.skipped.map(withPlainSpan),
    unknownChecks: result.unknownChecks.map(withPlainSpan),
    findings: result.findings.map((finding) => detachFinding(finding, fixesOf(finding))),
  };
}
