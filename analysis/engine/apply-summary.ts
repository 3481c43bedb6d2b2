/** Plays a callee's outcomes in the caller's state. */
import { flatMap } from "../base/collections";
import type { FunctionOutline } from "../syntax/outline-types";
import { resultOf, type CallSite } from "./call-site";
import type { AppliedOutcome } from "./checker";
import { assume, truthOf } from "./constraints";
import type { Continuation } from "./context";
import { escape, readAsText, release, tearDown } from "./effects";
import { read, write } from "./memory";
import { holdsOwned } from "./reach";
import type { Effect, State } from "./state";
import { acquires, type Outcome, type Summary } from "./summary-types";
import {
  conjure,
  isInObject,
  isSavedSetting,
  isStatusValue,
  isThis,
  mentionsVariable,
  rootOf,
  variableIn,
  withTraits,
  type SymbolicValue,
} from "./symbolic-values";
import type { TraceEvent } from "./trace";
import { Translation } from "./translation";
import { noteUnknownCheck } from "./unknown-check";
import { settleWrappedStatus } from "./unresolved-checks";

function fittingOutcomes(state: State, { outcomes }: Summary, translation: Translation): Outcome[] {
  return outcomes.filter(({ conditions }) =>
    conditions.every(({ symbolic, truth }) => truthOf(state, translation.symbolic(symbolic)) !== !truth),
  );
}

/** The way in which the callee succeeds for these arguments may be among the paths that were dropped. */
export function lacksWayOn(
  state: State,
  site: CallSite,
  summary: Summary,
  receiver: SymbolicValue | undefined,
): boolean {
  if (!summary.isPartial) return false;
  const fitting = fittingOutcomes(state, summary, new Translation(state, site, summary, receiver));
  return fitting.every(({ exit }) => exit !== "success");
}

export function applySummary(
  state: State,
  site: CallSite,
  summary: Summary,
  receiver: SymbolicValue | undefined,
): Continuation[] {
  const { context, node, symbolicValues } = site;
  if (summary.hasUnknownCheck) noteUnknownCheck(context, state);
  const rest = summary.isVariadic ? symbolicValues.slice(summary.parameters.length - 1) : [];
  rest.forEach((symbolic, at) => readAsText(context, state, symbolic, node, summary.parameters.length - 1 + at));
  // Which parameter of a pack went where is not followed.
  const pack = summary.parameters.at(-1)?.id ?? "";
  const takesFromPack = ({ effects, writes }: Outcome): boolean =>
    effects.some(
      ({ kind, symbolic }) => mentionsVariable(symbolic, pack) && !(kind === "mayEscape" && lendsToBorrowers(site)),
    ) || writes.some(({ value }) => mentionsVariable(value, pack));
  if (summary.picksFromRest || (summary.hasPack && rest.length > 1 && summary.outcomes.some(takesFromPack)))
    escape(context, state, rest, false, node);
  const translation = new Translation(state, site, summary, receiver);
  let possible = fittingOutcomes(state, summary, translation);
  const acquiring = possible.find(acquires);
  // A wrapper that may acquire, as when the size is not zero, is taken to, unless the next caller may yet decide.
  const isLeftOpen =
    context.forSummary &&
    acquiring?.conditions.some(({ symbolic }) => isChoiceOfCaller(state, translation.symbolic(symbolic)));
  if (acquiring && !isLeftOpen)
    possible = possible.filter((outcome) => outcome === acquiring || outcome.exit !== "success");
  const success = possible.find(({ exit }) => exit === "success");
  const restores = success?.entries.some(
    ({ effect, kind, value }) => effect === "changes" && isSavedSetting(translation.symbolic(value), kind),
  );
  if (restores || (site.call.role === "destructor" && success && !isTemporary(site)))
    possible = possible.filter(({ exit }) => exit === "success");
  else if (success && !context.liveness.isResultUsed(node))
    possible = possible.filter(({ exit, effects }) => exit !== "failure" || (effects.length > 0 && !acquiring));
  const canFail = summary.outcomes.some(({ exit, cause }) => exit === "failure" && cause.length > 0);
  return flatMap(possible, (outcome, at) => {
    const own = at === possible.length - 1 ? state : state.clone();
    return play(own, site, summary, receiver, outcome, canFail) ?? [];
  });
}

/** A flag or an optional pointer among the parameters, which is often given as a constant. */
function isChoiceOfCaller(state: State, symbolic: SymbolicValue): boolean {
  const variable = variableIn(symbolic);
  const type = variable?.role === "parameter" ? variable.type : undefined;
  return (
    type !== undefined && (type.indirections > 0 || type.name[0] === "bool") && truthOf(state, symbolic) === undefined
  );
}

/** A helper such as `time_it(kernel, x)` lends its arguments to the function that it is given, which here is resolved. */
function lendsToBorrowers({ call, context }: CallSite): boolean {
  const onlyBorrows = (outline: FunctionOutline): boolean =>
    outline.specifiers.has("__global__") ||
    context.summaryProvider
      .summary(outline)
      ?.outcomes.every(({ effects }) => effects.every(({ kind }) => kind === "read")) === true;
  return call.callbacks !== undefined && call.callbacks.length > 0 && call.callbacks.every(onlyBorrows);
}

/** The argument is a lambda that does no more than work with what it is called with. */
function onlyBorrowsArguments({ context, symbolicValues }: CallSite, at: number): boolean {
  const symbolic = symbolicValues[at];
  const summary = symbolic?.kind === "closure" ? context.lambdaSummary(symbolic.cfg) : undefined;
  if (!summary) return false;
  const isArgument = (value: SymbolicValue): boolean =>
    summary.parameters.some(({ id }) => mentionsVariable(value, id));
  return summary.outcomes.every(
    ({ effects, writes, result }) =>
      !isArgument(result) &&
      effects.every(({ kind, symbolic }) => kind === "read" || !isArgument(symbolic)) &&
      writes.every(({ value }) => !isArgument(value)),
  );
}

