/** Plays a callee's outcomes in the caller's state. */
import { flatMap } from "../collections";
import { type FunctionOutline } from "../syntax/outline-types";
import type { CallSite } from "./api-call";
import { resultOf } from "./call";
import { close, isSavedValue, noteSaved, open, set } from "./changes";
import type { Continuation } from "./context";
import { assume, operate, truthOf } from "./facts";
import { blameCallBefore } from "./last-error";
import { evaluate, fieldsOf, locate, pointeesOf, read, readAll, write } from "./memory";
import {
  acquire,
  giveAway,
  ONLY_IF_IT_FITS,
  readAsText,
  release,
  symbolOf,
  symbolOfResult,
  tearDown,
} from "./resources";
import type { Effect, State } from "./state";
import { detached, type Step } from "./steps";
import type { Gift, Outcome, Summary } from "./summary-types";
import {
  isStatusTerm,
  isInObject,
  address,
  bag,
  fresh,
  isTupleItem,
  pointeeLocation,
  pointersIn,
  rootOf,
  UNKNOWN,
  withTraits,
} from "./terms";
import type { Fresh, Location, Term } from "./terms";
import { settleWrappedStatus } from "./unseen-checks";

/** Turns the callee's terms into the caller's, as things stand before the call. */
class Translation {
  constructor(
    private readonly state: State,
    private readonly site: CallSite,
    private readonly summary: Summary,
    private readonly receiver: Term | undefined,
    /** What the caller takes over. */
    private readonly gifts: readonly Gift[] = [],
  ) {}

  term(term: Term): Term {
    switch (term.kind) {
      case "fresh":
        return this.fresh(term);
      case "initial":
        return this.initial(term.location);
      case "address":
        return bag(this.locations(term.location).map(address));
      case "operation":
        return operate(
          term.operator,
          term.operands.map((operand) => this.term(operand)),
        );
      case "bag":
        return bag(term.members.map((member) => this.term(member)));
      default:
        return term;
    }
  }

