/**
 * Confirms what a search of the graph suspects: that one path passes a node, then no barrier, and then a target.
 * It keeps states apart, so it runs in an execution of its own, and only for a suspect.
 */
import type { Checker } from "../../engine/checker";
import type { SummaryProvider } from "../../engine/context";
import { execute } from "../../engine/executor";
import { StateTable } from "../../engine/state-table";
import { createContext } from "../../engine/summarize";
import type { Cfg, Node } from "../../ir/cfg";

export interface PathQuery {
  readonly from: Node;
  readonly barriers: ReadonlySet<Node>;
  readonly targets: ReadonlySet<Node>;
}

const PASSED = { key: "passed" };
const OPEN = new StateTable<typeof PASSED>({ keyOf: ({ key }) => key, distinguish: ({ key }) => key });

/** The targets that such a path reaches. None if the function has too many paths to tell. */
export function feasibleTargets(cfg: Cfg, provider: SummaryProvider, { from, barriers, targets }: PathQuery): Node[] {
  const reached = new Set<Node>();
  const watcher: Checker = {
    name: "feasible paths",
    preNode(_, state, node) {
      if (targets.has(node) && state.entries(OPEN).size > 0) reached.add(node);
      if (node === from) state.put(OPEN, PASSED);
      else if (barriers.has(node)) state.tables[OPEN.index]?.clear();
    },
  };
  const { isOutOfBudget } = execute(createContext(cfg, provider, { watcher }));
  return isOutOfBudget ? [] : [...reached];
}
