/** How a kind of path state joins an execution. The executor knows values, branches, calls and exits, and no more. */
import type { Branch, Cfg, Node } from "../ir/cfg";
import type { CallSite } from "./call-site";
import type { Context, Continuation, Reach, SummaryProvider } from "./context";
import type { State } from "./state";
import type { Outcome, SummaryEntry } from "./summary-types";
import type { Location, SymbolicValue } from "./symbolic-values";
import type { Translation } from "./translation";

/** A way out of the function. */
export interface Ending {
  readonly state: State;
  readonly by: "return" | "throw";
  /** It throws, or returns something that tells of a failure. */
  readonly isError: boolean;
}

/** A way on from a branch. */
export interface Successor {
  readonly state: State;
  readonly to: Node;
}

export interface Write {
  readonly location: Location;
  readonly value: SymbolicValue;
  readonly node: Node;
  /** The location may be another one, or stands for many, so the value is added to what it holds. */
  readonly isWeak: boolean;
}

export interface Release {
  /** What was given, and the allocations that it points into. */
  readonly pointers: readonly SymbolicValue[];
  /** The ids of the kinds of resource that the call releases. */
  readonly fits: readonly string[];
  /** It ends a registration or a mapping, and leaves the memory itself alone. */
  readonly onlyIfItFits: boolean;
  readonly node: Node;
}

/** One ending, as the function's summary will show it. */
export interface SummaryExit {
  readonly exit: Outcome["exit"];
  /** The states of all the function's endings. */
  readonly all: readonly State[];
  /** How far a value gets through the result and the writes that the summary tells of. */
  reachOf(value: SymbolicValue): Reach;
}

/** One outcome of a callee, as it is played in a caller. */
export interface AppliedOutcome<Entry extends SummaryEntry = SummaryEntry> {
  readonly outcome: Outcome;
  /** This checker's entries, each with its values in the caller's terms. */
  readonly entries: readonly {
    readonly entry: Entry;
    readonly value: SymbolicValue;
    readonly subject?: SymbolicValue;
  }[];
  /** The result, and all that is written, in the caller's terms. */
  readonly outputs: readonly SymbolicValue[];
  readonly translation: Translation;
}

/**
 * A checker keeps its path state in tables (`state-table.ts`), which the executor copies, joins and renames for it.
 * Each callback may change the state that it is given. `Report` is what it finds, and `Entry` what it tells callers.
 */
export interface Checker<Report = never, Entry extends SummaryEntry = SummaryEntry> {
  /** Marks its entries in summaries. */
  readonly name: string;
  /** Whether the function can give it a report. One that interests no checker is not executed. */
  isInterested?(cfg: Cfg, provider: SummaryProvider, ofClass: Context["ofClass"]): boolean;

  /** Before a node runs. The state is changed afterwards, so it must be cloned to be kept. */
  preNode?(context: Context, state: State, node: Node): void;
  /** After the node has run, once for each way on. */
  postNode?(context: Context, state: State, to: Node): void;
  /** Takes the executor's place for a call, by giving its ways on. */
  evalCall?(state: State, site: CallSite): Continuation[] | undefined;
  /**
   * After a library call or a launch; may give the call's result. The outcome is `open` where the path has not forked
   * on it, as for a copy: its status is decided only when the code tests it.
   */
  postCall?(state: State, site: CallSite, outcome: "ok" | "failed" | "open"): SymbolicValue | void;
  /** A call whose body is not followed. */
  unresolvedCall?(state: State, site: CallSite): void;
  /** A check whose definition is not found is given a status, and is taken to end the process on a failure. */
  unknownCheck?(site: CallSite): void;
  /** Such a check, here or in a callee, may fail in this state, and could in truth throw or return. */
  mayLeave?(context: Context, failed: State): void;
  /** Takes the executor's place for a branch that the constraints leave open, by giving its ways on. */
  evalBranch?(
    context: Context,
    state: State,
    node: Node,
    branch: Branch,
    condition: SymbolicValue,
  ): Successor[] | undefined;
  /** Where all the paths through a loop meet. Its nodes lie from `first` up to `end`. */
  endLoop?(context: Context, states: readonly State[], first: Node, end: Node): void;

  /** Before a location is written. */
  write?(state: State, write: Write): void;
  /** The path has learnt whether a value is true. */
  assume?(state: State, value: SymbolicValue, truth: boolean): void;
  /** Something has failed on the path. */
  fail?(state: State): void;

  // These four come from this function's calls, and are played again from the summaries of its callees.
  release?(state: State, release: Release): void;
  /** The values go where the executor cannot follow; `surely` if that is known to keep them. */
  escape?(state: State, values: ReadonlyMap<string, SymbolicValue>, surely: boolean, node: Node): void;
  /** A context is destroyed, with all that was made in it. */
  tearDown?(state: State, node: Node): void;
  /** That argument of the node is used as a C string. */
  readText?(context: Context, value: SymbolicValue, node: Node, argument: number): void;

  summarize?(state: State, exit: SummaryExit): Entry[];
  apply?(state: State, site: CallSite, applied: AppliedOutcome<Entry>): void;
  /** Judges the function by all its ways out. Reports can also be made on the way, with `context.report`. */
  endFunction?(context: Context, endings: readonly Ending[]): readonly Report[];
}

export type AnyChecker = Checker<unknown>;
export type ReportOf<Of> = Of extends Checker<infer Report> ? Report : never;

type Callback = Exclude<keyof AnyChecker, "name" | "isInterested">;

/** For each callback, the checkers that have it, in their order. Most have few, and some are called at every step. */
export type Listeners = { readonly [Name in Callback]: readonly (AnyChecker & Required<Pick<AnyChecker, Name>>)[] };

export function listenersOf(checkers: readonly AnyChecker[]): Listeners {
  const having = <Name extends Callback>(name: Name): Listeners[Name] =>
    checkers.filter((checker) => checker[name] !== undefined) as unknown as Listeners[Name];
  return {
    preNode: having("preNode"),
    postNode: having("postNode"),
    evalCall: having("evalCall"),
    postCall: having("postCall"),
    unresolvedCall: having("unresolvedCall"),
    unknownCheck: having("unknownCheck"),
    mayLeave: having("mayLeave"),
    evalBranch: having("evalBranch"),
    endLoop: having("endLoop"),
    write: having("write"),
    assume: having("assume"),
    fail: having("fail"),
    release: having("release"),
    escape: having("escape"),
    tearDown: having("tearDown"),
    readText: having("readText"),
    summarize: having("summarize"),
    apply: having("apply"),
    endFunction: having("endFunction"),
  };
}
