import type { Move, State } from "../../analysis/api/database";

/** What a function has to undo before it leaves: a resource to release, or a state to restore. */
export interface Obligation {
  /** The executor's moves on the paths that incur it. */
  readonly moves: readonly Move[];
  /** Whether discharging it keeps the function's behaviour on every path, apart from the fault. */
  readonly isSafe: boolean;
  isOwed(state: State): boolean;
}

/** The moves that discharge it or hand it on. */
export function settlingMoves(obligation: Pick<Obligation, "moves" | "isOwed">): Move[] {
  return obligation.moves.filter(({ before, after }) => obligation.isOwed(before) && !obligation.isOwed(after));
}
