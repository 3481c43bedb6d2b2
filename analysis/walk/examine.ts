/** Walks a function for its own sake, and gathers what its exits show. */
import { isHostMemory } from "../catalog/lookup";
import type { Graph, Node } from "../flow/graph";
import { tooManyPaths } from "../syntax/unreadable";
import { ChangeLedger } from "./change-ledger";
import type { Context, Knowledge, Lessons, Observer } from "./context";
import { judgeEndings, type Ending } from "./exits";
import type { FunctionFacts, Move, NullStringUse } from "./function-facts";
import { ResourceLedger } from "./resource-ledger";
import type { State } from "./state";
import type { Summary } from "./summary-types";
import { callsCuda, hasSomethingToFollow } from "./triage";
import { BudgetExceeded, createContext, walk } from "./walker";

export interface ClassKnowledge {
  readonly lessons: Lessons;
  readonly destructor: Summary | undefined;
}

type Watcher = Pick<Observer, "visit" | "move">;

/** A larger graph would use up the budget of a full walk anyway. */
const MAX_THOROUGH_NODES = 1400;

/** `ofClass` is given for a constructor. Throws `Unreadable` if the function has too many paths. */
export function examine(graph: Graph, knowledge: Knowledge, ofClass?: ClassKnowledge): FunctionFacts {
  const lessons = ofClass?.lessons;
  const nullStrings: NullStringUse[] = [];
  const unknownChecks = new Set<Node>();
  let dependsOnUnknownCheck = false;
  const attempt = (
    options: Pick<Context, "focus" | "thrift">,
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
    const context = createContext(graph, knowledge, observer, { forSummary: false, ...options, lessons });
    try {
      walk(context);
    } catch (error) {
      if (error instanceof BudgetExceeded) return undefined;
      throw error;
    }
    const [resources, changes] = [new ResourceLedger(), new ChangeLedger(ofClass)];
    for (const { state, by, isError } of judgeEndings(graph, endings)) {
      resources.exit(context, state, by, isError);
      changes.exit(graph, state, by, isError);
    }
    return { resources: resources.facts(context), changes: changes.facts() };
  };

  const whole =
    !knowledge.prefilters || hasSomethingToFollow(graph, knowledge, lessons)
      ? ((graph.nodes.length < MAX_THOROUGH_NODES ? attempt({}) : undefined) ?? attempt({ thrift: "frugal" }))
      : { resources: [], changes: [] };
  const found = whole ?? attempt({ thrift: "scant" });
  if (!found) throw tooManyPaths();
  return {
    graph,
    ...found,
    usesCuda:
      callsCuda(graph) ||
      found.resources.some(({ acquired }) => !isHostMemory(acquired.kind) && acquired.through !== "learnt"),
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
