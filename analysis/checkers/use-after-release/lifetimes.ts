/** Follows handles past their release, to find where they are released again or used. */
import { flatMap } from "../../base/collections";
import { tooManyPaths } from "../../base/unreadable";
import { truthOf } from "../../engine/constraints";
import type { Context, SummaryProvider } from "../../engine/context";
import { BudgetExceeded, execute } from "../../engine/executor";
import { isErrorExit } from "../../engine/exits";
import { evaluate } from "../../engine/memory";
import { reachableFrom } from "../../engine/reach";
import type { Acquired, State } from "../../engine/state";
import { createContext } from "../../engine/summarize";
import {
  globalLocation,
  initial,
  isInObject,
  isStatusValue,
  isVolatile,
  pointersIn,
  variableLocation,
  type Location,
  type SymbolicValue,
} from "../../engine/symbolic-values";
import { eventsSince, type TraceEvent } from "../../engine/trace";
import type { Cfg, Node, Value } from "../../ir/cfg";
import { apiOf, baseOf, isCall, isLaunch, valuesIn, type CallNode } from "../../ir/search";
import { isHostLibrary, type ApiFunction } from "../../models/lookup";
import type { ResourceKind } from "../../models/types";
import { COUNTED_KINDS, DEVICE_RESET, launchesGraph } from "../../models/usage";
import type { FunctionOutline } from "../../syntax/outline-types";
import { callsCuda } from "../prefilter";
import { mayBeMismatched, mayBeUsedLater } from "./prefilter";

/** A release that a call makes whenever it succeeds. */
export interface SureRelease {
  readonly argument: number;
  readonly api: ApiFunction;
}

/** What callees do with their arguments. */
export interface Callees {
  releases(outline: FunctionOutline): readonly SureRelease[];
  uses(outline: FunctionOutline, argument: number): boolean;
}

export interface LateUse {
  readonly node: Node;
  readonly value: Value;
  readonly isRelease: boolean;
  readonly endedAt: CallNode;
  readonly kind: ResourceKind | undefined;
  readonly steps: readonly TraceEvent[];
}

export interface Mismatch {
  readonly node: CallNode;
  readonly acquired: Acquired;
}

export interface Lifetimes {
  readonly lateUses: readonly LateUse[];
  readonly mismatches: readonly Mismatch[];
  /** The parameters that every successful path releases. */
  readonly releases: readonly SureRelease[];
}

const NOTHING: Lifetimes = { lateUses: [], mismatches: [], releases: [] };
/**
 * A released handle is kept in a binding of its own, named after the releasing node. Only states with the same such bindings
 * merge, so what one holds was released on all the paths that the state stands for.
 */
const ENDED = "(ended)::";
/** The functions of the C library that read or write through a pointer; printing one is harmless. */
const TOUCHES_MEMORY = /^(?:mem|str|bzero|f?read|f?write|realloc)/;
/** These ask about an address, or take it as a hint. */
const TAKES_STALE_POINTER = /PointerGet|AddressReserve|GetAddressRange/;

/** The index of the releasing node, if the location is such a binding. */
function endingIn(location: Location): number | undefined {
  return location.kind === "global" && location.name.startsWith(ENDED)
    ? parseInt(location.name.slice(ENDED.length))
    : undefined;
}

function relabel(state: State): void {
  state.label = [...state.bindings.keys()]
    .filter((key) => key.includes(ENDED))
    .sort()
    .join();
}

export function sureReleases(node: Node, callees: Callees): readonly SureRelease[] {
  const api = apiOf(node);
  const first = api?.releases[0];
  if (api && first) {
    const endsSubject = first.kind.acquire.every(({ via }) => via === "subject");
    return endsSubject || first.call.byAddress ? [] : [{ argument: first.call.argument, api }];
  }
  const callee = isCall(node) ? node.instruction.callee : undefined;
  const [only, ...others] = callee?.kind === "project" ? callee.candidates : [];
  return only && others.length === 0 ? callees.releases(only) : [];
}

