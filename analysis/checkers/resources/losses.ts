/** Judges, over all exits of a function, which resources are lost and which have found a home. */
import type { Ending } from "../../engine/checker";
import type { Context } from "../../engine/context";
import { clearestFirst, lastEnding, type Exit } from "../../engine/exits";
import type { State } from "../../engine/state";
import { isThis, pointersIn, type Location } from "../../engine/symbolic-values";
import { eventsSince } from "../../engine/trace";
import { restsOnUnknownBranch, type UndecidedBranch } from "../../engine/undecided-branches";
import type { Cfg, Node } from "../../ir/cfg";
import { symbolOf } from "../../ir/symbol-names";
import { isContext } from "../../models/lookup";
import { reportsFailure } from "../../models/naming";
import type { ClassOutline } from "../../syntax/outline-types";
import { restsOnArithmetic } from "./arithmetic";
import { isKnownToBorrow } from "./borrowers";
import { held, resourcesIn, type Acquired, type Resource } from "./resources";
import { Survivors } from "./survivors";

/** As in a dictionary of lists. The limit also ends a list that holds itself. */
const MAX_NESTED_LISTS = 3;

/** A path on which nothing can release the resource any more. */
export interface Loss extends Exit {
  /** A step failed on the way, even if the function carried on. */
  readonly sawFailure: boolean;
  /** A member holds it, but the constructor throws, so the destructor does not run. */
  readonly isInUnfinishedObject: boolean;
  readonly overwrittenAt: Node | undefined;
  /** Its variable has traded handles with another, which this node released. */
  readonly swapReleasedAt?: Node;
}

/** The one place that holds a resource once the function has returned. */
export type Home =
  | { readonly kind: "field"; readonly name: string; readonly owner: ClassOutline }
  | { readonly kind: "global"; readonly name: string };

export interface ResourceFacts {
  readonly acquired: Acquired;
  /** The clearest first. */
  readonly losses: readonly Loss[];
  readonly home: Home | undefined;
  /** The nodes that release it or give it away for good. */
  readonly settledAt: ReadonlySet<Node>;
  /** The unresolved calls that it is given to. */
  readonly mayEscapeAt: ReadonlySet<Node>;
}

/** What becomes of one acquisition, over all paths. */
interface History {
  readonly acquired: Acquired;
  readonly losses: {
    readonly loss: Loss;
    readonly mayEscapeAt: readonly Node[];
    readonly isInObjectThatMayEscape: boolean;
    readonly undecided: readonly UndecidedBranch[];
  }[];
  readonly homes: (Home | undefined)[];
  readonly settledAt: Set<Node>;
  readonly mayEscapeAt: Set<Node>;
  /** The calls that had it before this function released it, and whether that path then succeeded. */
  readonly borrowers: Map<Node, boolean>;
  isReleasedOnSuccess: boolean;
}

function homeAt(context: Context, location: Location): Home | undefined {
  if (location.owning) return undefined;
  if (location.kind === "global") return { kind: "global", name: location.name };
  if (location.kind === "field") {
    const owner = typeof location.owner === "object" ? context.summaryProvider.classOf(location.owner) : undefined;
    return owner && { kind: "field", name: location.name, owner };
  }
  return location.kind === "pointee" && location.object.kind === "initial" && !location.object.location.isPointer
    ? homeAt(context, location.object.location)
    : undefined;
}

/** An unresolved method sees every member of its object, but is among those that are searched for the release. */
function takesDirectly({ instruction }: Node, { symbol }: Acquired): boolean {
  return (
    instruction.kind !== "call" ||
    !instruction.receiver ||
    instruction.arguments.some((value) => symbolOf(value) === symbol)
  );
}

/**
 * The released resource in whose variable this one has ended up, as two buffers do that are swapped in each round. The
 * release that is missing is that variable's, so the loss is told of it.
 */
function swappedWith(state: State, { handle, acquired, overwrittenAt }: Resource): Resource | undefined {
  if (!overwrittenAt) return undefined;
  const names = state.bindings
    .where(({ value }) => value.key === handle.key)
    .flatMap(({ location }) => (location.kind === "variable" ? location.variable.name : []));
  return resourcesIn(state).where(
    (other) =>
      other.status === "released" &&
      other.overwrittenAt !== undefined &&
      other.acquired.kind === acquired.kind &&
      other.acquired.symbol !== acquired.symbol &&
      names.includes(other.acquired.symbol),
  )[0];
}

