/** What the executor finds in one function, for the rules to judge. */
import type { Cfg, Node } from "../ir/cfg";
import type { ClassOutline } from "../syntax/outline-types";
import type { Acquired, Change, State } from "./state";
import type { TraceEvent } from "./trace";

export interface Exit {
  readonly by: "return" | "throw";
  /** It throws, or returns something that tells of a failure. */
  readonly isError: boolean;
  /** From the acquisition or change to the exit. */
  readonly steps: readonly TraceEvent[];
}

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

export interface ChangeFacts {
  readonly change: Change;
  /** The exits that leave it in force although they should not, the clearest first. */
  readonly exits: readonly Exit[];
  /** Only the destructor undoes it. */
  readonly isUndoneByDestructor: boolean;
}

export interface NullStringUse {
  readonly lookup: Node;
  readonly use: Node;
  /** Which argument of the use it is. */
  readonly argument: number;
}

/** One way from a node to the next. */
export interface Move {
  readonly from: Node;
  readonly to: Node;
  readonly before: State;
  readonly after: State;
}

export interface FunctionFacts {
  readonly cfg: Cfg;
  /** It calls CUDA itself, or acquires a CUDA resource through a wrapper. */
  readonly usesCuda: boolean;
  readonly resources: readonly ResourceFacts[];
  readonly changes: readonly ChangeFacts[];
  readonly nullStrings: readonly NullStringUse[];
  readonly unknownChecks: readonly Node[];
  /** An unknown check, here or in a callee, may fail while something is held or changed. */
  readonly dependsOnUnknownCheck: boolean;
  /** The executor ran out of budget, and followed only a handful of the paths. */
  readonly isPartial: boolean;
  /**
   * Executes again, following just what `focus` acquires, and gives every move that it makes: what a fix needs to
   * know what is held where. Undefined if that takes too long.
   */
  movesAround(focus: Node): readonly Move[] | undefined;
}
