/** What the walk assumes of a loop, of which it follows only a few rounds. */
import { flatMap } from "../collections";
import type { Node } from "../flow/graph";
import type { Resource, State } from "./state";
import type { Term } from "./terms";

/** The body of a loop may have changed what its test reads, in ways that the walk does not see. */
export function forget(state: State, condition: Term): void {
  if (condition.kind === "fresh" && condition.origin === "status") return;
  state.facts.delete(condition.key);
  if (condition.kind === "operation") for (const operand of condition.operands) forget(state, operand);
}

/** A loop that releases the elements of an array on some path, as under `if (i != rank)`, releases them all. */
export function finishSweeps(states: readonly State[], first: Node, end: Node): void {
  const isInside = (node: Node | undefined): boolean =>
    node !== undefined && node.index >= first.index && node.index < end.index;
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

/** A loop that puts an older handle into an array on some path, as under `if (i == rank)`, does so in some round. */
export function finishFilling(states: readonly State[], first: Node, end: Node): void {
  const isOlder = ({ acquired }: Resource): boolean => acquired.node.index < first.index;
  const stored = flatMap(states, (state) => state.held().filter((one) => one.inElement && isOlder(one)));
  for (const state of stored.length > 0 ? states : []) {
    for (const resource of state.held()) {
      if (!resource.inElement && stored.some(({ handle }) => handle.key === resource.handle.key))
        state.update(resource, { status: "kept", settledAt: end });
    }
  }
}
