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

function isKnown({ facts }: State, operator: "<" | "==", left: Term, right: Term): boolean {
  return facts.get(`${operator}(${left.key},${right.key})`)?.truth === true;
}

export function isLess(state: State, left: Term, right: Term): boolean | undefined {
  if (state.facts.size === 0) return undefined;
  if (right.kind === "constant") {
    const [least, greatest] = state.facts.get(left.key)?.truth === false ? [0, 0] : boundsOf(state, left);
    return greatest < right.value ? true : least >= right.value ? false : undefined;
  }
  const isNot =
    isKnown(state, "<", right, left) || isKnown(state, "==", left, right) || isKnown(state, "==", right, left);
  return isNot ? false : undefined;
}

export function areApart(state: State, left: Term, right: Term): boolean {
  if (state.facts.size === 0) return false;
  if (right.kind !== "constant") return isKnown(state, "<", left, right) || isKnown(state, "<", right, left);
  const [least, greatest] = boundsOf(state, left);
  return right.value < least || right.value > greatest;
}