  locations(location: Location): Location[] {
    if (location.kind === "global") return [location];
    if (location.kind === "variable") return this.summary.isLambda && this.indexOf(location) < 0 ? [location] : [];
    const object = this.term(location.object);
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

  indexOf(root: Location | Term): number {
    return root.kind === "variable" ? this.summary.parameters.findIndex(({ id }) => id === root.variable.id) : -1;
  }

  private initial(location: Location): Term {
    const at = this.indexOf(location);
    if (location.key === "this" && !this.summary.isLambda) return this.receiver ?? UNKNOWN;
    const implied = location.kind === "variable" ? this.site.call.implied?.get(location.variable.name) : undefined;
    if (implied && !this.summary.parameters[at]?.isReference) return evaluate(this.state, implied);
    if (at < 0) return readAll(this.state, this.locations(location));
    const [value, term = UNKNOWN] = [this.site.call.arguments[at], this.site.terms[at]];
    if (!this.summary.parameters[at]?.isReference) return term;
    if (value?.kind === "read") return bag(locate(this.state, value.place).map(address));
    // A reference to a temporary.
    const temporary = pointeeLocation(fresh(this.site.node.index, `temporary${at}`, "object"));
    this.state.store(temporary, term);
    return address(temporary);
  }

  private fresh(term: Fresh): Term {
    const { node, call } = this.site;
    const tag = `${term.site}.${term.tag}`;
    const setting = term.setting !== undefined && !isOfLongCallee(this.site) ? term.setting : undefined;
    if (setting !== undefined) noteSaved(this.state, setting);
    const failure =
      term.failure &&
      ({
        kind: "fails",
        span: node.span,
        name: call.name,
        node,
        inner: detached([term.failure]),
      } as const);
    // A handle that the caller does not take over belongs to someone else.
    const isPlain = (term.origin === "handle" && !this.isGiven(term)) || setting !== term.setting;
    return fresh(node.index, tag, isPlain ? "value" : term.origin, { failure, setting });
  }

  /** Not by key: the rounds of a loop have different keys in the callee, and share one in the caller. */
  private isGiven({ site, tag }: Fresh): boolean {
    return this.gifts.some(({ handle }) => handle.kind === "fresh" && handle.site === site && handle.tag === tag);
  }
}

/** A long function that notes the current device somewhere does so for its own ends, and not to have it restored. */
function isOfLongCallee({ context, call: { callee } }: CallSite): boolean {
  return callee.kind === "project" && callee.candidates.some((outline) => context.knowledge.extent(outline) === "long");
}

function fittingOutcomes(state: State, { outcomes }: Summary, translation: Translation): Outcome[] {
  return outcomes.filter(({ conditions }) =>
    conditions.every(({ term, truth }) => truthOf(state, translation.term(term)) !== !truth),
  );
}

/** The way in which the callee succeeds for these arguments may be among the paths that were dropped. */
export function lacksWayOn(state: State, site: CallSite, summary: Summary, receiver: Term | undefined): boolean {
  if (!summary.isPartial) return false;
  const fitting = fittingOutcomes(state, summary, new Translation(state, site, summary, receiver));
  return fitting.every(({ exit }) => exit !== "success");
}

export function applySummary(
  state: State,
  site: CallSite,
  summary: Summary,
  receiver: Term | undefined,
): Continuation[] {
  const { context, node, terms } = site;
  if (summary.hasUnknownCheck) context.observer.mayLeave?.(state);
  const rest = summary.isVariadic ? terms.slice(summary.parameters.length - 1) : [];
  rest.forEach((term, at) => readAsText(context, state, term, node, summary.parameters.length - 1 + at));
  // Which parameter of a pack went where is not followed.
  const pack = summary.parameters.at(-1)?.id ?? "";
  const takesFromPack = ({ effects, writes }: Outcome): boolean =>
    effects.some(({ kind, term }) => term.key.includes(pack) && !(kind === "lent" && lendsToBorrowers(site))) ||
    writes.some(({ value }) => value.key.includes(pack));
  if (summary.picksFromRest || (summary.hasPack && rest.length > 1 && summary.outcomes.some(takesFromPack)))
    giveAway(context, state, rest, false, node);
  const translation = new Translation(state, site, summary, receiver);
  let possible = fittingOutcomes(state, summary, translation);
  const acquiring = possible.find(({ gifts }) => gifts.length > 0);
  // A wrapper that may acquire, as when the size is not zero, is taken to, unless the next caller may yet decide.
  const isLeftOpen =
    context.forSummary && acquiring?.conditions.some(({ term }) => isChoiceOfCaller(state, translation.term(term)));
  if (acquiring && !isLeftOpen)
    possible = possible.filter((outcome) => outcome === acquiring || outcome.exit !== "success");
  const success = possible.find(({ exit }) => exit === "success");
  const restores = success?.changes.some(
    ({ kind, value }) => kind.shape === "setting" && isSavedValue(kind, translation.term(value)),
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
function isChoiceOfCaller(state: State, term: Term): boolean {
  const variable = term.kind === "initial" && term.location.kind === "variable" ? term.location.variable : undefined;
  const type = variable?.role === "parameter" ? variable.type : undefined;
  return type !== undefined && (type.indirections > 0 || type.name[0] === "bool") && truthOf(state, term) === undefined;
}

/** A helper such as `time_it(kernel, x)` lends its arguments to the function that it is given, which here is in sight. */
function lendsToBorrowers({ call, context }: CallSite): boolean {
  const onlyBorrows = (outline: FunctionOutline): boolean =>
    outline.specifiers.has("__global__") ||
    context.knowledge
      .summary(outline)
      ?.outcomes.every(({ effects }) => effects.every(({ kind }) => kind === "read")) === true;
  return call.callbacks !== undefined && call.callbacks.length > 0 && call.callbacks.every(onlyBorrows);
}

/** The argument is a lambda that does no more than work with what it is called with. */
function onlyBorrowsArguments({ context, terms }: CallSite, at: number): boolean {
  const term = terms[at];
  const summary = term?.kind === "closure" ? context.lambdaSummary(term.graph) : undefined;
  if (!summary) return false;
  const isArgument = ({ key }: Term): boolean => summary.parameters.some(({ id }) => key.includes(id));
  return summary.outcomes.every(
    ({ effects, writes, result }) =>
      !isArgument(result) &&
      effects.every(({ kind, term }) => kind === "read" || !isArgument(term)) &&
      writes.every(({ value }) => !isArgument(value)),
  );
}

function parameterUnder(translation: Translation, term: Term): number {
  return translation.indexOf(term.kind === "initial" ? rootOf(term.location) : term);
}

function mayAcquireNothing({ outcomes }: Summary): boolean {
  return outcomes.some(({ exit, gifts }) => exit === "success" && gifts.length === 0);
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
  receiver: Term | undefined,
  outcome: Outcome,
  canFail: boolean,
): Continuation | undefined {
  const { context, node, call } = site;
  // What a method acquires for its own object is its class's business.
  const isUnfinished = receiver?.key === "@this" && (context.forSummary || context.graph.role === "constructor");
  const gifts = outcome.gifts.filter(({ isInReceiver }) => !isInReceiver || summary.isLambda || isUnfinished);
  const translation = new Translation(state, site, summary, receiver, gifts);
  const time = state.time;
  for (const { term, truth } of outcome.conditions) if (!assume(state, translation.term(term), truth)) return undefined;
  const isHarmless = ({ term, callback }: Effect): boolean =>
    callback !== undefined && callback !== parameterUnder(translation, term) && onlyBorrowsArguments(site, callback);
  const effects = outcome.effects
    .filter((effect) => !isHarmless(effect))
    .map((effect) => ({
      kind: effect.kind,
      fits: effect.fits,
      at: translation.indexOf(effect.term.kind === "initial" ? effect.term.location : effect.term),
      term: translation.term(effect.term),
    }));
  const writes = outcome.writes.map(({ location, value }) => ({
    locations: translation.locations(location),
    value: translation.term(value),
  }));
  const changes = outcome.changes.map((change) => ({ ...change, value: translation.term(change.value) }));
  let result = translation.term(outcome.result);

  // Together, as each giving searches the whole state.
  const lent: Term[] = [];
  const lend = (): void => giveAway(context, state, lent.splice(0), false, node);
  for (const { kind, term, fits = [], at } of effects) {
    if (kind === "released" || kind === "kept") lend();
    if (kind === "released") release(context, state, term, fits, node, fits[0] === ONLY_IF_IT_FITS);
    else if (kind === "read") readAsText(context, state, term, node, at);
    else if (kind === "kept") giveAway(context, state, [term], true, node);
    else if (!lendsToBorrowers(site) && (call.role !== "destructor" || term.key !== receiver?.key)) lent.push(term);
  }
  lend();
  if (outcome.isTeardown) tearDown(state, node);
  for (const gift of gifts) takeOver(state, site, translation, outcome, gift);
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
    if (!holds) write(state, locations, fresh(node.index, `out${at}`, "value"), node);
  });
  for (const { kind, value, depth } of changes) {
    if (call.role === "destructor") state.changes.delete(kind.id);
    else if (call.role === "constructor") continue;
    else if (kind.shape === "setting") set(state, kind, value, node);
    else (depth > 0 ? open : close)(state, kind, value, node);
  }
  if (outcome.cause.length > 0) {
    const step = (kind: Step["kind"]): Step => ({ kind, span: node.span, name: call.name, node, inner: outcome.cause });
    // A check that is a function only passes on the failure of its argument.
    const passesOn = state.time > time || site.terms.some(isStatusTerm);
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
    const status = fresh(node.index, "status", "status");
    assume(state, status, result.kind === "nonzero");
    result = status;
  }
  return { state, result, throws: outcome.exit === "throw" };
}

/** The caller never names a field that it reads through `enabled()`, but must keep what it learns of it. */
function noteGetter(site: CallSite, result: Term): void {
  if (result.kind === "operation") for (const operand of result.operands) noteGetter(site, operand);
  if (result.kind !== "initial" || result.location.kind === "variable") return;
  site.context.getters.set(result.location.key, site.call.name);
  if (isInObject(result.location)) noteGetter(site, result.location.object);
}

function takeOver(state: State, site: CallSite, translation: Translation, outcome: Outcome, gift: Gift): void {
  const { context, node, call } = site;
  const holds = (term: Term): boolean => pointersIn(term).some(({ key }) => key === gift.handle.key);
  const holders = holds(outcome.result)
    ? []
    : outcome.writes.filter(({ value }) => holds(value)).map(({ location }) => location);
  // Of `(module, kernel)`, the first is the module itself, and the second only keeps it alive.
  const items = outcome.writes.filter(({ location }) => isTupleItem(location) && holders.includes(location));
  const item = (items.find(({ value }) => value.key === gift.handle.key) ?? items[0])?.location;
  const holder = item ?? holders.find(({ kind }) => kind === "pointee") ?? holders[0];
  // It fills an optional output, which this caller does not ask for.
  if (holder?.kind === "pointee" && translation.term(holder.object).key === "0") return;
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
    kind: gift.kind,
    call: gift.call,
    symbol,
    argument,
    through: "wrapper",
    isPlacedByCallee: (field !== undefined && !item) || holder?.kind === "variable",
    inner: gift.steps,
  } as const;
  acquire(context, state, translation.term(gift.handle), acquired, gift.isLent ? [node] : []);
}
