/** Only a few rounds of a loop are followed, so what it does to resources on some path it is taken to do in time. */
import { flatMap } from "../../base/collections";
import type { State } from "../../engine/state";
import type { Cfg, Node } from "../../ir/cfg";
import { fieldOf, type SyntaxNode } from "../../syntax/parser";
import { ancestorsOf, encloses } from "../../syntax/tree";
import { held, resourcesIn, update, type Resource } from "./resources";

function liesIn(node: Node | undefined, first: Node, end: Node): boolean {
  return node !== undefined && node.index >= first.index && node.index < end.index;
}

/** A loop that releases the elements of an array on some path, as under `if (i != rank)`, releases them all. */
export function finishSweeps(states: readonly State[], first: Node, end: Node): void {
  const isInside = (node: Node | undefined): boolean => liesIn(node, first, end);
  const swept = new Map<string, Node | undefined>();
  for (const state of states) {
    for (const { acquired, inElement, settledAt } of resourcesIn(state).values()) {
      if (inElement && isInside(settledAt) && !isInside(acquired.node)) swept.set(acquired.id, settledAt);
    }
  }
  for (const state of swept.size > 0 ? states : []) {
    for (const resource of held(state)) {
      if (swept.has(resource.acquired.id))
        update(state, resource, { status: "released", settledAt: swept.get(resource.acquired.id) });
    }
  }
}

/** Whether the node stands under a test, within the loop, of all that the loop's own test names: `if (i + 1 < n)`. */
function dependsOnRound({ syntax }: Cfg, node: Node, loop: SyntaxNode): boolean {
  const namesTestedBy = (statement: SyntaxNode): string[] => {
    const test = fieldOf(statement, "condition");
    return (test ? syntax.tokensOf(test) : []).filter(({ kind }) => kind === "name").map(({ text }) => text);
  };
  const own = namesTestedBy(loop);
  return ancestorsOf(node.syntax).some(
    (outer) =>
      outer.type === "if_statement" &&
      encloses(loop, outer) &&
      own.length > 0 &&
      own.every((name) => namesTestedBy(outer).includes(name)),
  );
}

/** A loop that acquires for its next round, unless it is in its last, holds nothing of that when it ends. */
export function finishRelay(cfg: Cfg, states: readonly State[], first: Node, end: Node): void {
  for (const state of states) {
    for (const resource of held(state)) {
      const { symbol, node } = resource.acquired;
      if (!liesIn(node, first, end) || !end.syntax || !dependsOnRound(cfg, node, end.syntax)) continue;
      const isReleasedAbove = ({ acquired, settledAt }: Resource): boolean =>
        acquired.symbol === symbol && liesIn(settledAt, first, node);
      const [earlier] = resourcesIn(state).where(isReleasedAbove);
      if (earlier) update(state, resource, { status: "released", settledAt: earlier.settledAt });
    }
  }
}

/** A loop that puts an older handle into an array on some path, as under `if (i == rank)`, does so in some round. */
export function finishFilling(states: readonly State[], first: Node, end: Node): void {
  const isOlder = ({ acquired }: Resource): boolean => acquired.node.index < first.index;
  const stored = flatMap(states, (state) => held(state).filter((one) => one.inElement && isOlder(one)));
  for (const state of stored.length > 0 ? states : []) {
    for (const resource of held(state)) {
      if (!resource.inElement && stored.some(({ handle }) => handle.key === resource.handle.key))
        update(state, resource, { status: "escaped", settledAt: end });
    }
  }
}
