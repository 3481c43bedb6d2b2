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

export function failsRun({ severity }: Finding): boolean {
  return severity === "error" || severity === "warning";
}

/** The one that `--fix` would apply, else the one that `--unsafe-fixes` would. */
function bestFixOf(finding: Finding): Fix[] {
  const fix = firstFixOf(finding, ({ safety }) => safety === "safe") ?? firstFixOf(finding, () => true);
  return fix ? [fix] : [];
}

/** A copy that holds nothing of the analysis, so that it can leave its thread. Planning the fixes costs time. */
export function detach(result: FileResult, withFixes: WithFixes): FileResult {
  if ("problem" in result) return result;
  const plain = ({ path, start, end }: Span): Span => ({ path, start, end });
  const withPlainSpan = <Item extends { span: Span }>(item: Item): Item => ({ ...item, span: plain(item.span) });
  const failing = result.findings.filter(failsRun).slice(0, MAX_FAILING_PLANNED);
  return {
    ...result,
    skipped: result.skipped.map(withPlainSpan),
    unknownChecks: result.unknownChecks.map(withPlainSpan),
    findings: result.findings.map((finding) => {
      const { rule, severity, impact, span, symbol, message, trace, identity } = finding;
      const isPlanned = withFixes === "failing" ? failing.includes(finding) : withFixes;
      const fixes = (!isPlanned ? [] : withFixes === "failing" ? bestFixOf(finding) : finding.fixes).map(
        ({ title, safety, edits }) => ({
          title,
          safety,
          edits: edits.map((edit) => ({ ...plain(edit), text: edit.text })),
        }),
      );
      return {
        rule,
        severity,
        impact,
        span: plain(span),
        symbol,
        message,
        trace: trace.map(withPlainSpan),
        fixes,
        fixError: finding.fixError,
        identity,
        ...(!isPlanned && { isUnplanned: true }),
      };
    }),
  };
}
