/** Merges the ways in which a function can end into a few. Each costs every caller a path. */
import { flatMap } from "../base/collections";
import type { Binding, Constraint, Effect } from "./state";
import { acquires, isAcquisition, type Outcome } from "./summary-types";
import {
  canMatter,
  isLocated,
  isVolatile,
  membersOf,
  mentions,
  mentionsThis,
  NONZERO,
  pointersIn,
  UNKNOWN,
  valueSet,
  variableIn,
  withTraits,
  type SymbolicValue,
} from "./symbolic-values";

/** More ways to end than this are merged by how they end alone. */
const MAX_OUTCOMES = 6;

function joinValues(one: SymbolicValue, other: SymbolicValue): SymbolicValue {
  if (one.key === other.key) return one;
  const isSet = (symbolic: SymbolicValue): boolean =>
    symbolic.kind === "nonzero" || symbolic.kind === "named" || (symbolic.kind === "constant" && symbolic.value !== 0);
  const matter = flatMap([one, other], membersOf).filter(canMatter);
  return matter.length > 0 ? valueSet([UNKNOWN, ...matter]) : isSet(one) && isSet(other) ? NONZERO : UNKNOWN;
}

function joinOutcomes(one: Outcome, other: Outcome): Outcome {
  const conditions = one.conditions.filter(({ symbolic, truth }) =>
    other.conditions.some((constraint) => constraint.symbolic.key === symbolic.key && constraint.truth === truth),
  );
  const byKey = new Map<string, Effect>();
  for (const { effects } of [one, other]) for (const effect of effects) byKey.set(effect.key, effect);
  const effects = [...byKey.values()];
  const changes = [...other.entries, ...one.entries].filter((entry) => !isAcquisition(entry));
  const distinct = new Map(changes.map((entry) => [`${entry.checker} ${entry.kind} ${entry.subject?.key}`, entry]));
  const entries = [...one.entries.filter(isAcquisition), ...distinct.values()];
  const common = { conditions, effects, entries, isTeardown: one.isTeardown || other.isTeardown };
  // Of two ways to acquire, such as two allocators, one stands for both.
  if (acquires(one)) return { ...one, ...common };
  const writes = new Map<string, Binding>();
  for (const { location, value } of [...one.writes, ...other.writes]) {
    const values = [one, other].map(
      (outcome) => outcome.writes.find((binding) => binding.location.key === location.key)?.value,
    );
    const isOnBoth = values[0] !== undefined && values[1] !== undefined;
    const joined = joinValues(values[0] ?? UNKNOWN, values[1] ?? UNKNOWN);
    writes.set(location.key, {
      location: isOnBoth ? location : withTraits(location, location, canMatter(value) || location.weak, location.slot),
      value: joined,
    });
  }
  const cause = one.cause.length > 0 ? one.cause : other.cause;
  return { ...one, ...common, cause, result: joinValues(one.result, other.result), writes: [...writes.values()] };
}

function mergeBy(outcomes: readonly Outcome[], keyOf: (outcome: Outcome) => string): Outcome[] {
  const groups = new Map<string, Outcome>();
  for (const outcome of outcomes) {
    const earlier = groups.get(keyOf(outcome));
    groups.set(keyOf(outcome), earlier ? joinOutcomes(earlier, outcome) : outcome);
  }
  return [...groups.values()];
}

/** The flags that choose between two ways to acquire, which a caller often gives as constants. */
function flagsOf(outcome: Outcome): string {
  const isFlag = ({ symbolic }: Constraint): boolean => variableIn(symbolic)?.type?.name[0] === "bool";
  return acquires(outcome)
    ? outcome.conditions
        .filter(isFlag)
        .map(({ symbolic, truth }) => `${symbolic.key}${truth}`)
        .sort()
        .join()
    : "";
}

function resultClass({ result, exit }: Outcome): string {
  if (exit !== "success") return "";
  return result.kind === "constant" || result.kind === "named" ? result.key : isVolatile(result) ? result.kind : "";
}

/**
 * Not every path is followed, so what the followed ones have in common need not be required. A condition on a field of
 * an argument is kept only where another outcome has its opposite; else a caller could be left with no way on.
 */
function withoutIdleConditions(outcomes: readonly Outcome[]): Outcome[] {
  const all = flatMap(outcomes, ({ conditions }) => conditions);
  const isNeeded = ({ symbolic, truth }: Constraint): boolean =>
    !mentions(symbolic, (part) => isLocated(part) && part.location.kind === "field") ||
    mentionsThis(symbolic) ||
    all.some((other) => other.symbolic.key === symbolic.key && other.truth !== truth);
  return outcomes.map((outcome) =>
    outcome.exit === "success" ? { ...outcome, conditions: outcome.conditions.filter(isNeeded) } : outcome,
  );
}

export function condense(all: readonly Outcome[]): Outcome[] {
  const weight = ({ entries }: Outcome): number =>
    entries.filter(isAcquisition).reduce((sum, { isOrdinaryMemory }) => sum + (isOrdinaryMemory ? 1 : 2), 0);
  const byWeight = all.toSorted((one, other) => weight(other) - weight(one));
  const coarse = (outcome: Outcome): string => {
    const { exit, cause, entries } = outcome;
    return `${exit} ${acquires(outcome)} ${cause.length > 0} ${exit !== "success" && entries.length > 0}`;
  };
  let outcomes = mergeBy(byWeight, (outcome) => coarse(outcome) + resultClass(outcome) + flagsOf(outcome));
  if (outcomes.length > MAX_OUTCOMES) outcomes = mergeBy(outcomes, coarse);
  // Whether a release happens mostly hangs on things that the caller cannot see, so one that may happen does.
  const successes = outcomes.filter(({ exit }) => exit === "success");
  const effects = flatMap(successes, (outcome) => outcome.effects);
  const releases = effects.filter(({ kind }) => kind === "released");
  const onlyUndoes =
    !successes.some(acquires) &&
    (releases.length > 0 || successes.some(({ entries }) => entries.some(({ effect }) => effect === "closes")));
  const isReleaser = onlyUndoes && releases.every(({ symbolic }) => !pointersIn(symbolic).some(mentionsThis));
  const kept = outcomes
    .filter(({ exit, cause }) => !(isReleaser && exit !== "success" && cause.length > 0))
    .map((outcome) =>
      outcome.exit === "success" || outcome.cause.length === 0
        ? { ...outcome, effects: [...new Set([...outcome.effects, ...effects])] }
        : outcome,
    );
  return withoutIdleConditions(kept);
}
