import type { SourceLanguage } from "../frontends/language";
import type { Cfg, Node } from "../ir/cfg";
import type { Liveness } from "../ir/liveness";
import type { CallNode } from "../ir/search";
import type { ResourceKind, Setting } from "../models/types";
import type { ClassOutline, FunctionOutline } from "../syntax/outline-types";
import type { AnyChecker, Checker, Listeners } from "./checker";
import type { State } from "./state";
import type { Summary } from "./summary-types";
import type { ClassName, SymbolicValue } from "./symbolic-values";

/**
 * How many calls deep callees are followed. Too low misses wrappers of wrappers; each level more reads a much larger
 * part of the project. Counting depth also ends recursion, with a result that does not depend on what was asked first.
 */
export const CALL_DEPTH = 4;

/** What a destructor tells of the functions that the catalog does not know, by the member that they concern. */
export interface InferredModel {
  readonly resources: ReadonlyMap<string, ResourceKind>;
  /** A setting's id is the name of the function that both changes and restores it. */
  readonly settings: ReadonlyMap<string, Setting>;
}

/** What the names in a function suggest that it does. Far cheaper than its summary. */
export interface Hints {
  /** It acquires something of CUDA's, or reads or changes some state. */
  readonly opens: boolean;
  /** It reads a setting, itself or through a few wrappers. */
  readonly saves: boolean;
  /** It gives host memory. */
  readonly allocates: boolean;
  readonly closes: boolean;
  /** It throws by itself or through a macro, or is a way of ending the process. */
  readonly leaves: boolean;
}

/** How far something that a function makes may get: nowhere, into its own object, or to its caller too. */
export type Reach = "none" | "receiver" | "caller";

/** What a function's summary may hold. Far cheaper than that summary, and surer than its hints. */
export interface Prospects {
  readonly resource: Reach;
  /** The former value of a setting. */
  readonly saved: Reach;
  readonly changesSetting: boolean;
  readonly changesBracket: boolean;
}

/** How long a body is, as coarsely as an execution needs it, so that most edits to it concern no caller. */
export type Extent = "trivial" | "short" | "long";

/** In tokens. */
const [MAX_TRIVIAL_SIZE, MAX_SHORT_SIZE] = [20, 375];

export function extentOf({ size }: FunctionOutline): Extent {
  return size < MAX_TRIVIAL_SIZE ? "trivial" : size <= MAX_SHORT_SIZE ? "short" : "long";
}

/** What the executor asks of the project. */
export interface SummaryProvider {
  /** They take part in every execution, in this order. */
  readonly checkers: readonly AnyChecker[];
  /** Any call may throw unless it surely does not. */
  readonly isWorstView?: boolean;
  /** Whether an unresolved check is taken to throw, to see what would then be lost. */
  readonly unknownChecksThrow: boolean;
  /** As in `Settings`. */
  readonly prefilters: boolean;
  /** Undefined if the body cannot be read or lies too many calls away. */
  summary(outline: FunctionOutline): Summary | undefined;
  hints(outline: FunctionOutline): Hints;
  prospects(outline: FunctionOutline): Prospects;
  extent(outline: FunctionOutline): Extent;
  languageOf(cfg: Cfg): SourceLanguage;
  /** What the project shows of an unresolved callee tells that it does not keep that argument. */
  borrowsArgument(call: CallNode, argument: number): boolean;
  classOf(name: ClassName): ClassOutline | undefined;
  /** The catalog's or the configuration's. */
  resourceKind(id: string): ResourceKind | undefined;
  /** Whether the class's destructor may release what the field holds. */
  cleansUp(owner: ClassOutline, field: string): boolean;
}

/** What a constructor's class tells of it. */
export interface ClassSummary {
  readonly inferredModel: InferredModel;
  readonly destructor: Summary | undefined;
}

export interface ExecutionOptions {
  /** The execution is for a summary, so it keeps what concerns the caller. */
  readonly forSummary?: boolean;
  /** For where a full execution takes too long. `reduced` follows as few paths as still show each resource, `minimal` a handful. */
  readonly precision?: "reduced" | "minimal";
  /** Own only what this node acquires. */
  readonly focus?: Node;
  readonly ofClass?: ClassSummary;
  /** Runs after the provider's checkers, in this execution alone. */
  readonly watcher?: AnyChecker;
}

export interface Context extends Omit<ExecutionOptions, "watcher"> {
  readonly cfg: Cfg;
  readonly liveness: Liveness;
  readonly summaryProvider: SummaryProvider;
  readonly listeners: Listeners;
  /** A watcher looks at each node, so none is passed over, and every callee is read. */
  readonly isWatched: boolean;
  /** An unresolved check, here or in a callee, has been found able to fail. */
  hasUnknownCheck: boolean;
  /** By the key of a location, the callee whose result was read from it. */
  readonly getters: Map<string, string>;
  lambdaSummary(cfg: Cfg): Summary | undefined;
  report<Report>(checker: Checker<Report>, report: Report): void;
  /** Those that were made on the way, each once. */
  reportsOf<Report>(checker: Checker<Report>): readonly Report[];
}

/** A way on from a call. */
export interface Continuation {
  readonly state: State;
  readonly result: SymbolicValue;
  readonly throws?: boolean;
}
