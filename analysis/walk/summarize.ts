import { isHostMemory } from "../catalog/lookup";
import { flatMap } from "../collections";
import type { Graph } from "../flow/graph";
import type { Context, Knowledge, Observer } from "./context";
import { judgeEndings, type Ending } from "./exits";
import { truthOf } from "./facts";
import { canMatter } from "./memory";
import { isCallers, reachableFrom } from "./reach";
import { effectOn, type Cell, type Effect, type Fact, type State } from "./state";
import { detached, stepsSince } from "./steps";
import type { Gift, Outcome, Summary } from "./summary-types";
import {
  withTraits,
  isInObject,
  type Location,
  bag,
  isTupleItem,
  isVolatile,
  membersOf,
  NONZERO,
  pointersIn,
  rootOf,
  UNKNOWN,
  ZERO,
  type Term,
} from "./terms";
import { BudgetExceeded, createContext, walk } from "./walker";

/** More ways to end than this are merged by how they end alone. Each costs every caller a path. */
const MAX_OUTCOMES = 6;
/** More plain values than this are not worth copying into the caller. */
const MAX_PLAIN_WRITES = 24;

export function summarize(
  graph: Graph,
  knowledge: Knowledge,
  watcher: Omit<Observer, "exit"> = {},
): Summary | undefined {
  const exits: Ending[] = [];
  let [isPartial, hasUnknownCheck] = [false, false];
  const context = createContext(
    graph,
    knowledge,
    {
      exit: (state, by) => exits.push({ state, by }),
      thinnedOut: () => (isPartial = true),
      mayLeave: () => (hasUnknownCheck = true),
      ...watcher,
    },
    { forSummary: true },
  );
  try {
    walk(context);
  } catch (error) {
    if (error instanceof BudgetExceeded) return undefined;
    throw error;
  }
  const undone = new Set(flatMap(exits, ({ state }) => state.undone));
  const { role, outline } = graph;
  const cannotThrow =
    role !== "lambda" &&
    (role === "destructor" || outline.specifiers.has("noexcept")) &&
    ![...outline.specifiers].some((specifier) => /^false$|(?<!NO_?)THROW/.test(specifier));
  const neverReturns = role !== "lambda" && outline.specifiers.has("noreturn");
  const outcomes = judgeEndings(graph, exits)
    .filter(({ by }) => (by === "return" ? !neverReturns : !cannotThrow))
    .map(({ state, by, isError }) => {
      // A change that other paths undo is the callee's own fault, and reported there.
      for (const [id, { node }] of state.changes) if (undone.has(node)) state.changes.delete(id);
      return outcomeOf(context, state, by === "throw" ? "throw" : isError ? "failure" : "success");
    });
  const parameters = graph.parameters.map(({ id, isReference }) => ({ id, isReference }));
  return {
    parameters,
    isVariadic: outline.variadic,
    hasPack: outline.variadic && outline.parameters.at(-1)?.name !== "",
    picksFromRest: outline.variadic && outline.mentions.has("va_arg"),
    isLambda: role === "lambda",
    isPartial,
    hasUnknownCheck,
    outcomes: withoutIdleConditions(condense(outcomes)),
  };
}

function isOfCaller(context: Context, term: Term): boolean {
  if (term.kind === "operation") return term.operands.every((operand) => isOfCaller(context, operand));
  return term.kind === "initial"
    ? isCallers(context, term.location)
    : term.kind === "constant" || term.kind === "named";
}

/** It lies behind a pointer field, in some other object, such as a registry that the callee's argument points to. */
function isRemote(location: Location): boolean {
  if (!isInObject(location) || location.object.kind !== "initial") return false;
  const holder = location.object.location;
  const isInTable = holder.kind === "pointee" && holder.weak === true && location.kind === "pointee";
  return (holder.kind === "field" && holder.isPointer === true) || isInTable || isRemote(holder);
}

