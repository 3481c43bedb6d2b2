import { flatMap } from "../base/collections";
import type { Cfg } from "../ir/cfg";
import { Liveness } from "../ir/liveness";
import { isHostMemory } from "../models/lookup";
import { truthOf } from "./constraints";
import type { Context, Observer, SummaryProvider } from "./context";
import { BudgetExceeded, execute } from "./executor";
import { judgeEndings, type Ending } from "./exits";
import { isCallers, reachableFrom } from "./reach";
import { effectOn, State, type Binding, type Constraint, type Effect } from "./state";
import type { Outcome, ReturnedResource, Summary } from "./summary-types";
import {
  canMatter,
  isInObject,
  isTupleItem,
  isVolatile,
  membersOf,
  NONZERO,
  pointersIn,
  rootOf,
  UNKNOWN,
  valueSet,
  withTraits,
  ZERO,
  type Location,
  type SymbolicValue,
} from "./symbolic-values";
import { detached, eventsSince } from "./trace";

/** More ways to end than this are merged by how they end alone. Each costs every caller a path. */
const MAX_OUTCOMES = 6;
/** More plain values than this are not worth copying into the caller. */
const MAX_PLAIN_WRITES = 24;

export function summarize(
  cfg: Cfg,
  summaryProvider: SummaryProvider,
  watcher: Omit<Observer, "exit"> = {},
): Summary | undefined {
  const exits: Ending[] = [];
  let [isPartial, hasUnknownCheck] = [false, false];
  const context = createContext(
    cfg,
    summaryProvider,
    {
      exit: (state, by) => exits.push({ state, by }),
      disjunctsDropped: () => (isPartial = true),
      mayLeave: () => (hasUnknownCheck = true),
      ...watcher,
    },
    { forSummary: true },
  );
  try {
    execute(context);
  } catch (error) {
    if (error instanceof BudgetExceeded) return undefined;
    throw error;
  }
  const undone = new Set(flatMap(exits, ({ state }) => state.undone));
  const { role, outline } = cfg;
  const cannotThrow =
    role !== "lambda" &&
    (role === "destructor" || outline.specifiers.has("noexcept")) &&
    ![...outline.specifiers].some((specifier) => /^false$|(?<!NO_?)THROW/.test(specifier));
  const neverReturns = role !== "lambda" && outline.specifiers.has("noreturn");
  const outcomes = judgeEndings(cfg, exits)
    .filter(({ by }) => (by === "return" ? !neverReturns : !cannotThrow))
    .map(({ state, by, isError }) => {
      // A change that other paths undo is the callee's own fault, and reported there.
      for (const [id, { node }] of state.changes) if (undone.has(node)) state.changes.delete(id);
      return outcomeOf(context, state, by === "throw" ? "throw" : isError ? "failure" : "success");
    });
  const parameters = cfg.parameters.map(({ id, isReference }) => ({ id, isReference }));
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

function isOfCaller(context: Context, symbolic: SymbolicValue): boolean {
  if (symbolic.kind === "operation") return symbolic.operands.every((operand) => isOfCaller(context, operand));
  return symbolic.kind === "initial"
    ? isCallers(context, symbolic.location)
    : symbolic.kind === "constant" || symbolic.kind === "named";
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
  const bindings = [...state.bindings.values()];
  const visible = bindings.filter(({ location }) =>
    location.kind === "variable"
      ? location.variable.cfg !== context.cfg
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
  const hidden = bindings.filter(({ location }) => {
    const root = rootOf(location);
    if (root.kind === "conjured") return root.origin === "value" || isRemote(location);
    if (root.kind !== "variable") return true;
    // What a local points to has the local for its root only once its value, which came from elsewhere, is forgotten.
    return isRemote(location) || (location !== root && !isCallers(context, location));
  });
  const closures = [...exported.values()].filter((symbolic) => symbolic.kind === "closure");
  const elsewhere = reachableFrom(state, [...hidden.map(({ value }) => value), ...closures, ...buried]);
  // As in `{ok, handle}`, which tells the caller whether there is anything to release.
  const isFlagOfResult = (location: Location, value: SymbolicValue): boolean =>
    location.kind === "field" && location.object.key === result.key && truthOf(state, value) !== undefined;
  const inner = bindings.filter(({ location, value }) => {
    const root = rootOf(location);
    return (
      root.kind === "conjured" &&
      exported.has(root.key) &&
      !elsewhere.has(root.key) &&
      (canMatter(value) || isTupleItem(location) || isFlagOfResult(location, value))
    );
  });
  const kept = [...elsewhere.values()].filter(
    (symbolic) => symbolic.kind === "initial" && isCallers(context, symbolic.location),
  );
  const outside = reachableFrom(state, [
    result,
    ...visible.filter(({ location }) => !location.key.includes("@this")).map(({ value }) => value),
  ]);
  // The caller must find each returned resource where the summary's writes and result put it.
  const placed = new Set(
    flatMap([result, ...[...visible, ...inner].map(({ value }) => value)], pointersIn).map(({ key }) => key),
  );
  const owned = bindings.filter(({ location }) => location.owning).map(({ value }) => value.key);
  // A call that fails is taken to have acquired nothing; what it leaves behind is its own fault.
  const returnedResources = state
    .held()
    .filter(
      ({ handle, acquired }) =>
        exit === "success" &&
        acquired.call.via !== "subject" &&
        placed.has(handle.key) &&
        !elsewhere.has(handle.key) &&
        !owned.includes(handle.key),
    )
    .map(({ handle, acquired: { kind, call, node, inner: steps }, mayEscapeAt }): ReturnedResource => {
      const name = node.instruction.kind === "call" ? node.instruction.name : "";
      return {
        handle,
        kind,
        call,
        steps: [{ kind: "acquires", span: node.span, name, inner: steps }],
        mayHaveEscaped: mayEscapeAt.length > 0,
        isInReceiver: !outside.has(handle.key),
      };
    });
  const steps = eventsSince(state.trace, 0);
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
    conditions: [...state.constraints.values()].filter(
      ({ symbolic }) => isOfCaller(context, symbolic) && symbolic.key.includes("@"),
    ),
    result: settled(state, result),
    writes: [
      ...visible.filter(({ value }) => !canMatter(value)).slice(0, MAX_PLAIN_WRITES),
      ...visible.filter(({ value }) => canMatter(value)),
      ...inner,
    ].map(({ location, value }) => ({ location, value: settled(state, value) })),
    effects: [...state.effects.values(), ...kept.map((symbolic) => effectOn(symbolic, "escaped"))],
    returnedResources,
    // What a callee leaves changed when it fails is its own fault, but a bracket that it has closed stays closed.
    changes: state.changes
      .where(({ depth }) => exit === "success" || depth < 0)
      .map(({ kind, value, depth }) => ({ kind, value, depth })),
    isTeardown: state.isTornDown,
  };
}

/** The caller gets no facts about the callee's own values, so what is known of one is put in its place. */
function settled(state: State, symbolic: SymbolicValue): SymbolicValue {
  if (symbolic.kind === "closure" || symbolic.kind === "nullString") return UNKNOWN;
  if (symbolic.kind === "constant" || symbolic.kind === "named" || canMatter(symbolic)) return symbolic;
  const truth = truthOf(state, symbolic);
  return truth === undefined ? symbolic : truth ? NONZERO : ZERO;
}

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
  const changes = [...new Map([...other.changes, ...one.changes].map((change) => [change.kind, change])).values()];
  const common = { conditions, effects, changes, isTeardown: one.isTeardown || other.isTeardown };
  // Of two ways to acquire, such as two allocators, one stands for both.
  if (one.returnedResources.length > 0) return { ...one, ...common };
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
function flagsOf({ returnedResources, conditions }: Outcome): string {
  const isFlag = ({ symbolic }: Constraint): boolean =>
    symbolic.kind === "initial" &&
    symbolic.location.kind === "variable" &&
    symbolic.location.variable.type?.name[0] === "bool";
  return returnedResources.length > 0
    ? conditions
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
    !symbolic.key.includes(".") ||
    symbolic.key.includes("@this.") ||
    all.some((other) => other.symbolic.key === symbolic.key && other.truth !== truth);
  return outcomes.map((outcome) =>
    outcome.exit === "success" ? { ...outcome, conditions: outcome.conditions.filter(isNeeded) } : outcome,
  );
}

function condense(all: readonly Outcome[]): Outcome[] {
  const weight = ({ returnedResources }: Outcome): number =>
    returnedResources.length + returnedResources.filter(({ kind }) => !isHostMemory(kind)).length;
  const byReturnedResources = all.toSorted((one, other) => weight(other) - weight(one));
  const coarse = ({ exit, returnedResources, cause, changes }: Outcome): string =>
    `${exit} ${returnedResources.length > 0} ${cause.length > 0} ${exit !== "success" && changes.length > 0}`;
  let outcomes = mergeBy(byReturnedResources, (outcome) => coarse(outcome) + resultClass(outcome) + flagsOf(outcome));
  if (outcomes.length > MAX_OUTCOMES) outcomes = mergeBy(outcomes, coarse);
  // Whether a release happens mostly hangs on things that the caller cannot see, so one that may happen does.
  const successes = outcomes.filter(({ exit }) => exit === "success");
  const effects = flatMap(successes, (outcome) => outcome.effects);
  const releases = effects.filter(({ kind }) => kind === "released");
  const onlyUndoes =
    successes.every(({ returnedResources }) => returnedResources.length === 0) &&
    (releases.length > 0 || successes.some(({ changes }) => changes.some(({ depth }) => depth < 0)));
  const isReleaser =
    onlyUndoes && releases.every(({ symbolic }) => !pointersIn(symbolic).some(({ key }) => key.includes("@this")));
  return outcomes
    .filter(({ exit, cause }) => !(isReleaser && exit !== "success" && cause.length > 0))
    .map((outcome) =>
      outcome.exit === "success" || outcome.cause.length === 0
        ? { ...outcome, effects: [...new Set([...outcome.effects, ...effects])] }
        : outcome,
    );
}

const livenessByCfg = new WeakMap<Cfg, Liveness>();

export function createContext(
  cfg: Cfg,
  summaryProvider: SummaryProvider,
  observer: Observer,
  options: Pick<Context, "forSummary" | "precision" | "focus" | "inferredModel">,
): Context {
  const liveness = livenessByCfg.get(cfg) ?? new Liveness(cfg);
  livenessByCfg.set(cfg, liveness);
  const summaries = new Map<Cfg, Summary | undefined>();
  const lambdaSummary = (lambda: Cfg): Summary | undefined => {
    if (!summaries.has(lambda)) summaries.set(lambda, summarize(lambda, summaryProvider));
    return summaries.get(lambda);
  };
  const { forSummary, precision, focus, inferredModel } = options;
  return {
    cfg,
    liveness,
    summaryProvider,
    observer,
    lambdaSummary,
    getters: new Map(),
    forSummary,
    precision,
    focus,
    inferredModel,
  };
}