function runsToEnd({ nodes }: Cfg, { by, steps }: Loss): boolean {
  const last = nodes.findLast(({ instruction }) => instruction.kind === "return" && instruction.isExplicit);
  const isAtEnd = last?.syntax?.parent?.parent?.parent === undefined && steps.at(-1)?.node === last;
  return by === "return" && isAtEnd && steps.every(({ kind }) => kind !== "jumps" && kind !== "catches");
}

/** It returns early, right after telling of a failure. A function with no result has no other way to say so. */
function givesUp({ syntax }: Cfg, { steps }: Loss): boolean {
  const jump = steps.findLast(({ kind }) => kind === "returns")?.node?.syntax;
  const block = jump?.parent;
  if (!jump || !block || !/^(?:if_statement|else_clause)$/.test(block.parent?.type ?? "")) return false;
  const before = block.children[block.children.indexOf(jump) - 1];
  return before !== undefined && syntax.tokensOf(before).some(({ text }) => reportsFailure(text));
}

/** It returns no value, or the one that the function's last statement does. That one may end the process instead. */
function returnsAsUsual(cfg: Cfg, { by, steps }: Loss): boolean {
  const valueOf = (node: Node | undefined): string | undefined =>
    node?.instruction.kind === "return" && node.instruction.value && node.syntax
      ? cfg.syntax
          .tokensOf(node.syntax)
          .map(({ text }) => text)
          .join()
      : undefined;
  const exit = steps.at(-1)?.node;
  const value = valueOf(exit);
  // A check's own `return` is never the usual one, even where it is the function's last.
  if (value !== undefined && exit?.syntax && cfg.syntax.token(exit.syntax.first).macro) return false;
  return by === "return" && (value === undefined || value === valueOf(lastEnding(cfg)));
}

export function findLosses(context: Context, endings: readonly Ending[]): ResourceFacts[] {
  const histories = new Histories(context);
  for (const ending of endings) histories.add(ending);
  return histories.facts();
}

class Histories {
  private readonly byAcquisition = new Map<string, History>();
  private succeeds = false;

  constructor(private readonly context: Context) {}

  add({ state, by, isError }: Ending): void {
    const { context } = this;
    this.succeeds ||= !isError;
    const isAborted = by === "throw" && context.cfg.role === "constructor" && !context.cfg.delegates;
    const result = state.result ? [state.result] : [];
    const survivors =
      held(state).length > 0
        ? new Survivors(context.cfg, context.summaryProvider, state, result, isAborted)
        : undefined;
    for (const resource of resourcesIn(state).values()) {
      const history = this.historyOf(resource);
      const { status, mayEscapeAt, settledAt, handle } = resource;
      for (const node of mayEscapeAt) history.mayEscapeAt.add(node);
      if (settledAt) history.settledAt.add(settledAt);
      if (status === "released") {
        history.isReleasedOnSuccess ||= !isError;
        for (const node of mayEscapeAt) history.borrowers.set(node, !isError || history.borrowers.get(node) === true);
      }
      if (status !== "held" || !survivors) continue;
      const isSafeIn = (judged: Survivors): boolean => pointersIn(handle).some((pointer) => judged.has(pointer));
      const isOfOthersMemory = resource.acquired.call.via === "subject" && mayEscapeAt.includes(resource.acquired.node);
      if (isSafeIn(survivors) && !isOfOthersMemory) {
        if (!isError) history.homes.push(this.homeOf(state, survivors, resource));
        continue;
      }
      // A context must stay for as long as anything that was made in it.
      const isInUse = ({ acquired: { kind }, handle: inner }: Resource): boolean =>
        kind.livesInContext && survivors.has(inner);
      if (isContext(resource.acquired.kind) && !isError && held(state).some(isInUse)) continue;
      const isInUnfinishedObject =
        isAborted && isSafeIn(new Survivors(context.cfg, context.summaryProvider, state, result, false));
      const { sawFailure } = resource;
      const partner = swappedWith(state, resource);
      const overwrittenAt = partner ? undefined : resource.overwrittenAt;
      const loss = {
        by,
        isError,
        sawFailure,
        isInUnfinishedObject,
        overwrittenAt,
        swapReleasedAt: partner?.settledAt,
        steps: eventsSince(state.trace, resource.since),
      };
      const others = state.mayHaveEscaped.where((object) => object.key !== handle.key && !isThis(object));
      const isInObjectThatMayEscape =
        others.length > 0 && isSafeIn(new Survivors(context.cfg, context.summaryProvider, state, others, isAborted));
      this.historyOf(partner ?? resource).losses.push({
        loss,
        mayEscapeAt: isInUnfinishedObject ? [] : mayEscapeAt,
        isInObjectThatMayEscape,
        undecided: state.undecided,
      });
    }
  }