/** Whether the call needs that argument to be alive. */
export function needsAlive(node: CallNode, argument: number, callees: Callees): boolean {
  const { callee } = node.instruction;
  if (callee.kind === "project") return callee.candidates.every((outline) => callees.uses(outline, argument));
  if (callee.kind !== "api") return isLaunch(node);
  const { name, library } = callee.api;
  return isHostLibrary(library) ? TOUCHES_MEMORY.test(name) : !TAKES_STALE_POINTER.test(name);
}

class LifetimeWatcher {
  readonly lateUses = new Map<Node, LateUse>();
  private readonly mismatched = new Map<Node, Acquired>();
  /** The releases that, on some path, were given something that fits or that is not known. */
  private readonly doubted = new Set<Node>();
  private readonly wellReleased = new Set<string>();

  constructor(
    private readonly cfg: Cfg,
    private readonly callees: Callees,
    /** The releases whose handles are followed. */
    private readonly followed: ReadonlySet<Node>,
  ) {}

  get mismatches(): Mismatch[] {
    return [...this.mismatched]
      .filter(([node, { id }]) => !this.doubted.has(node) && !this.wellReleased.has(id))
      .map(([node, acquired]) => ({ node: node as CallNode, acquired }));
  }

  endOf(state: State, symbolic: SymbolicValue): CallNode | undefined {
    if (truthOf(state, symbolic) === false) return undefined;
    for (const { location, value } of state.bindings.values()) {
      const endedAt = value.key === symbolic.key ? endingIn(location) : undefined;
      if (endedAt !== undefined) return this.cfg.nodes[endedAt] as CallNode;
    }
    return undefined;
  }

  visit(node: Node, state: State): void {
    const { instruction } = node;
    const hasEnded = state.label !== "";
    if (hasEnded) this.noteUses(node, state);
    if (hasEnded && instruction.kind === "escape") this.forgetChangeable(state, instruction.values);
    // Which round of a loop releases, and whether the next has the same handle, is more than the executor knows.
    if (hasEnded && instruction.kind === "branch" && instruction.repeats)
      this.forget(state, (_, endedAt) => endedAt >= Math.min(instruction.whenTrue.index, instruction.whenFalse.index));
    if (!isCall(node)) return;
    if (hasEnded) this.forgetWhatMayChange(node, state);
    for (const release of sureReleases(node, this.callees)) this.release(node, state, release);
    if (apiOf(node)?.name === DEVICE_RESET.name) this.reset(node, state);
  }

  private noteUses(node: Node, state: State): void {
    const { instruction } = node;
    const places = flatMap(valuesIn(instruction), (value) => (value.kind === "read" ? value.place : []));
    for (const place of instruction.kind === "assign" ? [instruction.target, ...places] : places) {
      const pointer = baseOf(place);
      if (pointer?.kind === "read" && pointer.place.isPointer) this.use(node, state, pointer, false);
    }
    if (!isCall(node)) return;
    const releases = sureReleases(node, this.callees);
    node.instruction.arguments.forEach((value, at) => {
      const isRelease = releases.some(({ argument }) => argument === at);
      const isEnded = pointersIn(evaluate(state, value)).some((symbolic) => this.endOf(state, symbolic));
      if (isEnded && (isRelease || needsAlive(node, at, this.callees))) this.use(node, state, value, isRelease);
    });
  }

  private use(node: Node, state: State, value: Value, isRelease: boolean): void {
    const given = evaluate(state, value);
    const [symbolic, ...others] = isRelease ? [given] : pointersIn(given);
    const endedAt =
      symbolic && others.length === 0 && this.isOneHandle(symbolic) ? this.endOf(state, symbolic) : undefined;
    if (!symbolic || !endedAt || this.lateUses.has(node)) return;
    const api = sureReleases(endedAt, this.callees)[0]?.api;
    const resource = state.resources.get(symbolic.key);
    // A branch on something that merging has blurred may lead where no run goes.
    if (state.guesses.some(({ index }) => index > endedAt.index)) return;
    // A stream-ordered release takes effect later.
    if (!isRelease && api?.name.endsWith("Async")) return;
    const kind = resource?.acquired.kind ?? api?.releases[0]?.kind;
    const steps = eventsSince(state.trace, 0).filter(({ span }) => span.start > endedAt.span.start);
    this.lateUses.set(node, { node, value, isRelease, endedAt, kind, steps });
  }

