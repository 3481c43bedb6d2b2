/** Executes a function for its own sake, and gathers what its exits show. */
import { tooManyPaths } from "../base/unreadable";
import type { Context, Observer, SummaryProvider } from "../engine/context";
import { BudgetExceeded, execute } from "../engine/executor";
import { judgeEndings, type Ending } from "../engine/exits";
import type { FunctionFacts, Move, NullStringUse } from "../engine/function-facts";
import type { State } from "../engine/state";
import { createContext } from "../engine/summarize";
import type { Cfg, Node } from "../ir/cfg";
import { isHostMemory } from "../models/lookup";
import { callsCuda, hasSomethingToFollow } from "./prefilter";
import { ResourceLedger } from "./resources/ledger";
import { ChangeLedger, type ClassSummary } from "./saved-state/ledger";

type Watcher = Pick<Observer, "visit" | "move">;

/** A larger graph would use up the budget of a full execution anyway. */
const MAX_THOROUGH_NODES = 1400;

/** `ofClass` is given for a constructor. Throws `Unreadable` if the function has too many paths. */
export function analyse(cfg: Cfg, summaryProvider: SummaryProvider, ofClass?: ClassSummary): FunctionFacts {
  const inferredModel = ofClass?.inferredModel;
  const nullStrings: NullStringUse[] = [];
  const unknownChecks = new Set<Node>();
  let dependsOnUnknownCheck = false;
  const attempt = (
    options: Pick<Context, "focus" | "precision">,
    watcher?: Watcher,
  ): Pick<FunctionFacts, "resources" | "changes"> | undefined => {
    const endings: Ending[] = [];
    const observer: Observer = {
      visit: watcher?.visit,
      move: watcher?.move,
      exit: (state, by) => endings.push({ state, by }),
      nullStringUsed: (lookup, use, argument) => nullStrings.push({ lookup, use, argument }),
      unknownCheck: (node) => unknownChecks.add(node),
      mayLeave: (state) => (dependsOnUnknownCheck ||= state.changes.size > 0 || state.held().length > 0),
    };
    const context = createContext(cfg, summaryProvider, observer, { forSummary: false, ...options, inferredModel });
    try {
      execute(context);
    } catch (error) {
      if (error instanceof BudgetExceeded) return undefined;
      throw error;
    }
    const [resources, changes] = [new ResourceLedger(), new ChangeLedger(ofClass)];
    for (const { state, by, isError } of judgeEndings(cfg, endings)) {
      resources.exit(context, state, by, isError);
      changes.exit(cfg, state, by, isError);
    }
    return { resources: resources.facts(context), changes: changes.facts() };
  };

  const whole =
    !summaryProvider.prefilters || hasSomethingToFollow(cfg, summaryProvider, inferredModel)
      ? ((cfg.nodes.length < MAX_THOROUGH_NODES ? attempt({}) : undefined) ?? attempt({ precision: "reduced" }))
      : { resources: [], changes: [] };
  const found = whole ?? attempt({ precision: "minimal" });
  if (!found) throw tooManyPaths();
  return {
    cfg,
    ...found,
    usesCuda:
      callsCuda(cfg) ||
      found.resources.some(({ acquired }) => !isHostMemory(acquired.kind) && acquired.through !== "inferred"),
    nullStrings: [...nullStrings],
    unknownChecks: [...unknownChecks],
    dependsOnUnknownCheck,
    isPartial: !whole,
    movesAround: (focus) => {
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
      const watcher: Watcher = {
        visit: (from, state) => (start = { from, before: snapshotOf(state) }),
        move: (to, state) => moves.push({ from: start.from, before: start.before, to, after: snapshotOf(state) }),
      };
      return attempt({ focus }, watcher) && moves;
    },
  };
}