function outcomeOf(context: Context, state: State, exit: Outcome["exit"]): Outcome {
  const result = state.result ?? UNKNOWN;
  const cells = [...state.cells.values()];
  const visible = cells.filter(({ location }) =>
    location.kind === "variable"
      ? location.variable.graph !== context.graph
      : isCallers(context, location) && !isRemote(location),
  );
  const direct = [result, ...visible.filter(({ location }) => location.kind !== "field").map(({ value }) => value)];
  // Host memory that a callee hangs into a struct is mostly its own bookkeeping, and would swell every caller's states.
  const buried = state
    .held()
    .filter(
      ({ acquired, handle }) =>
        isHostMemory(acquired.kind) && !flatMap(direct, pointersIn).some(({ key }) => key === handle.key),
    )
    .map(({ handle }) => handle);
  const exported = reachableFrom(state, [result, ...visible.map(({ value }) => value)]);
  const hidden = cells.filter(({ location }) => {
    const root = rootOf(location);
    if (root.kind === "fresh") return root.origin === "value" || isRemote(location);
    if (root.kind !== "variable") return true;
    // What a local points to has the local for its root only once its value, which came from elsewhere, is forgotten.
    return isRemote(location) || (location !== root && !isCallers(context, location));
  });
  const closures = [...exported.values()].filter((term) => term.kind === "closure");
  const elsewhere = reachableFrom(state, [...hidden.map(({ value }) => value), ...closures, ...buried]);
  // As in `{ok, handle}`, which tells the caller whether there is anything to release.
  const isFlagOfResult = (location: Location, value: Term): boolean =>
    location.kind === "field" && location.object.key === result.key && truthOf(state, value) !== undefined;
  const inner = cells.filter(({ location, value }) => {
    const root = rootOf(location);
    return (
      root.kind === "fresh" &&
      exported.has(root.key) &&
      !elsewhere.has(root.key) &&
      (canMatter(value) || isTupleItem(location) || isFlagOfResult(location, value))
    );
  });
  const kept = [...elsewhere.values()].filter((term) => term.kind === "initial" && isCallers(context, term.location));
  const outside = reachableFrom(state, [
    result,
    ...visible.filter(({ location }) => !location.key.includes("@this")).map(({ value }) => value),
  ]);
  // The caller must find each gift where the summary's writes and result put it.
  const placed = new Set(
    flatMap([result, ...[...visible, ...inner].map(({ value }) => value)], pointersIn).map(({ key }) => key),
  );
  const owned = cells.filter(({ location }) => location.owning).map(({ value }) => value.key);
  // A call that fails is taken to have acquired nothing; what it leaves behind is its own fault.
  const gifts = state
    .held()
    .filter(
      ({ handle, acquired }) =>
        exit === "success" &&
        acquired.call.via !== "subject" &&
        placed.has(handle.key) &&
        !elsewhere.has(handle.key) &&
        !owned.includes(handle.key),
    )
    .map(({ handle, acquired: { kind, call, node, inner: steps }, lentTo }): Gift => {
      const name = node.instruction.kind === "call" ? node.instruction.name : "";
      return {
        handle,
        kind,
        call,
        steps: [{ kind: "acquires", span: node.span, name, inner: steps }],
        isLent: lentTo.length > 0,
        isInReceiver: !outside.has(handle.key),
      };
    });
  const steps = stepsSince(state.trail, 0);
  const isCertain = exit === "throw" || state.hasFailed || truthOf(state, result) === true;
  return {
    exit,
    cause:
      exit !== "success" && isCertain
        ? detached(
            steps.slice(
              Math.max(
                0,
                steps.findLastIndex(({ kind }) => kind === "fails"),
              ),
            ),
          )
        : [],
    conditions: [...state.facts.values()].filter(({ term }) => isOfCaller(context, term) && term.key.includes("@")),
    result: settled(state, result),
    writes: [
      ...visible.filter(({ value }) => !canMatter(value)).slice(0, MAX_PLAIN_WRITES),
      ...visible.filter(({ value }) => canMatter(value)),
      ...inner,
    ].map(({ location, value }) => ({ location, value: settled(state, value) })),
    effects: [...state.effects.values(), ...kept.map((term) => effectOn(term, "kept"))],
    gifts,
    // What a callee leaves changed when it fails is its own fault, but a bracket that it has closed stays closed.
    changes: state.changes
      .where(({ depth }) => exit === "success" || depth < 0)
      .map(({ kind, value, depth }) => ({ kind, value, depth })),
    isTeardown: state.isTornDown,
  };
}

/** The caller gets no facts about the callee's own values, so what is known of one is put in its place. */
function settled(state: State, term: Term): Term {
  if (term.kind === "closure" || term.kind === "nullString") return UNKNOWN;
  if (term.kind === "constant" || term.kind === "named" || canMatter(term)) return term;
  const truth = truthOf(state, term);
  return truth === undefined ? term : truth ? NONZERO : ZERO;
}