  private release(node: CallNode, state: State, { argument, api }: SureRelease): void {
    const value = node.instruction.arguments[argument];
    const symbolic = value && evaluate(state, value);
    if (!symbolic || truthOf(state, symbolic) === false) return;
    const acquired = state.resources.get(symbolic.key)?.acquired;
    const fits = api.releases.some(({ kind }) => kind.id === acquired?.kind.id);
    if (acquired && fits) this.wellReleased.add(acquired.id);
    // A wrapper may choose among allocators, and its summary keeps only one of them.
    if (acquired?.through === "api" && !fits && api === apiOf(node)) this.mismatched.set(node, acquired);
    else this.doubted.add(node);
    if (
      this.followed.has(node) &&
      this.isOneHandle(symbolic) &&
      !api.releases.some(({ kind }) => COUNTED_KINDS.has(kind.id))
    )
      this.markEnded(state, node, symbolic, argument);
  }

  private reset(node: CallNode, state: State): void {
    if (this.cfg.nodes.filter((other) => apiOf(other)?.name === DEVICE_RESET.chosenBy).length > 1) return;
    state.held().forEach(({ handle, acquired: { kind, call, node: made } }, at) => {
      const switches = (other: Node): boolean =>
        other.index > made.index && apiOf(other)?.name === DEVICE_RESET.chosenBy;
      if (kind.livesInContext && call.via !== "subject" && this.isOneHandle(handle) && !this.cfg.nodes.some(switches))
        this.markEnded(state, node, handle, at);
    });
  }

  private markEnded(state: State, node: Node, value: SymbolicValue, ordinal: number): void {
    const location = globalLocation(`${ENDED}${node.index}.${ordinal}`);
    state.store(location, value);
    relabel(state);
  }

  /** Elements of arrays, values of earlier rounds and values of merged paths each share one name. */
  private isOneHandle(symbolic: SymbolicValue): boolean {
    if (isVolatile(symbolic) || symbolic.key.includes("~")) return false;
    if (symbolic.kind === "conjured") return this.cfg.nodes[symbolic.site]?.instruction.kind === "call";
    if (symbolic.kind !== "initial" || symbolic.location.weak) return false;
    return !isInObject(symbolic.location) || this.isOneHandle(symbolic.location.object);
  }

  private forgetWhatMayChange(node: CallNode, state: State): void {
    const { callee, arguments: values, receiver } = node.instruction;
    const symbolicValues = values.map((value) => evaluate(state, value));
    const api = apiOf(node);
    if (api && launchesGraph(api)) return this.forget(state, () => true);
    if (api || isLaunch(node)) {
      const outputs = reachableFrom(
        state,
        symbolicValues.filter(({ kind }) => kind === "address"),
      );
      // A copy or a `memset` may overwrite the struct that held the handle.
      const objects = api?.releases.length === 0 ? flatMap(symbolicValues, pointersIn) : [];
      const isOverwritten = (symbolic: SymbolicValue): boolean =>
        symbolic.kind === "initial" && objects.some(({ key }) => symbolic.location.key.startsWith(key));
      return this.forget(state, (symbolic) => outputs.has(symbolic.key) || isOverwritten(symbolic));
    }
    const isCheck = isStatusValue(symbolicValues[0]) && !receiver;
    if (!isCheck) this.forgetChangeable(state, [...values, ...(callee.kind === "value" ? [callee.value] : [])]);
  }

  /** Other code may give a new handle to what it is passed, by reference perhaps, and to any field or global. */
  private forgetChangeable(state: State, values: readonly Value[]): void {
    const changeable = reachableFrom(
      state,
      values.map((value) => evaluate(state, value)),
    );
    for (const { location, value } of state.bindings.values()) {
      const isMark = endingIn(location) !== undefined;
      const isShared = isMark
        ? value.kind === "initial" && value.location.kind !== "variable"
        : location.kind !== "variable";
      if (isShared) changeable.set(value.key, value);
    }
    this.forget(state, ({ key }) => changeable.has(key));
  }

