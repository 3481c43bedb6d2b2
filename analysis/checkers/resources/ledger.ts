/** Judges, over all exits of a function, which resources are lost and which have found a home. */
import type { Context } from "../../engine/context";
import { restsOnEstimate } from "../../engine/estimates";
import { clearestFirst, lastEnding } from "../../engine/exits";
import type { Exit, Home, Loss, ResourceFacts } from "../../engine/function-facts";
import { Survivors } from "../../engine/reach";
import { symbolOf } from "../../engine/resources";
import type { Acquired, Estimate, Resource, State } from "../../engine/state";
import { pointersIn, type Location } from "../../engine/symbolic-values";
import { eventsSince } from "../../engine/trace";
import { isDoubtful } from "../../engine/undecided-branches";
import type { Cfg, Node } from "../../ir/cfg";
import { isContext } from "../../models/lookup";

interface Account {
  readonly acquired: Acquired;
  readonly losses: {
    readonly loss: Loss;
    readonly mayEscapeAt: readonly Node[];
    readonly isInObjectThatMayEscape: boolean;
    readonly guesses: readonly Node[];
    readonly estimates: readonly Estimate[];
  }[];
  readonly homes: (Home | undefined)[];
  readonly settledAt: Set<Node>;
  readonly mayEscapeAt: Set<Node>;
  /** The calls that had it before this function released it, and whether that path then succeeded. */
  readonly borrowers: Map<Node, boolean>;
  isReleasedOnSuccess: boolean;
}

function homeAt(location: Location): Home | undefined {
  if (location.owning) return undefined;
  if (location.kind === "global") return { kind: "global", name: location.name };
  if (location.kind === "field")
    return typeof location.owner === "object"
      ? { kind: "field", name: location.name, owner: location.owner }
      : undefined;
  return location.kind === "pointee" && location.object.kind === "initial" && !location.object.location.isPointer
    ? homeAt(location.object.location)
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
  return state.resources.where(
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

export class ResourceLedger {
  private readonly accounts = new Map<string, Account>();
  private succeeds = false;

  exit(context: Context, state: State, by: Exit["by"], isError: boolean): void {
    this.succeeds ||= !isError;
    const isAborted = by === "throw" && context.cfg.role === "constructor" && !context.cfg.delegates;
    const result = state.result ? [state.result] : [];
    const survivors = state.held().length > 0 ? new Survivors(context, state, result, isAborted) : undefined;
    for (const resource of state.resources.values()) {
      const account = this.accountOf(resource);
      const { status, mayEscapeAt, settledAt, handle } = resource;
      for (const node of mayEscapeAt) account.mayEscapeAt.add(node);
      if (settledAt) account.settledAt.add(settledAt);
      if (status === "released") {
        account.isReleasedOnSuccess ||= !isError;
        for (const node of mayEscapeAt) account.borrowers.set(node, !isError || account.borrowers.get(node) === true);
      }
      if (status !== "held" || !survivors) continue;
      const isSafeIn = (judged: Survivors): boolean => pointersIn(handle).some((pointer) => judged.has(pointer));
      if (isSafeIn(survivors) && !(resource.acquired.call.via === "subject" && mayEscapeAt.length > 0)) {
        if (!isError) account.homes.push(this.homeOf(state, survivors, resource));
        continue;
      }
      // A context must stay for as long as anything that was made in it.
      const isInUse = ({ acquired: { kind }, handle: inner }: Resource): boolean =>
        kind.livesInContext && survivors.has(inner);
      if (isContext(resource.acquired.kind) && !isError && state.held().some(isInUse)) continue;
      const isInUnfinishedObject = isAborted && isSafeIn(new Survivors(context, state, result, false));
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
      const others = state.lent.where(({ key }) => key !== handle.key && key !== "@this");
      const isInObjectThatMayEscape = others.length > 0 && isSafeIn(new Survivors(context, state, others, isAborted));
      this.accountOf(partner ?? resource).losses.push({
        loss,
        mayEscapeAt: isInUnfinishedObject ? [] : mayEscapeAt,
        isInObjectThatMayEscape,
        guesses: state.guesses,
        estimates: state.estimates,
      });
    }
  }

  facts(context: Context): ResourceFacts[] {
    return [...this.accounts.values()].map((account) => {
      const { acquired, settledAt, mayEscapeAt, homes } = account;
      const losses = account.losses
        .filter(({ loss, mayEscapeAt: calls, isInObjectThatMayEscape, guesses, estimates }) => {
          if (restsOnEstimate(context.cfg, estimates, loss, acquired, settledAt)) return false;
          const concerns = (name: string): boolean =>
            name === acquired.symbol ||
            [...settledAt].some(({ instruction }) => instruction.kind === "call" && instruction.name === name);
          if ((settledAt.size > 0 || homes.length > 0) && isDoubtful(context.cfg, guesses, loss, concerns))
            return false;
          const isCleared = calls.every((call) => onlyBorrowed(context, account, call, loss));
          return isCleared && (!isInObjectThatMayEscape || account.isReleasedOnSuccess);
        })
        // A function whose every return looks like an error, such as `return false`, has other habits.
        .map(({ loss }) =>
          this.succeeds || !returnsAsUsual(context.cfg, loss) ? loss : { ...loss, isError: loss.sawFailure },
        );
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

  private accountOf({ acquired }: Resource): Account {
    const account = this.accounts.get(acquired.id) ?? {
      acquired,
      losses: [],
      homes: [],
      settledAt: new Set(),
      mayEscapeAt: new Set(),
      borrowers: new Map(),
      isReleasedOnSuccess: false,
    };
    this.accounts.set(acquired.id, account);
    return account;
  }

  private homeOf(
    state: State,
    survivors: Survivors,
    { handle }: Pick<Resource, "handle">,
    isNested = false,
  ): Home | undefined {
    const holds = (value: typeof handle | undefined): boolean =>
      value !== undefined && pointersIn(value).some(({ key }) => key === handle.key);
    const holders = [...state.bindings.values()].filter(
      ({ location, value }) => holds(value) && (location.owning || survivors.outlives(location)),
    );
    const location = holders.length === 1 && !holds(state.result) ? holders[0]?.location : undefined;
    // A list that the function made is at home wherever it put the list.
    const list = location?.kind === "pointee" && location.weak ? location.object : undefined;
    if (list?.kind === "conjured" && list.origin === "managed" && !isNested)
      return this.homeOf(state, survivors, { handle: list }, true);
    return location && homeAt(location);
  }
}

/**
 * An unresolved function may keep what it is given, unless the caller releases it afterwards. One whose result is
 * looked at may have kept it only when it succeeded, so there it takes a release on a path that succeeds.
 */
function onlyBorrowed(context: Context, { borrowers, acquired }: Account, call: Node, loss: Loss): boolean {
  const onSuccess = borrowers.get(call);
  if (onSuccess === undefined) return false;
  if (call === acquired.node) return onSuccess && (acquired.call.via !== "subject" || loss.isError);
  return !context.liveness.isResultUsed(call) || (onSuccess && loss.isError);
}
