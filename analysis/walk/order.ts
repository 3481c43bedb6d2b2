/** What comparisons that a state knows tell of other comparisons. Numbers are taken to be whole. */
import type { State } from "./state";
import type { Term } from "./terms";

/** The least and the greatest value that comparisons with constants leave the term. */
function boundsOf({ facts }: State, { key }: Term): [least: number, greatest: number] {
  let [least, greatest] = [-Infinity, Infinity];
  for (const { term, truth } of facts.values()) {
    if (term.kind !== "operation" || term.operands[0]?.key !== key) continue;
    const bound = term.operands[1];
    if (bound?.kind !== "constant") continue;
    if (term.operator === "==" && truth) return [bound.value, bound.value];
    if (term.operator !== "<") continue;
    if (truth) greatest = Math.min(greatest, Math.ceil(bound.value) - 1);
    else least = Math.max(least, bound.value);
  }
  return [least, greatest];
}

/** There are few facts, so a look at each is faster than making the key of one. */
function relationOf({ facts }: State, left: Term, right: Term): "<" | "==" | ">" | undefined {
  for (const { term, truth } of facts.values()) {
    if (!truth || term.kind !== "operation" || (term.operator !== "<" && term.operator !== "==")) continue;
    const [first, second] = [term.operands[0]?.key, term.operands[1]?.key];
    if (first === left.key && second === right.key) return term.operator;
    if (first === right.key && second === left.key) return term.operator === "<" ? ">" : "==";
  }
  return undefined;
}

export function isLess(state: State, left: Term, right: Term): boolean | undefined {
  if (state.facts.size === 0) return undefined;
  if (right.kind === "constant") {
    const [least, greatest] = state.facts.get(left.key)?.truth === false ? [0, 0] : boundsOf(state, left);
    return greatest < right.value ? true : least >= right.value ? false : undefined;
  }
  const relation = relationOf(state, left, right);
  return relation && relation === "<";
}

export function areApart(state: State, left: Term, right: Term): boolean {
  if (state.facts.size === 0) return false;
  if (right.kind === "named") return false;
  if (right.kind !== "constant") return (relationOf(state, left, right) ?? "==") !== "==";
  const [least, greatest] = boundsOf(state, left);
  return right.value < least || right.value > greatest;
}
