/** What can follow a node before something else has happened. */
import { feasibleTargets } from "../../checkers/feasible-paths/checker";
import { successors, type Node } from "../../ir/cfg";
import type { Expressions } from "../expressions/expressions";

type Test = (node: Node) => boolean;

/** The nodes that follow with nothing thrown, up to and with the first barriers. */
export function stretchAfter(from: Node, isBarrier: Test): { nodes: Node[]; barriers: Set<Node> } {
  const onward = (node: Node): Node[] =>
    node.instruction.kind === "branch" ? successors(node) : node.next ? [node.next] : [];
  const found = new Set(onward(from));
  const barriers = new Set<Node>();
  for (const node of found) {
    if (isBarrier(node)) barriers.add(node);
    else if (node.instruction.kind !== "throw") for (const next of onward(node)) found.add(next);
  }
  return { nodes: [...found], barriers };
}

/** The targets that a feasible path reaches before any barrier, nearest first. A barrier can be a target. */
export function reachedBefore(
  { project, cfg }: Pick<Expressions, "project" | "cfg">,
  from: Node,
  isBarrier: Test,
  isTarget: Test,
): Node[] {
  const { nodes, barriers } = stretchAfter(from, isBarrier);
  const suspects = nodes.filter(isTarget);
  if (suspects.length === 0) return [];
  const confirmed = feasibleTargets(cfg, project.summaryProvider, { from, barriers, targets: new Set(suspects) });
  return suspects.filter((node) => confirmed.includes(node));
}
