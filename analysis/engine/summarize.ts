import { flatMap } from "../base/collections";
import type { Cfg } from "../ir/cfg";
import { Liveness } from "../ir/liveness";
import { isDeclaredToThrow } from "../models/naming";
import { fieldOf } from "../syntax/parser";
import { ancestorsOf } from "../syntax/tree";
import { listenersOf, type AnyChecker, type Checker, type Ending, type Listeners, type SummaryExit } from "./checker";
import { condense } from "./condense";
import { truthOf } from "./constraints";
import type { Context, ExecutionOptions, SummaryProvider } from "./context";
import { execute } from "./executor";
import { isCallers, reachableFrom } from "./reach";
import { effectOn, type State } from "./state";
import { OWNING_TABLES } from "./state-table";
import type { Outcome, Summary } from "./summary-types";
import {
  canMatter,
  isInObject,
  isTupleItem,
  membersOf,
  mentions,
  mentionsThis,
  NONZERO,
  pointersIn,
  rootOf,
  UNKNOWN,
  valueSet,
  ZERO,
  type Location,
  type SymbolicValue,
} from "./symbolic-values";
import { detached, eventsSince } from "./trace";

/** More plain values than this are not worth copying into the caller. */
const MAX_PLAIN_WRITES = 24;

/** Undefined if that takes too long. */
export function summarize(cfg: Cfg, summaryProvider: SummaryProvider, watcher?: AnyChecker): Summary | undefined {
  const context = createContext(cfg, summaryProvider, { forSummary: true, watcher });
  const { endings, isOutOfBudget, hasDroppedPaths } = execute(context);
  if (isOutOfBudget) return undefined;
  const { role, outline } = cfg;
  const cannotThrow =
    role !== "lambda" &&
    (role === "destructor" || outline.specifiers.has("noexcept")) &&
    !isDeclaredToThrow(outline.specifiers);
  const neverReturns = role !== "lambda" && outline.specifiers.has("noreturn");
  const all = endings.map(({ state }) => state);
  const outcomes = endings
    .filter(({ by }) => (by === "return" ? !neverReturns : !cannotThrow))
    .filter((ending) => !rejectsType(cfg, ending))
    .map(({ state, by, isError }) =>
      outcomeOf(context, state, by === "throw" ? "throw" : isError ? "failure" : "success", all),
    );
  const parameters = cfg.parameters.map(({ id, isReference }) => ({ id, isReference }));
  return {
    parameters,
    isVariadic: outline.variadic,
    hasPack: outline.variadic && outline.parameters.at(-1)?.name !== "",
    picksFromRest: outline.variadic && outline.mentions.has("va_arg"),
    isLambda: role === "lambda",
    isPartial: hasDroppedPaths,
    hasUnknownCheck: context.hasUnknownCheck,
    outcomes: condense(outcomes),
  };
}