  private forget(state: State, isInDoubt: (handle: SymbolicValue, endedAt: number) => boolean): void {
    for (const [key, { location, value }] of state.bindings) {
      const endedAt = endingIn(location);
      if (endedAt !== undefined && isInDoubt(value, endedAt)) state.bindings.delete(key);
    }
    relabel(state);
  }
}

/** A long callee is taken to return and to change all that it can reach, which costs far less than reading it. */
function ofShortCallees(summaryProvider: SummaryProvider): SummaryProvider {
  const isShort = (outline: FunctionOutline): boolean => summaryProvider.extent(outline) !== "long";
  return {
    ...summaryProvider,
    summary: (outline) => (isShort(outline) ? summaryProvider.summary(outline) : undefined),
  };
}

/**
 * `forSummary` keeps what is known of the parameters to the end, as `releases` needs. Otherwise it throws `Unreadable`
 * if the function has too many paths.
 */
export function followLifetimes(
  cfg: Cfg,
  summaryProvider: SummaryProvider,
  callees: Callees,
  forSummary = false,
): Lifetimes {
  const mayAcquire = ({ instruction: { callee } }: CallNode): boolean =>
    callee.kind === "project" && callee.candidates.some((outline) => summaryProvider.hints(outline).opens);
  let usesCuda: boolean | undefined;
  const followsHost = (): boolean => (usesCuda ??= callsCuda(cfg) || cfg.nodes.filter(isCall).some(mayAcquire));
  const sites = flatMap(cfg.nodes.filter(isCall), (node) =>
    sureReleases(node, callees)
      // Host memory matters only in functions that use CUDA.
      .filter(({ api }) => forSummary || !isHostLibrary(api.library) || followsHost())
      .map(({ argument }) => ({ node, value: node.instruction.arguments[argument] })),
  );
  const needsResources =
    !summaryProvider.prefilters ||
    cfg.nodes.some((node) => apiOf(node)?.name === DEVICE_RESET.name) ||
    sites.some((site) => mayBeMismatched(cfg, site));
  const followed = sites
    .filter((site) => forSummary || !summaryProvider.prefilters || mayBeUsedLater(cfg, site))
    .map(({ node }) => node);
  if (!needsResources && followed.length === 0) return NOTHING;
  // Following no acquisition keeps the states few.
  const focus = needsResources ? undefined : cfg.nodes[0];
  const attempt = (precision?: Context["precision"]): Lifetimes | undefined =>
    executeForLifetimes(cfg, summaryProvider, callees, new Set(followed), { forSummary, focus, precision });
  // A callee that takes too long is unresolved, and is reported where it is checked for its own sake.
  const found = attempt() ?? (forSummary ? NOTHING : attempt("reduced"));
  if (!found) throw tooManyPaths();
  return found;
}

/** Undefined if that takes too long. */
function executeForLifetimes(
  cfg: Cfg,
  summaryProvider: SummaryProvider,
  callees: Callees,
  followed: ReadonlySet<Node>,
  options: Pick<Context, "forSummary" | "focus" | "precision">,
): Lifetimes | undefined {
  const watcher = new LifetimeWatcher(cfg, callees, followed);
  const releasers = new Map<number, ApiFunction>();
  const spared = new Set<number>();
  const exit = (state: State, by: "return" | "throw"): void => {
    if (by === "throw" || isErrorExit(cfg, state)) return;
    cfg.parameters.forEach((parameter, at) => {
      const symbolic = initial(variableLocation(parameter));
      const endedAt = watcher.endOf(state, symbolic);
      const api = endedAt && sureReleases(endedAt, callees)[0]?.api;
      if (api) releasers.set(at, api);
      else if (truthOf(state, symbolic) !== false) spared.add(at);
    });
  };
  try {
    execute(
      createContext(
        cfg,
        ofShortCallees(summaryProvider),
        { visit: (node, state) => watcher.visit(node, state), exit },
        options,
      ),
    );
  } catch (error) {
    if (error instanceof BudgetExceeded) return undefined;
    throw error;
  }
  return {
    lateUses: [...watcher.lateUses.values()],
    mismatches: watcher.mismatches,
    releases: flatMap([...releasers], ([argument, api]) => (spared.has(argument) ? [] : { argument, api })),
  };
}