function parameterUnder(translation: Translation, symbolic: SymbolicValue): number {
  return translation.indexOf(symbolic.kind === "initial" ? rootOf(symbolic.location) : symbolic);
}

function mayAcquireNothing({ outcomes }: Summary): boolean {
  return outcomes.some((outcome) => outcome.exit === "success" && !acquires(outcome));
}

function isTemporary({ call: { receiver } }: CallSite): boolean {
  return (
    receiver?.kind === "read" && receiver.place.kind === "variable" && receiver.place.variable.role === "temporary"
  );
}

function play(
  state: State,
  site: CallSite,
  summary: Summary,
  receiver: SymbolicValue | undefined,
  outcome: Outcome,
  canFail: boolean,
): Continuation | undefined {
  const { context, node, call } = site;
  // What a method acquires for its own object is its class's business.
  const isUnfinished = isThis(receiver) && (context.forSummary || context.cfg.role === "constructor");
  const taken = outcome.entries.filter(({ isInReceiver }) => !isInReceiver || summary.isLambda || isUnfinished);
  const translation = new Translation(state, site, summary, receiver, taken);
  const time = state.time;
  for (const { symbolic, truth } of outcome.conditions)
    if (!assume(state, translation.symbolic(symbolic), truth)) return undefined;
  const isHarmless = ({ symbolic, callback }: Effect): boolean =>
    callback !== undefined &&
    callback !== parameterUnder(translation, symbolic) &&
    onlyBorrowsArguments(site, callback);
  const effects = outcome.effects
    .filter((effect) => !isHarmless(effect))
    .map((effect) => ({
      kind: effect.kind,
      fits: effect.fits,
      onlyIfItFits: effect.onlyIfItFits,
      at: translation.indexOf(effect.symbolic.kind === "initial" ? effect.symbolic.location : effect.symbolic),
      symbolic: translation.symbolic(effect.symbolic),
    }));
  const writes = outcome.writes.map(({ location, value }) => ({
    locations: translation.locations(location),
    value: translation.symbolic(value),
  }));
  const entries = taken.map((entry) => ({
    entry,
    value: translation.symbolic(entry.value),
    subject: entry.subject && translation.symbolic(entry.subject),
  }));
  let result = translation.symbolic(outcome.result);

  // Together, as each escape searches the whole state.
  const mayEscape: SymbolicValue[] = [];
  const letEscape = (): void => escape(context, state, mayEscape.splice(0), false, node);
  for (const { kind, symbolic, fits = [], onlyIfItFits = false, at } of effects) {
    if (kind === "released" || kind === "escaped") letEscape();
    if (kind === "released") release(context, state, symbolic, { fits, onlyIfItFits, node });
    else if (kind === "read") readAsText(context, state, symbolic, node, at);
    else if (kind === "escaped") escape(context, state, [symbolic], true, node);
    else if (!lendsToBorrowers(site) && (call.role !== "destructor" || symbolic.key !== receiver?.key))
      mayEscape.push(symbolic);
  }
  letEscape();
  if (outcome.isTeardown) tearDown(state, node);
  const outputs = [result, ...writes.map(({ value }) => value)];
  for (const checker of context.listeners.apply) {
    const applied: AppliedOutcome = {
      outcome,
      entries: entries.filter(({ entry }) => entry.checker === checker.name),
      outputs,
      translation,
    };
    checker.apply(state, site, applied);
  }
  writes.forEach(({ locations, value }, at) => {
    const holds = locations.some((location) => holdsOwned(state, read(state, location)));
    // A callee mostly fills a field only if it is empty, a condition that its summary may have lost. So may one that
    // does not always acquire fill the place that a pointer leads to.
    if (holds && (locations[0]?.kind === "field" || (locations[0]?.kind === "pointee" && mayAcquireNothing(summary))))
      return write(
        state,
        locations.map((location) => withTraits(location, location, true, location.slot)),
        value,
        node,
      );
    if (value.kind !== "unknown") return write(state, locations, value, node);
    // Written on some paths only, or to something unknown: an owned value that is there stays.
    if (!holds) write(state, locations, conjure(node.index, `out${at}`, "value"), node);
  });
  if (outcome.cause.length > 0) {
    const step = (kind: TraceEvent["kind"]): TraceEvent => ({
      kind,
      span: node.span,
      name: call.name,
      node,
      inner: outcome.cause,
    });
    // A check that is a function only passes on the failure of its argument.
    const passesOn = state.time > time || site.symbolicValues.some(isStatusValue);
    if (outcome.exit === "throw") state.fail(step("throws"));
    else if (!passesOn) state.fail(step("fails"));
  }
  noteGetter(site, result);
  settleWrappedStatus(state, node, result, outcome);
  if (result.kind === "unknown") result = resultOf(site, receiver);
  else if (
    canFail &&
    (result.key === "0" || result.kind === "nonzero") &&
    (result.key === "0") === (outcome.exit === "success")
  ) {
    const status = conjure(node.index, "status", "status");
    assume(state, status, result.kind === "nonzero");
    result = status;
  }
  return { state, result, throws: outcome.exit === "throw" };
}

/** The caller never names a field that it reads through `enabled()`, but must keep what it learns of it. */
function noteGetter(site: CallSite, result: SymbolicValue): void {
  if (result.kind === "operation") for (const operand of result.operands) noteGetter(site, operand);
  if (result.kind !== "initial" || result.location.kind === "variable") return;
  site.context.getters.set(result.location.key, site.call.name);
  if (isInObject(result.location)) noteGetter(site, result.location.object);
}