/** It throws under an `if constexpr` on a type. A caller that has been run at all gives a type for which it does not. */
function rejectsType({ syntax }: Cfg, { by, state }: Ending): boolean {
  const steps = by === "throw" ? eventsSince(state.trace, 0) : [];
  if (steps.some(({ kind }) => kind === "fails")) return false;
  const test = ancestorsOf(steps.at(-1)?.node?.syntax).find(({ type }) => type === "if_statement");
  if (!test || syntax.token(test.first + 1).text !== "constexpr") return false;
  const condition = fieldOf(test, "condition");
  return condition !== undefined && syntax.tokensOf(condition).some(({ text }) => text === "<" || text === "sizeof");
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

function outcomeOf(context: Context, state: State, exit: Outcome["exit"], all: readonly State[]): Outcome {
  const result = state.result ?? UNKNOWN;
  const bindings = [...state.bindings.values()];
  const visible = bindings.filter(({ location }) =>
    location.kind === "variable"
      ? location.variable.cfg !== context.cfg
      : isCallers(context, location) && !isRemote(location),
  );
  const direct = [result, ...visible.filter(({ location }) => location.kind !== "field").map(({ value }) => value)];
  // Host memory that a callee hangs into a struct is mostly its own bookkeeping, and would swell every caller's states.
  const buried = flatMap(OWNING_TABLES, (table) =>
    state.entries(table).where((entry) => table.ownership.isHeld(entry) && table.ownership.isOrdinaryMemory(entry)),
  )
    .map(({ handle }) => handle)
    .filter((handle) => !flatMap(direct, pointersIn).some(({ key }) => key === handle.key));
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
    ...visible
      .filter(({ location }) => !(isInObject(location) && mentionsThis(location.object)))
      .map(({ value }) => value),
  ]);
  // The caller must find each value that it takes over where the summary's writes and result put it.
  const placed = new Set(
    flatMap([result, ...[...visible, ...inner].map(({ value }) => value)], pointersIn).map(({ key }) => key),
  );
  const owned = bindings.filter(({ location }) => location.owning).map(({ value }) => value.key);
  const reachOf: SummaryExit["reachOf"] = ({ key }) =>
    !placed.has(key) || elsewhere.has(key) || owned.includes(key) ? "none" : outside.has(key) ? "caller" : "receiver";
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
      ({ symbolic }) => isOfCaller(context, symbolic) && mentions(symbolic, ({ kind }) => kind === "initial"),
    ),
    result: settled(state, result),
    writes: [
      ...visible.filter(({ value }) => !canMatter(value)).slice(0, MAX_PLAIN_WRITES),
      ...visible.filter(({ value }) => canMatter(value)),
      ...inner,
    ].map(({ location, value }) => ({ location, value: settled(state, value) })),
    effects: [...state.effects.values(), ...kept.map((symbolic) => effectOn(symbolic, "escaped"))],
    entries: flatMap(context.listeners.summarize, (checker) => checker.summarize(state, { exit, all, reachOf })),
    isTeardown: state.isTornDown,
  };
}

/** The caller gets no constraints on the callee's own values, so what is known of one is put in its place. */
function settled(state: State, symbolic: SymbolicValue): SymbolicValue {
  const isLocal = (part: SymbolicValue): boolean => mentions(part, ({ kind }) => kind === "closure" || kind === "null");
  if (isLocal(symbolic)) return valueSet([UNKNOWN, ...membersOf(symbolic).filter((member) => !isLocal(member))]);
  if (symbolic.kind === "constant" || symbolic.kind === "named" || canMatter(symbolic)) return symbolic;
  const truth = truthOf(state, symbolic);
  return truth === undefined ? symbolic : truth ? NONZERO : ZERO;
}

const livenessByCfg = new WeakMap<Cfg, Liveness>();
const listenersByCheckers = new WeakMap<readonly AnyChecker[], Listeners>();

export function createContext(cfg: Cfg, summaryProvider: SummaryProvider, options: ExecutionOptions): Context {
  const { forSummary, precision, focus, ofClass, watcher } = options;
  const liveness = livenessByCfg.get(cfg) ?? new Liveness(cfg);
  livenessByCfg.set(cfg, liveness);
  const checkers = watcher ? [...summaryProvider.checkers, watcher] : summaryProvider.checkers;
  const listeners = listenersByCheckers.get(checkers) ?? listenersOf(checkers);
  listenersByCheckers.set(checkers, listeners);
  const summaries = new Map<Cfg, Summary | undefined>();
  const reports = new Map<AnyChecker, Set<unknown>>();
  return {
    cfg,
    liveness,
    summaryProvider,
    listeners,
    isWatched: watcher?.preNode !== undefined,
    hasUnknownCheck: false,
    getters: new Map(),
    forSummary,
    precision,
    focus,
    ofClass,
    lambdaSummary(lambda) {
      if (!summaries.has(lambda)) summaries.set(lambda, summarize(lambda, summaryProvider));
      return summaries.get(lambda);
    },
    report(checker, report) {
      reports.set(checker, (reports.get(checker) ?? new Set()).add(report));
    },
    reportsOf: <Report>(checker: Checker<Report>) => [...(reports.get(checker) ?? [])] as Report[],
  };
}
