import type { Node } from "../flow/graph";
import type { Span } from "../source";

/** Something that happens on a path, worth telling a reader. */
export interface Step {
  /** `mayLeave`: a check out of sight is taken to throw. */
  readonly kind: "acquires" | "fails" | "throws" | "mayLeave" | "returns" | "ends" | "jumps" | "catches" | "overwrites";
  readonly span: Span;
  /** The function, macro or label concerned; may be empty. */
  readonly name: string;
  /** Absent in a callee's steps. */
  readonly node?: Node;
  /** What happened inside the callee. */
  readonly inner?: readonly Step[];
}

/** The steps of a path, latest first. Paths share what they have in common. */
export interface Trail {
  readonly step: Step;
  readonly before: Trail | undefined;
  readonly length: number;
}

export function stepsSince(trail: Trail | undefined, length: number): Step[] {
  const steps: Step[] = [];
  for (; trail && trail.length > length; trail = trail.before) steps.unshift(trail.step);
  return steps;
}

/** A callee's steps as plain data, which keeps no graph alive. */
export function detached(steps: readonly Step[]): Step[] {
  return steps.map(({ kind, span, name, inner }) => ({ kind, span, name, inner }));
}
