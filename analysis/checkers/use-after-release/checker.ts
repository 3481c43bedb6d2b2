/** Follows handles past their release, to find where they are released again or used. */
import { flatMap } from "../../base/collections";
import type { Checker } from "../../engine/checker";
import { truthOf } from "../../engine/constraints";
import type { Context } from "../../engine/context";
import { evaluate } from "../../engine/memory";
import { reachableFrom } from "../../engine/reach";
import type { State } from "../../engine/state";
import { ValueTable } from "../../engine/state-table";
import {
  isInObject,
  isOfEarlierRound,
  isStatusValue,
  isVolatile,
  mentions,
  pointersIn,
  type SymbolicValue,
} from "../../engine/symbolic-values";
import { eventsSince, type TraceEvent } from "../../engine/trace";
import type { Cfg, Node, Value } from "../../ir/cfg";
import { apiOf, baseOf, isCall, isLaunch, valuesIn, type CallNode } from "../../ir/search";
import { catalogName } from "../../models/dialects/spelling";
import { endsWithContext } from "../../models/lookup";
import { isAsynchronousName, isReleaseName } from "../../models/naming";
import type { ResourceKind } from "../../models/types";
import { launchesGraph } from "../../models/usage";
import { ancestorsOf } from "../../syntax/tree";
import { held, resourceAt, type Acquired } from "../resources/resources";
import { needsAlive, sureReleases, type Callees, type SureRelease } from "./callees";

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

interface Released {
  readonly handle: SymbolicValue;
  readonly node: CallNode;
}

/** Only states with the same entries merge, so each was released on all the paths that the state stands for. */
const RELEASED = new ValueTable<Released>({ distinguish: ({ handle, node }) => `${node.index} ${handle.key}` });

/** For one execution. */
export class UseAfterRelease implements Checker {
  readonly name = "use after release";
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
      .filter(
        ([node, { id }]) => !this.wellReleased.has(id) && !(this.doubted.has(node) && this.hasFittingRelease(node)),
      )
      .map(([node, acquired]) => ({ node: node as CallNode, acquired }));
  }

  /** Code that chooses between two releases knows which one fits, even where the executor has lost track of it. */
  private hasFittingRelease(node: Node): boolean {
    const kind = this.mismatched.get(node)?.kind;
    const mayFit = (other: CallNode): boolean =>
      other !== node &&
      (apiOf(other)?.releases.some((release) => release.kind.id === kind?.id) ?? isReleaseName(other.instruction.name));
    const isConditional = ancestorsOf(node.syntax).some(
      (outer) => outer.type === "if_statement" && this.cfg.syntax.isWritten(outer),
    );
    return isConditional || this.cfg.nodes.filter(isCall).some(mayFit);
  }

  endOf(state: State, symbolic: SymbolicValue): CallNode | undefined {
    if (truthOf(state, symbolic) === false) return undefined;
    return state.entries(RELEASED).get(symbolic.key)?.node;
  }

  preNode(_: Context, state: State, node: Node): void {
    const { instruction } = node;
    const hasEnded = state.entries(RELEASED).size > 0;
    if (hasEnded) this.noteUses(node, state);
    if (hasEnded && instruction.kind === "escape") this.forgetChangeable(state, instruction.values);
    // Which round of a loop releases, and whether the next has the same handle, is more than the executor knows.
    if (hasEnded && instruction.kind === "branch" && instruction.repeats)
      this.forget(state, (_, endedAt) => endedAt >= Math.min(instruction.whenTrue.index, instruction.whenFalse.index));
    if (!isCall(node)) return;
    if (hasEnded) this.forgetWhatMayChange(node, state);
    for (const release of sureReleases(node, this.callees)) this.noteRelease(node, state, release);
    const chooser = apiOf(node)?.endsDeviceChosenBy;
    if (chooser !== undefined) this.reset(node, state, chooser);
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
    const resource = resourceAt(state, symbolic);
    // A branch on something that is unknown may lead where no run goes.
    if (state.undecided.some((branch) => branch.reason === "unknown" && branch.node.index > endedAt.index)) return;
    // A stream-ordered release takes effect later.
    if (!isRelease && api && isAsynchronousName(api.name)) return;
    const kind = resource?.acquired.kind ?? api?.releases[0]?.kind;
    const steps = eventsSince(state.trace, 0).filter(({ span }) => span.start > endedAt.span.start);
    this.lateUses.set(node, { node, value, isRelease, endedAt, kind, steps });
  }

  private noteRelease(node: CallNode, state: State, { argument, api }: SureRelease): void {
    const value = node.instruction.arguments[argument];
    const symbolic = value && evaluate(state, value);
    if (!symbolic || truthOf(state, symbolic) === false) return;
    const acquired = resourceAt(state, symbolic)?.acquired;
    const fits = api.releases.some(({ kind }) => kind.id === acquired?.kind.id);
    if (acquired && fits) this.wellReleased.add(acquired.id);
    // A wrapper may choose among allocators, and its summary keeps only one of them.
    if (acquired?.through === "api" && !fits && api === apiOf(node)) this.mismatched.set(node, acquired);
    else this.doubted.add(node);
    if (this.followed.has(node) && this.isOneHandle(symbolic) && !api.releases.some(({ kind }) => kind.isCounted))
      state.entries(RELEASED).add(symbolic.key, { handle: symbolic, node });
  }

  private reset(node: CallNode, state: State, chooser: string): void {
    const choices = this.cfg.nodes.filter((other) => catalogName(apiOf(other)?.name ?? "") === chooser);
    if (choices.length > 1) return;
    held(state).forEach(({ handle, acquired: { kind, call, node: made } }) => {
      if (
        endsWithContext({ kind, call }) &&
        call.via !== "subject" &&
        this.isOneHandle(handle) &&
        !choices.some(({ index }) => index > made.index)
      )
        state.entries(RELEASED).add(handle.key, { handle, node });
    });
  }

  /** Elements of arrays, values of earlier rounds and values of merged paths each share one name. */
  private isOneHandle(symbolic: SymbolicValue): boolean {
    if (isVolatile(symbolic) || isOfEarlierRound(symbolic)) return false;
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
        symbolic.kind === "initial" &&
        mentions(symbolic, (part) => part !== symbolic && objects.some(({ key }) => key === part.key));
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
    for (const { location, value } of state.bindings.values())
      if (location.kind !== "variable") changeable.set(value.key, value);
    const isShared = (handle: SymbolicValue): boolean =>
      handle.kind === "initial" && handle.location.kind !== "variable";
    this.forget(state, (handle) => changeable.has(handle.key) || isShared(handle));
  }

  private forget(state: State, isInDoubt: (handle: SymbolicValue, endedAt: number) => boolean): void {
    for (const released of state.entries(RELEASED).where(({ handle, node }) => isInDoubt(handle, node.index)))
      state.remove(RELEASED, released);
  }
}
