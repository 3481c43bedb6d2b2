import type { Span } from "../base/source";
import type { Node } from "../ir/cfg";

/** Something that happens on a path, worth telling a reader. */
export interface TraceEvent {
  /** `mayLeave`: an unresolved check is taken to throw. */
  readonly kind: "acquires" | "fails" | "throws" | "mayLeave" | "returns" | "ends" | "jumps" | "catches" | "overwrites";
  readonly span: Span;
  /** The function, macro or label concerned; may be empty. */
  readonly name: string;
  /** Absent in a callee's steps. */
  readonly node?: Node;
  /** What happened inside the callee. */
  readonly inner?: readonly TraceEvent[];
}

/** The steps of a path, latest first. Paths share what they have in common. */
export interface Trace {
  readonly step: TraceEvent;
  readonly before: Trace | undefined;
  readonly length: number;
}

export function eventsSince(trace: Trace | undefined, length: number): TraceEvent[] {
  const steps: TraceEvent[] = [];
  for (; trace && trace.length > length; trace = trace.before) steps.unshift(trace.step);
  return steps;
}

/** A callee's steps as plain data, which keeps no graph alive. */
export function detached(steps: readonly TraceEvent[]): TraceEvent[] {
  return steps.map(({ kind, span, name, inner }) => ({ kind, span, name, inner }));
}
