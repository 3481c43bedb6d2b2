/** Plays a callee's outcomes in the caller's state. */
import { flatMap } from "../base/collections";
import type { FunctionOutline } from "../syntax/outline-types";
import { resultOf, type CallSite } from "./call-site";
import { close, isSavedValue, noteSaved, open, set } from "./changes";
import { assume, operate, truthOf } from "./constraints";
import type { Continuation } from "./context";
import { blameCallBefore } from "./last-error";
import { evaluate, fieldsOf, locate, pointeesOf, read, readAll, write } from "./memory";
import { acquire, escape, ONLY_IF_IT_FITS, readAsText, release, symbolOf, symbolOfResult, tearDown } from "./resources";
import type { Effect, State } from "./state";
import type { Outcome, ReturnedResource, Summary } from "./summary-types";
import {
  address,
  conjure,
  isInObject,
  isStatusValue,
  isTupleItem,
  pointeeLocation,
  pointersIn,
  rootOf,
  UNKNOWN,
  valueSet,
  withTraits,
  type ConjuredSymbol,
  type Location,
  type SymbolicValue,
} from "./symbolic-values";
import { detached, type TraceEvent } from "./trace";
import { settleWrappedStatus } from "./unresolved-checks";

/** Turns the callee's values into the caller's, as things stand before the call. */
class Translation {
  constructor(
    private readonly state: State,
    private readonly site: CallSite,
    private readonly summary: Summary,
    private readonly receiver: SymbolicValue | undefined,
    /** What the caller takes over. */
    private readonly returnedResources: readonly ReturnedResource[] = [],
  ) {}

  symbolic(symbolic: SymbolicValue): SymbolicValue {
    switch (symbolic.kind) {
      case "conjured":
        return this.conjure(symbolic);
      case "initial":
        return this.initial(symbolic.location);
      case "address":
        return valueSet(this.locations(symbolic.location).map(address));
      case "operation":
        return operate(
          symbolic.operator,
          symbolic.operands.map((operand) => this.symbolic(operand)),
        );
      case "valueSet":
        return valueSet(symbolic.members.map((member) => this.symbolic(member)));
      default:
        return symbolic;
    }
  }

  locations(location: Location): Location[] {
    if (location.kind === "global") return [location];
    if (location.kind === "variable") return this.summary.isLambda && this.indexOf(location) < 0 ? [location] : [];
    const object = this.symbolic(location.object);
    const found =
      location.kind === "field"
        ? fieldsOf(this.state, object, location.name, location.owner)
        : pointeesOf(object, location.weak ?? false, location.slot);
    const { owning, isPointer, isNumber, isObject } = location;
    return found.map((one) =>
      withTraits(
        one,
        { owning: owning || one.owning, isPointer, isNumber, isObject },
        one.weak || location.weak,
        one.slot,
      ),
    );
  }

  indexOf(root: Location | SymbolicValue): number {
    return root.kind === "variable" ? this.summary.parameters.findIndex(({ id }) => id === root.variable.id) : -1;
  }

  private initial(location: Location): SymbolicValue {
    const at = this.indexOf(location);
    if (location.key === "this" && !this.summary.isLambda) return this.receiver ?? UNKNOWN;
    const implied = location.kind === "variable" ? this.site.call.implied?.get(location.variable.name) : undefined;
    if (implied && !this.summary.parameters[at]?.isReference) return evaluate(this.state, implied);
    if (at < 0) return readAll(this.state, this.locations(location));
    const [value, symbolic = UNKNOWN] = [this.site.call.arguments[at], this.site.symbolicValues[at]];
    if (!this.summary.parameters[at]?.isReference) return symbolic;
    if (value?.kind === "read") return valueSet(locate(this.state, value.place).map(address));
    // A reference to a temporary.
    const temporary = pointeeLocation(conjure(this.site.node.index, `temporary${at}`, "object"));
    this.state.store(temporary, symbolic);
    return address(temporary);
  }

