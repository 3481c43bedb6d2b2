/**
 * The form in which a summary is kept: plain data with no pointer into a tree or a graph, which does not depend on
 * where in its function things happen. So it can be copied, and an edit that changes nothing in it is seen to.
 */
import type { Span } from "../base/source";
import type { Outcome, Summary } from "./summary-types";
import {
  conjure,
  fieldLocation,
  mapConjured,
  mapConjuredIn,
  variableLocation,
  withTraits,
  type ConjuredSymbol,
  type Location,
  type SymbolicValue,
} from "./symbolic-values";
import type { TraceEvent } from "./trace";

/** Gives the span that a summary should hold for a place in its own function. */
export type Anchor = (span: Span) => Span;

function byName(location: Location): Location {
  if (location.kind === "variable") {
    const { id, name, role, isReference } = location.variable;
    const named = variableLocation({ id, name, role, isReference, type: undefined });
    return withTraits(named, location, location.weak, location.slot);
  }
  if (location.kind !== "field" || typeof location.owner !== "object") return location;
  const { name, nameSpan } = location.owner;
  return fieldLocation(location.object, location.name, { name, nameSpan });
}

/** Numbers the values that the function makes in the order in which the summary names them. */
export function inNormalForm(summary: Summary, anchor: Anchor): Summary {
  const anchored = ({ kind, span, name, inner }: TraceEvent): TraceEvent => ({
    kind,
    span: anchor(span),
    name,
    inner: inner?.map(anchored),
  });
  const numbers = new Map<string, number>();
  const renumbered = ({ origin, site, tag, isAged, failure, setting }: ConjuredSymbol): ConjuredSymbol => {
    const number = numbers.get(`${site} ${tag}`) ?? numbers.size;
    numbers.set(`${site} ${tag}`, number);
    return conjure(number, "", origin, { failure: failure && anchored(failure), setting }, isAged);
  };
  const normal = (symbolic: SymbolicValue): SymbolicValue => mapConjured(symbolic, renumbered, byName);
  const outcomes = summary.outcomes.map((outcome): Outcome => ({
    exit: outcome.exit,
    cause: outcome.cause.map(anchored),
    conditions: outcome.conditions.map(({ symbolic, truth }) => ({ symbolic: normal(symbolic), truth })),
    result: normal(outcome.result),
    writes: outcome.writes.map(({ location, value }) => ({
      location: mapConjuredIn(location, renumbered, byName),
      value: normal(value),
    })),
    effects: outcome.effects.map((effect) => ({ ...effect, symbolic: normal(effect.symbolic) })),
    entries: outcome.entries.map((entry) => ({
      ...entry,
      value: normal(entry.value),
      subject: entry.subject && normal(entry.subject),
      steps: entry.steps.map(anchored),
    })),
    isTeardown: outcome.isTeardown,
  }));
  return { ...summary, outcomes };
}

/** Edits move a span in place, so one that is merely equal now may not be later. */
const SPANS = new Set(["span", "nameSpan"]);

function areAlike(one: unknown, other: unknown, field: string): boolean {
  if (one === other) return true;
  if (SPANS.has(field) || typeof one !== "object" || typeof other !== "object" || !one || !other) return false;
  const [first, second] = [one as Record<string, unknown>, other as Record<string, unknown>];
  const keys = Object.keys(first);
  return keys.length === Object.keys(second).length && keys.every((key) => areAlike(first[key], second[key], key));
}

/** Whether no caller can tell two summaries in normal form apart. */
export function areSameSummaries(one: Summary | undefined, other: Summary | undefined): boolean {
  return areAlike(one, other, "");
}
