/** Frees a summary of where in its function things happen, so that an edit which changes nothing in it is seen to. */
import type { Span } from "../base/source";
import type { Outcome, Summary } from "./summary-types";
import { conjure, mapConjured, mapConjuredIn, type ConjuredSymbol, type SymbolicValue } from "./symbolic-values";
import type { TraceEvent } from "./trace";

/** Gives the span that a summary should hold for a place in its own function. */
export type Anchor = (span: Span) => Span;

/** Numbers the values that the function makes in the order in which the summary names them. */
export function inNormalForm(summary: Summary, anchor: Anchor): Summary {
  const anchored = ({ kind, span, name, inner }: TraceEvent): TraceEvent => ({
    kind,
    span: anchor(span),
    name,
    inner: inner?.map(anchored),
  });
  const numbers = new Map<string, number>();
  const renumbered = ({ key, origin, site, tag, failure, setting }: ConjuredSymbol): ConjuredSymbol => {
    const number = numbers.get(`${site} ${tag}`) ?? numbers.size;
    numbers.set(`${site} ${tag}`, number);
    return conjure(number, "", origin, { failure: failure && anchored(failure), setting }, key.startsWith(`#${site}~`));
  };
  const normal = (symbolic: SymbolicValue): SymbolicValue =>
    symbolic.key.includes("#") ? mapConjured(symbolic, renumbered) : symbolic;
  const outcomes = summary.outcomes.map((outcome): Outcome => ({
    exit: outcome.exit,
    cause: outcome.cause.map(anchored),
    conditions: outcome.conditions.map(({ symbolic, truth }) => ({ symbolic, truth })),
    result: normal(outcome.result),
    writes: outcome.writes.map(({ location, value }) => ({
      location: location.key.includes("#") ? mapConjuredIn(location, renumbered) : location,
      value: normal(value),
    })),
    effects: outcome.effects,
    returnedResources: outcome.returnedResources.map((returnedResource) => ({
      ...returnedResource,
      handle: normal(returnedResource.handle),
      steps: returnedResource.steps.map(anchored),
    })),
    changes: outcome.changes.map(({ kind, value, depth }) => ({ kind, value: normal(value), depth })),
    isTeardown: outcome.isTeardown,
  }));
  return { ...summary, outcomes };
}

/** The fields that refer to something outside the summary. A span among them, as only a live one follows edits. */
const REFERENCES = new Set(["span", "owner", "kind", "call", "graph", "lookup"]);
/** No caller reads these of a callee's variable. */
const OF_ITS_FUNCTION = new Set(["graph", "declaration"]);

function areAlike(one: unknown, other: unknown, field: string): boolean {
  if (one === other) return true;
  if (REFERENCES.has(field) || typeof one !== "object" || typeof other !== "object" || !one || !other) return false;
  const [first, second] = [one as Record<string, unknown>, other as Record<string, unknown>];
  const keys = Object.keys(first);
  return (
    keys.length === Object.keys(second).length &&
    keys.every((key) => (field === "variable" && OF_ITS_FUNCTION.has(key)) || areAlike(first[key], second[key], key))
  );
}

/** Whether no caller can tell two summaries in normal form apart. */
export function areSameSummaries(one: Summary | undefined, other: Summary | undefined): boolean {
  return areAlike(one, other, "");
}