  private conjure(symbolic: ConjuredSymbol): SymbolicValue {
    const { node, call } = this.site;
    const tag = `${symbolic.site}.${symbolic.tag}`;
    const setting = symbolic.setting !== undefined && !isOfLongCallee(this.site) ? symbolic.setting : undefined;
    if (setting !== undefined) noteSaved(this.state, setting);
    const failure =
      symbolic.failure &&
      ({
        kind: "fails",
        span: node.span,
        name: call.name,
        node,
        inner: detached([symbolic.failure]),
      } as const);
    // A handle that the caller does not take over belongs to someone else.
    const isPlain = (symbolic.origin === "handle" && !this.isGiven(symbolic)) || setting !== symbolic.setting;
    return conjure(node.index, tag, isPlain ? "value" : symbolic.origin, { failure, setting });
  }

  /** Not by key: the rounds of a loop have different keys in the callee, and share one in the caller. */
  private isGiven({ site, tag }: ConjuredSymbol): boolean {
    return this.returnedResources.some(
      ({ handle }) => handle.kind === "conjured" && handle.site === site && handle.tag === tag,
    );
  }
}

/** A long function that notes the current device somewhere does so for its own ends, and not to have it restored. */
function isOfLongCallee({ context, call: { callee } }: CallSite): boolean {
  return (
    callee.kind === "project" && callee.candidates.some((outline) => context.summaryProvider.extent(outline) === "long")
  );
}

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
  if (summary.hasUnknownCheck) context.observer.mayLeave?.(state);
  const rest = summary.isVariadic ? symbolicValues.slice(summary.parameters.length - 1) : [];
  rest.forEach((symbolic, at) => readAsText(context, state, symbolic, node, summary.parameters.length - 1 + at));
  // Which parameter of a pack went where is not followed.
  const pack = summary.parameters.at(-1)?.id ?? "";
  const takesFromPack = ({ effects, writes }: Outcome): boolean =>
    effects.some(
      ({ kind, symbolic }) => symbolic.key.includes(pack) && !(kind === "mayEscape" && lendsToBorrowers(site)),
    ) || writes.some(({ value }) => value.key.includes(pack));
  if (summary.picksFromRest || (summary.hasPack && rest.length > 1 && summary.outcomes.some(takesFromPack)))
    escape(context, state, rest, false, node);
  const translation = new Translation(state, site, summary, receiver);
  let possible = fittingOutcomes(state, summary, translation);
  const acquiring = possible.find(({ returnedResources }) => returnedResources.length > 0);
  // A wrapper that may acquire, as when the size is not zero, is taken to, unless the next caller may yet decide.
  const isLeftOpen =
    context.forSummary &&
    acquiring?.conditions.some(({ symbolic }) => isChoiceOfCaller(state, translation.symbolic(symbolic)));
  if (acquiring && !isLeftOpen)
    possible = possible.filter((outcome) => outcome === acquiring || outcome.exit !== "success");
  const success = possible.find(({ exit }) => exit === "success");
  const restores = success?.changes.some(
    ({ kind, value }) => kind.shape === "setting" && isSavedValue(kind, translation.symbolic(value)),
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
  const variable =
    symbolic.kind === "initial" && symbolic.location.kind === "variable" ? symbolic.location.variable : undefined;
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
  const isArgument = ({ key }: SymbolicValue): boolean => summary.parameters.some(({ id }) => key.includes(id));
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
  return outcomes.some(({ exit, returnedResources }) => exit === "success" && returnedResources.length === 0);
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
  const isUnfinished = receiver?.key === "@this" && (context.forSummary || context.cfg.role === "constructor");
  const returnedResources = outcome.returnedResources.filter(
    ({ isInReceiver }) => !isInReceiver || summary.isLambda || isUnfinished,
  );
  const translation = new Translation(state, site, summary, receiver, returnedResources);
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
      at: translation.indexOf(effect.symbolic.kind === "initial" ? effect.symbolic.location : effect.symbolic),
      symbolic: translation.symbolic(effect.symbolic),
    }));
  const writes = outcome.writes.map(({ location, value }) => ({
    locations: translation.locations(location),
    value: translation.symbolic(value),
  }));
  const changes = outcome.changes.map((change) => ({ ...change, value: translation.symbolic(change.value) }));
  let result = translation.symbolic(outcome.result);

  // Together, as each giving searches the whole state.
  const lent: SymbolicValue[] = [];
  const lend = (): void => escape(context, state, lent.splice(0), false, node);
  for (const { kind, symbolic, fits = [], at } of effects) {
    if (kind === "released" || kind === "escaped") lend();
    if (kind === "released") release(context, state, symbolic, fits, node, fits[0] === ONLY_IF_IT_FITS);
    else if (kind === "read") readAsText(context, state, symbolic, node, at);
    else if (kind === "escaped") escape(context, state, [symbolic], true, node);
    else if (!lendsToBorrowers(site) && (call.role !== "destructor" || symbolic.key !== receiver?.key))
      lent.push(symbolic);
  }
  lend();
  if (outcome.isTeardown) tearDown(state, node);
  for (const returnedResource of returnedResources) takeOver(state, site, translation, outcome, returnedResource);
  writes.forEach(({ locations, value }, at) => {
    const holds = locations.some((location) =>
      pointersIn(read(state, location)).some(({ key }) => state.resources.get(key)?.status === "held"),
    );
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
    // Written on some paths only, or to something unknown: a resource that is there stays.
    if (!holds) write(state, locations, conjure(node.index, `out${at}`, "value"), node);
  });
  for (const { kind, value, depth } of changes) {
    if (call.role === "destructor") state.changes.delete(kind.id);
    else if (call.role === "constructor") continue;
    else if (kind.shape === "setting") set(state, kind, value, node);
    else (depth > 0 ? open : close)(state, kind, value, node);
  }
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
    blameCallBefore(state, site, outcome.cause);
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