function joinTerms(one: Term, other: Term): Term {
  if (one.key === other.key) return one;
  const isSet = (term: Term): boolean =>
    term.kind === "nonzero" || term.kind === "named" || (term.kind === "constant" && term.value !== 0);
  const matter = flatMap([one, other], membersOf).filter(canMatter);
  return matter.length > 0 ? bag([UNKNOWN, ...matter]) : isSet(one) && isSet(other) ? NONZERO : UNKNOWN;
}

function joinOutcomes(one: Outcome, other: Outcome): Outcome {
  const conditions = one.conditions.filter(({ term, truth }) =>
    other.conditions.some((fact) => fact.term.key === term.key && fact.truth === truth),
  );
  const byKey = new Map<string, Effect>();
  for (const { effects } of [one, other]) for (const effect of effects) byKey.set(effect.key, effect);
  const effects = [...byKey.values()];
  const changes = [...new Map([...other.changes, ...one.changes].map((change) => [change.kind, change])).values()];
  const common = { conditions, effects, changes, isTeardown: one.isTeardown || other.isTeardown };
  // Of two ways to acquire, such as two allocators, one stands for both.
  if (one.gifts.length > 0) return { ...one, ...common };
  const writes = new Map<string, Cell>();
  for (const { location, value } of [...one.writes, ...other.writes]) {
    const values = [one, other].map(
      (outcome) => outcome.writes.find((cell) => cell.location.key === location.key)?.value,
    );
    const isOnBoth = values[0] !== undefined && values[1] !== undefined;
    const joined = joinTerms(values[0] ?? UNKNOWN, values[1] ?? UNKNOWN);
    writes.set(location.key, {
      location: isOnBoth ? location : withTraits(location, location, canMatter(value) || location.weak, location.slot),
      value: joined,
    });
  }
  const cause = one.cause.length > 0 ? one.cause : other.cause;
  return { ...one, ...common, cause, result: joinTerms(one.result, other.result), writes: [...writes.values()] };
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
function flagsOf({ gifts, conditions }: Outcome): string {
  const isFlag = ({ term }: Fact): boolean =>
    term.kind === "initial" && term.location.kind === "variable" && term.location.variable.type?.name[0] === "bool";
  return gifts.length > 0
    ? conditions
        .filter(isFlag)
        .map(({ term, truth }) => `${term.key}${truth}`)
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
  const isNeeded = ({ term, truth }: Fact): boolean =>
    !term.key.includes(".") ||
    term.key.includes("@this.") ||
    all.some((other) => other.term.key === term.key && other.truth !== truth);
  return outcomes.map((outcome) =>
    outcome.exit === "success" ? { ...outcome, conditions: outcome.conditions.filter(isNeeded) } : outcome,
  );
}

function condense(all: readonly Outcome[]): Outcome[] {
  const weight = ({ gifts }: Outcome): number => gifts.length + gifts.filter(({ kind }) => !isHostMemory(kind)).length;
  const byGifts = all.toSorted((one, other) => weight(other) - weight(one));
  const coarse = ({ exit, gifts, cause, changes }: Outcome): string =>
    `${exit} ${gifts.length > 0} ${cause.length > 0} ${exit !== "success" && changes.length > 0}`;
  let outcomes = mergeBy(byGifts, (outcome) => coarse(outcome) + resultClass(outcome) + flagsOf(outcome));
  if (outcomes.length > MAX_OUTCOMES) outcomes = mergeBy(outcomes, coarse);
  // Whether a release happens mostly hangs on things that the caller cannot see, so one that may happen does.
  const successes = outcomes.filter(({ exit }) => exit === "success");
  const effects = flatMap(successes, (outcome) => outcome.effects);
  const releases = effects.filter(({ kind }) => kind === "released");
  const onlyUndoes =
    successes.every(({ gifts }) => gifts.length === 0) &&
    (releases.length > 0 || successes.some(({ changes }) => changes.some(({ depth }) => depth < 0)));
  const isReleaser =
    onlyUndoes && releases.every(({ term }) => !pointersIn(term).some(({ key }) => key.includes("@this")));
  return outcomes
    .filter(({ exit, cause }) => !(isReleaser && exit !== "success" && cause.length > 0))
    .map((outcome) =>
      outcome.exit === "success" || outcome.cause.length === 0
        ? { ...outcome, effects: [...new Set([...outcome.effects, ...effects])] }
        : outcome,
    );
}
