/** A summary is plain data: the ways a function can end, each with its effects on the caller's access paths. */
import type { Binding, Constraint, Effect } from "./state";
import { canMatter, type SymbolicValue } from "./symbolic-values";
import type { TraceEvent } from "./trace";

/** What one checker tells the caller of one value. A checker may add fields, of plain data. */
export interface SummaryEntry {
  readonly checker: string;
  /** The caller now owns the value; it has something to undo; or something of its own was undone. */
  readonly effect: "acquires" | "changes" | "closes";
  /** The id of a model, such as that of a kind of resource or of a setting. */
  readonly kind: string;
  readonly value: SymbolicValue;
  /** The handle whose state it is. */
  readonly subject?: SymbolicValue;
  readonly steps: readonly TraceEvent[];
  /** Only the callee's own object holds it. */
  readonly isInReceiver?: boolean;
  /** As in `Ownership`. */
  readonly isOrdinaryMemory?: boolean;
}

export interface Outcome {
  readonly exit: "success" | "failure" | "throw";
  /** How it came to fail or throw; empty for a result that merely looks like a failure, such as `false`. */
  readonly cause: readonly TraceEvent[];
  /** What must hold of the caller's values. */
  readonly conditions: readonly Constraint[];
  readonly result: SymbolicValue;
  readonly writes: readonly Binding[];
  readonly effects: readonly Effect[];
  readonly entries: readonly SummaryEntry[];
  readonly isTeardown: boolean;
}

export interface Summary {
  /** The id of each parameter's variable, and whether it stands for the caller's variable. */
  readonly parameters: readonly { readonly id: string; readonly isReference: boolean }[];
  readonly isVariadic: boolean;
  /** Its last parameter is a template's pack, not the `...` of a function like `printf`. */
  readonly hasPack: boolean;
  /** It picks the arguments of its `...` one by one, and may release them. */
  readonly picksFromRest: boolean;
  readonly isLambda: boolean;
  /** Some of its paths were dropped, so arguments that fit none of its outcomes do not show that it fails. */
  readonly isPartial: boolean;
  /** It has an unresolved check, and so more outcomes if that throws. */
  readonly hasUnknownCheck: boolean;
  /** None if it never returns. */
  readonly outcomes: readonly Outcome[];
}

export function isAcquisition({ effect }: SummaryEntry): boolean {
  return effect === "acquires";
}

export function acquires({ entries }: Outcome): boolean {
  return entries.some(isAcquisition);
}

function shapeOf({ outcomes }: Summary): string {
  const shapes = outcomes.map(
    (outcome) =>
      `${outcome.exit} ${acquires(outcome)} ${[...new Set(outcome.effects.map(({ kind }) => kind))].sort().join()}`,
  );
  return [...new Set(shapes)].sort().join();
}

/** One summary for overloads that the call could not be told between; undefined unless they behave alike. */
export function commonSummary(summaries: readonly (Summary | undefined)[]): Summary | undefined {
  const [first, ...others] = summaries;
  return first && others.every((other) => other && shapeOf(other) === shapeOf(first)) ? first : undefined;
}

/** It does nothing but return a value. */
export function onlyAnswers({ outcomes }: Summary): boolean {
  return (
    outcomes.length > 0 &&
    outcomes.every(
      ({ exit, cause, writes, effects, entries, isTeardown, result }) =>
        exit !== "throw" &&
        !isTeardown &&
        !canMatter(result) &&
        [cause, writes, effects, entries].every(({ length }) => length === 0),
    )
  );
}