function takeOver(
  state: State,
  site: CallSite,
  translation: Translation,
  outcome: Outcome,
  returnedResource: ReturnedResource,
): void {
  const { context, node, call } = site;
  const holds = (symbolic: SymbolicValue): boolean =>
    pointersIn(symbolic).some(({ key }) => key === returnedResource.handle.key);
  const holders = holds(outcome.result)
    ? []
    : outcome.writes.filter(({ value }) => holds(value)).map(({ location }) => location);
  // Of `(module, kernel)`, the first is the module itself, and the second only keeps it alive.
  const items = outcome.writes.filter(({ location }) => isTupleItem(location) && holders.includes(location));
  const item = (items.find(({ value }) => value.key === returnedResource.handle.key) ?? items[0])?.location;
  const holder = item ?? holders.find(({ kind }) => kind === "pointee") ?? holders[0];
  // It fills an optional output, which this caller does not ask for.
  if (holder?.kind === "pointee" && translation.symbolic(holder.object).key === "0") return;
  const argument = holder && call.arguments[translation.indexOf(rootOf(holder))];
  // In C++, an item has no name of its own.
  const field = item && !call.unpackedTo ? undefined : /\.(\w+)\**$/.exec(holder?.key ?? "")?.[1];
  const symbol =
    (item && field ? (call.unpackedTo?.get(field) ?? call.unpackedTo?.get("") ?? "") : field) ??
    (holder?.kind === "variable" ? holder.variable.name : argument ? symbolOf(argument) : symbolOfResult(node));
  // A field of the caller's own argument outlives this function, and what becomes of it is no business of this call.
  const root = holder && field !== undefined ? translation.locations(holder).map(rootOf)[0] : undefined;
  if (!context.forSummary && root?.kind === "variable" && root.variable.role === "parameter") return;
  const acquired = {
    id: `${node.index}.${field ?? symbol}`,
    node,
    kind: returnedResource.kind,
    call: returnedResource.call,
    symbol,
    argument,
    through: "wrapper",
    isPlacedByCallee: (field !== undefined && !item) || holder?.kind === "variable",
    inner: returnedResource.steps,
  } as const;
  acquire(
    context,
    state,
    translation.symbolic(returnedResource.handle),
    acquired,
    returnedResource.mayHaveEscaped ? [node] : [],
  );
}
