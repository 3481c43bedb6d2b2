/** What comparisons that a state knows tell of other comparisons. Numbers are taken to be whole. */
import type { State } from "./state";
import type { SymbolicValue } from "./symbolic-values";

/** The least and the greatest value that comparisons with constants leave the value. */
function boundsOf({ constraints }: State, { key }: SymbolicValue): [least: number, greatest: number] {
  let [least, greatest] = [-Infinity, Infinity];
  for (const { symbolic, truth } of constraints.values()) {
    if (symbolic.kind !== "operation" || symbolic.operands[0]?.key !== key) continue;
    const bound = symbolic.operands[1];
    if (bound?.kind !== "constant") continue;
    if (symbolic.operator === "==" && truth) return [bound.value, bound.value];
    if (symbolic.operator !== "<") continue;
    if (truth) greatest = Math.min(greatest, Math.ceil(bound.value) - 1);
    else least = Math.max(least, bound.value);
  }
  return [least, greatest];
}

/** There are few facts, so a look at each is faster than making the key of one. */
function relationOf({ constraints }: State, left: SymbolicValue, right: SymbolicValue): "<" | "==" | ">" | undefined {
  for (const { symbolic, truth } of constraints.values()) {
    if (!truth || symbolic.kind !== "operation" || (symbolic.operator !== "<" && symbolic.operator !== "==")) continue;
    const [first, second] = [symbolic.operands[0]?.key, symbolic.operands[1]?.key];
    if (first === left.key && second === right.key) return symbolic.operator;
    if (first === right.key && second === left.key) return symbolic.operator === "<" ? ">" : "==";
  }
  return undefined;
}

export function isLess(state: State, left: SymbolicValue, right: SymbolicValue): boolean | undefined {
  if (state.constraints.size === 0) return undefined;
  if (right.kind === "constant") {
    const [least, greatest] = state.constraints.get(left.key)?.truth === false ? [0, 0] : boundsOf(state, left);
    return greatest < right.value ? true : least >= right.value ? false : undefined;
  }
  const relation = relationOf(state, left, right);
  return relation && relation === "<";
}

export function areApart(state: State, left: SymbolicValue, right: SymbolicValue): boolean {
  if (state.constraints.size === 0) return false;
  if (right.kind === "named") return false;
  if (right.kind !== "constant") return (relationOf(state, left, right) ?? "==") !== "==";
  const [least, greatest] = boundsOf(state, left);
  return right.value < least || right.value > greatest;
}
