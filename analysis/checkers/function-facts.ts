/** What the checkers find in one function, for the rules to judge. */
import type { ReportOf } from "../engine/checker";
import type { State } from "../engine/state";
import type { Cfg, Node } from "../ir/cfg";
import type { CHECKERS } from "./registry";

export type Reports = { readonly [Key in keyof typeof CHECKERS]: readonly ReportOf<(typeof CHECKERS)[Key]>[] };

/** One way from a node to the next. */
export interface Move {
  readonly from: Node;
  readonly to: Node;
  readonly before: State;
  readonly after: State;
}

export interface FunctionFacts extends Reports {
  readonly cfg: Cfg;
  /** It calls CUDA itself, or acquires a CUDA resource through a wrapper. */
  readonly usesCuda: boolean;
  /** The executor ran out of budget, and followed only a handful of the paths. */
  readonly isPartial: boolean;
  /**
   * Executes again, following just what `focus` acquires, and gives every move that it makes: what a fix needs to
   * know what is held where. Undefined if that takes too long.
   */
  movesAround(focus: Node): readonly Move[] | undefined;
}
