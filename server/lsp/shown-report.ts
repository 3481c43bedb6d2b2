/** What the editor shows of a check. It holds nothing of the analysis, so it can outlast the text that was checked. */
import type { Span } from "../../analysis/base/source";
import type { Finding } from "../../rules/finding";
import type { CheckedFile, FileResult } from "../file-result";
import { moved, type TextChange } from "./text-change";

export type ShownFinding = Pick<Finding, "rule" | "severity" | "span" | "message" | "trace">;

export interface ShownReport extends Pick<CheckedFile, "analysedFunctions" | "accepted" | "skipped" | "unknownChecks"> {
  readonly findings: readonly ShownFinding[];
  /** Set while findings of an earlier text are shown, and a pause alone will not end that. */
  readonly awaits?: "the rest of the statement" | "a save";
}

export type ShownResult = ShownReport | Exclude<FileResult, CheckedFile>;

export function shownOf({ findings, analysedFunctions, accepted, skipped, unknownChecks }: CheckedFile): ShownReport {
  const copies = findings.map((finding) => withSpans(finding, ({ path, start, end }) => ({ path, start, end })));
  return { findings: copies, analysedFunctions, accepted, skipped, unknownChecks };
}

/** A finding goes with the code that it marks. */
export function afterChange(report: ShownReport, path: string, change: TextChange): ShownReport {
  const isRemoved = ({ span }: ShownFinding): boolean =>
    change.removed !== "" && change.start <= span.start && span.end <= change.end;
  const findings = report.findings
    .filter((finding) => !isRemoved(finding))
    .map((finding) => withSpans(finding, (span) => (span.path === path ? moved(span, change) : span)));
  return { ...report, findings };
}

function withSpans({ rule, severity, span, message, trace }: ShownFinding, place: (span: Span) => Span): ShownFinding {
  const steps = trace.map((step) => ({ message: step.message, span: place(step.span) }));
  return { rule, severity, message, span: place(span), trace: steps };
}
