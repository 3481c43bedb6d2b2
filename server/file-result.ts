import type { Span } from "../analysis/base/source";
import type { FileReport, Finding } from "../rules/finding";
import type { Identity } from "./baseline/identity";

export interface ReportedFinding extends Finding {
  readonly identity: Identity;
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

/** A copy that holds nothing of the analysis, so that it can leave its thread. Planning the fixes costs time. */
export function detach(result: FileResult, withFixes: boolean): FileResult {
  if ("problem" in result) return result;
  const plain = ({ path, start, end }: Span): Span => ({ path, start, end });
  const withPlainSpan = <Item extends { span: Span }>(item: Item): Item => ({ ...item, span: plain(item.span) });
  return {
    ...result,
    skipped: result.skipped.map(withPlainSpan),
    unknownChecks: result.unknownChecks.map(withPlainSpan),
    findings: result.findings.map((finding) => {
      const { rule, severity, impact, span, symbol, message, trace, identity } = finding;
      const fixes = (withFixes ? finding.fixes : []).map(({ title, safety, edits }) => ({
        title,
        safety,
        edits: edits.map((edit) => ({ ...plain(edit), text: edit.text })),
      }));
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
      };
    }),
  };
}
