import type { Cfg, Node } from "../ir/cfg";
import type { Liveness } from "../ir/liveness";
import type { ResourceKind, Setting } from "../models/types";
import type { ClassOutline, FunctionOutline } from "../syntax/outline-types";
import type { State } from "./state";
import type { Summary } from "./summary-types";
import type { Location, SymbolicValue } from "./symbolic-values";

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
  /** Whether the class's destructor may release what the field holds. */
  cleansUp(owner: ClassOutline, field: string): boolean;
}

export interface Observer {
  exit(state: State, by: "return" | "throw"): void;
  /** Before the node runs. The state is changed afterwards, so it must be cloned to be kept. */
  visit?(node: Node, state: State): void;
  /** After the node that was last visited has run, once for each way on. */
  move?(to: Node, state: State): void;
  release?(symbolic: SymbolicValue, node: Node): void;
  /** It goes where the executor cannot follow, alone or inside something else. */
  escaped?(symbolic: SymbolicValue, surely: boolean): void;
  nullStringUsed?(lookup: Node, use: Node, argument: number): void;
  unknownCheck?(node: Node): void;
  /** An unresolved check, here or in a callee, may fail in this state, and then throw or return. */
  mayLeave?(state: State): void;
  /** Some paths were dropped, to keep their number down. */
  disjunctsDropped?(): void;
  written?(location: Location, value: SymbolicValue): void;
}

export interface Context {
  readonly cfg: Cfg;
  readonly liveness: Liveness;
  readonly summaryProvider: SummaryProvider;
  readonly observer: Observer;
  /** The executor is for a summary, so it keeps what concerns the caller. */
  readonly forSummary: boolean;
  /** For where a full execution takes too long. `reduced` follows as few paths as still show each resource, `minimal` a handful. */
  readonly precision?: "reduced" | "minimal";
  /** Track only what this node acquires. */
  readonly focus?: Node;
  readonly inferredModel?: InferredModel;
  /** By the key of a location, the callee whose result was read from it. */
  readonly getters: Map<string, string>;
  lambdaSummary(cfg: Cfg): Summary | undefined;
}

/** A way on from a call. */
export interface Continuation {
  readonly state: State;
  readonly result: SymbolicValue;
  readonly throws?: boolean;
}