  facts(): ResourceFacts[] {
    const { context } = this;
    return [...this.byAcquisition.values()].map((history) => {
      const { acquired, settledAt, mayEscapeAt, homes } = history;
      const losses = history.losses
        .filter(({ loss, mayEscapeAt: calls, isInObjectThatMayEscape, undecided }) => {
          if (restsOnArithmetic(context.cfg, undecided, loss, acquired, settledAt)) return false;
          const concerns = (name: string): boolean =>
            name === acquired.symbol ||
            [...settledAt].some(({ instruction }) => instruction.kind === "call" && instruction.name === name);
          if ((settledAt.size > 0 || homes.length > 0) && restsOnUnknownBranch(context.cfg, undecided, loss, concerns))
            return false;
          const isCleared = calls.every(
            (call) => onlyBorrowed(context, history, call, loss) || isKnownToBorrow(context, call, acquired),
          );
          return isCleared && (!isInObjectThatMayEscape || history.isReleasedOnSuccess);
        })
        // A function whose every return looks like an error, such as `return false`, has other habits.
        .map(({ loss }) =>
          this.succeeds || !returnsAsUsual(context.cfg, loss) ? loss : { ...loss, isError: loss.sawFailure },
        )
        .map((loss) => (history.isReleasedOnSuccess && givesUp(context.cfg, loss) ? { ...loss, isError: true } : loss));
      // What no path releases or hands on is lost at the last return, whatever failed and was survived before.
      const isNeverSettled =
        settledAt.size === 0 && homes.length === 0 && losses.every((loss) => loss.isError || loss.sawFailure);
      const atEnd = isNeverSettled ? losses.find((loss) => runsToEnd(context.cfg, loss)) : undefined;
      if (atEnd) losses.push({ ...atEnd, isError: false, sawFailure: false, steps: atEnd.steps.slice(-1) });
      const home =
        homes.every((other) => other?.name === homes[0]?.name) &&
        ![...mayEscapeAt].some((call) => takesDirectly(call, acquired))
          ? homes[0]
          : undefined;
      return { acquired, losses: clearestFirst(losses), home, settledAt, mayEscapeAt };
    });
  }

  private historyOf({ acquired }: Resource): History {
    const history = this.byAcquisition.get(acquired.id) ?? {
      acquired,
      losses: [],
      homes: [],
      settledAt: new Set(),
      mayEscapeAt: new Set(),
      borrowers: new Map(),
      isReleasedOnSuccess: false,
    };
    this.byAcquisition.set(acquired.id, history);
    return history;
  }

  private homeOf(
    state: State,
    survivors: Survivors,
    { handle }: Pick<Resource, "handle">,
    depth = 0,
  ): Home | undefined {
    const holds = (value: typeof handle | undefined): boolean =>
      value !== undefined && pointersIn(value).some(({ key }) => key === handle.key);
    const holders = [...state.bindings.values()].filter(
      ({ location, value }) => holds(value) && (location.owning || survivors.outlives(location)),
    );
    const location = holders.length === 1 && !holds(state.result) ? holders[0]?.location : undefined;
    // A list that the function made is at home wherever it put the list.
    const list = location?.kind === "pointee" && location.weak ? location.object : undefined;
    if (list?.kind === "conjured" && list.origin === "managed" && depth < MAX_NESTED_LISTS)
      return this.homeOf(state, survivors, { handle: list }, depth + 1);
    return location && homeAt(this.context, location);
  }
}

/**
 * An unresolved function may keep what it is given, unless the caller releases it afterwards. One whose result is
 * looked at may have kept it only when it succeeded, so there it takes a release on a path that succeeds.
 */
function onlyBorrowed(context: Context, { borrowers, acquired }: History, call: Node, loss: Loss): boolean {
  const onSuccess = borrowers.get(call);
  if (onSuccess === undefined) return false;
  if (call === acquired.node) return onSuccess && (acquired.call.via !== "subject" || loss.isError);
  return !context.liveness.isResultUsed(call) || (onSuccess && loss.isError);
}
