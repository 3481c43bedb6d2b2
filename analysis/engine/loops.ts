/** What the executor assumes of a loop, of which it follows only a few rounds. */
import { flatMap } from "../base/collections";
import type { Branch, Node } from "../ir/cfg";
import { partsOf } from "../ir/search";
import { locate } from "./memory";
import type { State } from "./state";
import { conjure, isStatusValue, subjectOf, type SymbolicValue } from "./symbolic-values";

/**
 * The body of a loop may have changed what its test reads, in ways that the executor does not see. Mostly it has not, so
 * no report may rest on a later test that comes out the other way.
 */
export function forget(state: State, condition: SymbolicValue): void {
  if (isStatusValue(condition)) return;
  if (state.constraints.has(condition.key)) state.forgotten.add(subjectOf(condition).key, true);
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

/** The list that a loop goes through may be known for more rounds than are followed, and the path must still come out. */
export function walksKnownList(condition: SymbolicValue): boolean {
  const { kind } = subjectOf(condition);
  return kind === "address" || kind === "valueSet";
}
