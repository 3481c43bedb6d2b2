/** Executes a function for its own sake, and gathers the checkers' reports. */
import { tooManyPaths } from "../base/unreadable";
import type { AnyChecker, Checker } from "../engine/checker";
import type { ClassSummary, Context, SummaryProvider } from "../engine/context";
import { execute } from "../engine/executor";
import type { State } from "../engine/state";
import { createContext } from "../engine/summarize";
import type { Cfg, Node } from "../ir/cfg";
import { isHostMemory } from "../models/lookup";
import { callsCuda } from "./calls";
import type { FunctionFacts, Move, Reports } from "./function-facts";
import { CHECKERS } from "./registry";

/** A larger graph would use up the budget of a full execution anyway. */
const MAX_THOROUGH_NODES = 1400;

function reportsBy(reportsOf: (checker: AnyChecker) => readonly unknown[]): Reports {
  return Object.fromEntries(Object.entries(CHECKERS).map(([key, checker]) => [key, reportsOf(checker)])) as Reports;
}

const NO_REPORTS = reportsBy(() => []);

export function interestsAChecker(cfg: Cfg, provider: SummaryProvider, ofClass: ClassSummary | undefined): boolean {
  return provider.checkers.some((checker) => checker.isInterested?.(cfg, provider, ofClass));
}

/** `ofClass` is given for a constructor. Throws `Unreadable` if the function has too many paths. */
export function analyse(cfg: Cfg, provider: SummaryProvider, ofClass?: ClassSummary): FunctionFacts {
  const attempt = (precision?: Context["precision"]): Reports | undefined => {
    const context = createContext(cfg, provider, { precision, ofClass });
    const { endings, isOutOfBudget } = execute(context);
    if (isOutOfBudget) return undefined;
    return reportsBy((checker) => [...context.reportsOf(checker), ...(checker.endFunction?.(context, endings) ?? [])]);
  };
  const whole =
    !provider.prefilters || interestsAChecker(cfg, provider, ofClass)
      ? ((cfg.nodes.length < MAX_THOROUGH_NODES ? attempt() : undefined) ?? attempt("reduced"))
      : NO_REPORTS;
  const reports = whole ?? attempt("minimal");
  if (!reports) throw tooManyPaths();
  return {
    cfg,
    ...reports,
    usesCuda:
      callsCuda(cfg) ||
      reports.resources.some(({ acquired }) => !isHostMemory(acquired.kind) && acquired.through !== "inferred"),
    isPartial: !whole,
    movesAround: (focus) => movesAround(cfg, provider, ofClass, focus),
  };
}

function movesAround(
  cfg: Cfg,
  provider: SummaryProvider,
  ofClass: ClassSummary | undefined,
  focus: Node,
): Move[] | undefined {
  const moves: Move[] = [];
  let start: Pick<Move, "from" | "before">;
  // A state mostly passes a node unchanged, and what a fix works out for one snapshot then serves for the next.
  const snapshots = new Map<State, State>();
  const snapshotOf = (state: State): State => {
    const last = snapshots.get(state);
    if (last?.isCloneOf(state)) return last;
    const snapshot = state.clone();
    snapshots.set(state, snapshot);
    return snapshot;
  };
  const watcher: Checker = {
    name: "moves",
    preNode: (_, state, from) => (start = { from, before: snapshotOf(state) }),
    postNode: (_, state, to) => moves.push({ from: start.from, before: start.before, to, after: snapshotOf(state) }),
  };
  return execute(createContext(cfg, provider, { focus, ofClass, watcher })).isOutOfBudget ? undefined : moves;
}
