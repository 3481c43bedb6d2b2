/** The order of text output, in which one cause is one entry. */
import { groupBy } from "../../analysis/base/collections";
import type { Severity, TraceStep } from "../../rules/finding";
import type { ReportedFinding } from "../file-result";

export const WORST_FIRST: readonly Severity[] = ["error", "warning", "info", "hint"];

function rankOf({ severity, impact }: ReportedFinding): number {
  return 2 * WORST_FIRST.indexOf(severity) + Number(impact === "low");
}

function placeOf({ span, message }: TraceStep): string {
  return `${span.path}:${span.start} ${message}`;
}

/** The findings of one rule in one function whose paths end in the same step. */
function causeOf(finding: ReportedFinding, index: number): string {
  const last = finding.trace.at(-1);
  if (!last || last.span.start === finding.span.start) return `${index}`;
  return [finding.span.path, finding.identity.scope, finding.rule, rankOf(finding), placeOf(last)].join("\n");
}

/** Errors first, then what has a high impact. Equals stay in the order of their files and lines. */
export function worstFirst(findings: readonly ReportedFinding[]): ReportedFinding[] {
  return findings.toSorted((one, other) => rankOf(one) - rankOf(other));
}

export function groupFindings(findings: readonly ReportedFinding[]): ReportedFinding[][] {
  const ranked = worstFirst(findings);
  const causes = new Map(ranked.map((finding, index) => [finding, causeOf(finding, index)]));
  return [...groupBy(ranked, (finding) => causes.get(finding)).values()];
}

/** Where each of them starts, and then once the steps that they share. */
export function sharedTrace(group: readonly ReportedFinding[]): TraceStep[] {
  const traces = group.map(({ trace }) => trace.map(placeOf));
  const isShared = (step: TraceStep): boolean => traces.every((trace) => trace.includes(placeOf(step)));
  const own = group.flatMap(({ trace }) => trace.filter((step) => !isShared(step)));
  const distinct = new Map(own.map((step) => [placeOf(step), step]));
  return [...distinct.values(), ...(group[0]?.trace.filter(isShared) ?? [])];
}
