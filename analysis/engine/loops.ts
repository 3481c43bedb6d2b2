/** What the executor assumes of a loop, of which it follows only a few rounds. */
import { flatMap } from "../base/collections";
import type { Branch, Cfg, Node } from "../ir/cfg";
import { partsOf } from "../ir/search";
import { fieldOf, type SyntaxNode } from "../syntax/parser";
import { ancestorsOf, encloses } from "../syntax/tree";
import { locate } from "./memory";
import type { Resource, State } from "./state";
import { conjure, isStatusValue, type SymbolicValue } from "./symbolic-values";

/** The body of a loop may have changed what its test reads, in ways that the executor does not see. */
export function forget(state: State, condition: SymbolicValue): void {
  if (isStatusValue(condition)) return;
  state.constraints.delete(condition.key);
  if (condition.kind === "operation") for (const operand of condition.operands) forget(state, operand);
}

/**
 * For a loop whose test would repeat it for ever. If that reads a flag outside the function's own variables, another
 * thread or a callee changes it, and so its value is forgotten.
 */
export function waitsForOthers(state: State, { condition }: Branch, node: Node): boolean {
  const flags = flatMap(partsOf(condition), (part) => (part.kind === "read" ? locate(state, part.place) : [])).filter(
    (location) => location.kind !== "variable" && state.bindings.get(location.key)?.value.kind === "constant",
  );
  flags.forEach((flag, at) => state.store(flag, conjure(node.index, `flag${at}`, "value")));
  return flags.length > 0;
}

function liesIn(node: Node | undefined, first: Node, end: Node): boolean {
  return node !== undefined && node.index >= first.index && node.index < end.index;
}

/** A loop that releases the elements of an array on some path, as under `if (i != rank)`, releases them all. */
export function finishSweeps(states: readonly State[], first: Node, end: Node): void {
  const isInside = (node: Node | undefined): boolean => liesIn(node, first, end);
  const swept = new Map<string, Node | undefined>();
  for (const state of states) {
    for (const { acquired, inElement, settledAt } of state.resources.values()) {
      if (inElement && isInside(settledAt) && !isInside(acquired.node)) swept.set(acquired.id, settledAt);
    }
  }
  for (const state of swept.size > 0 ? states : []) {
    for (const resource of state.held()) {
      if (swept.has(resource.acquired.id))
        state.update(resource, { status: "released", settledAt: swept.get(resource.acquired.id) });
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
    for (const resource of state.held()) {
      const { symbol, node } = resource.acquired;
      if (!liesIn(node, first, end) || !end.syntax || !dependsOnRound(cfg, node, end.syntax)) continue;
      const isReleasedAbove = ({ acquired, settledAt }: Resource): boolean =>
        acquired.symbol === symbol && liesIn(settledAt, first, node);
      const [earlier] = state.resources.where(isReleasedAbove);
      if (earlier) state.update(resource, { status: "released", settledAt: earlier.settledAt });
    }
  }
}

/** A loop that puts an older handle into an array on some path, as under `if (i == rank)`, does so in some round. */
export function finishFilling(states: readonly State[], first: Node, end: Node): void {
  const isOlder = ({ acquired }: Resource): boolean => acquired.node.index < first.index;
  const stored = flatMap(states, (state) => state.held().filter((one) => one.inElement && isOlder(one)));
  for (const state of stored.length > 0 ? states : []) {
    for (const resource of state.held()) {
      if (!resource.inElement && stored.some(({ handle }) => handle.key === resource.handle.key))
        state.update(resource, { status: "escaped", settledAt: end });
    }
  }
}
