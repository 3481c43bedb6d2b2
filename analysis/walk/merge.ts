/** Merges states that own the same things. */
import type { Node } from "../flow/graph";
import { truthOf } from "./facts";
import { canMatter } from "./memory";
import type { State } from "./state";
import { bag, fresh, initial, membersOf, UNKNOWN, type Term } from "./terms";

/** What a condition is about: `x`, for `!x`, `x == FAST` and `x < 4`. */
export function subjectOf(condition: Term): Term {
  if (condition.kind !== "operation") return condition;
  const { operator, operands } = condition;
  const isSimple = operator === "!" || operator === "==" || (operator === "<" && operands[1]?.kind === "constant");
  return isSimple ? subjectOf(operands[0] as Term) : condition;
}

/** Adds the members that say more than that the location is as it was at first. */
function addTelling(value: Term, locationKey: string, into: Term[]): void {
  for (const member of membersOf(value))
    if (canMatter(member) && (member.kind !== "initial" || member.location.key !== locationKey)) into.push(member);
}

/** One state that covers both, which must have the same ownership key. Changes and returns the first. */
export function join(one: State, other: State, node: Node): State {
  const differing = one.cells.differences(other.cells, (own, others) => own.value.key === others.value.key);
  const merged = differing.map(({ location }) => {
    const { key } = location;
    const first = one.cells.get(key)?.value ?? initial(location);
    const second = other.cells.get(key)?.value ?? initial(location);
    const truth = truthOf(one, first);
    const members = [UNKNOWN];
    addTelling(first, key, members);
    addTelling(second, key, members);
    const value = members.length > 1 ? bag(members) : fresh(node.index, key.replace(/[#?]/g, ""), "value");
    return { location, value, truth: truth === truthOf(other, second) ? truth : undefined };
  });
  for (const { term } of one.facts.differences(other.facts, (own, others) => own.truth === others.truth)) {
    one.facts.delete(term.key);
    one.blurred.add(subjectOf(term).key, true);
  }
  for (const { value, truth } of merged) if (truth === undefined) one.blurred.add(value.key, true);
  for (const { location, value, truth } of merged) {
    one.store(location, value);
    if (value.kind !== "fresh") continue;
    for (const key of one.facts.keys()) if (key.includes(value.key)) one.facts.delete(key);
    if (truth !== undefined) one.learn(value, truth);
  }
  return joinHistory(one, other);
}

/** Adds what happened on the other path and is in no key. */
export function joinHistory(one: State, other: State): State {
  for (const [key, resource] of one.resources.isCopyOf(other.resources) ? [] : other.resources) {
    const own = one.resources.get(key);
    if (!own) one.resources.set(key, resource);
    else if (
      own !== resource &&
      own.status === resource.status &&
      resource.lentTo.some((node) => !own.lentTo.includes(node))
    ) {
      one.update(own, { lentTo: [...new Set([...own.lentTo, ...resource.lentTo])] });
    }
  }
  one.changes.addAll(other.changes);
  one.lent.addAll(other.lent);
  one.effects.addAll(other.effects);
  if (other.undone !== one.undone) one.undone = [...new Set([...one.undone, ...other.undone])];
  if (other.saved !== one.saved) one.saved = [...new Set([...one.saved, ...other.saved])];
  one.blurred.addAll(other.blurred);
  if (other.guesses.length < one.guesses.length) one.guesses = other.guesses;
  if (other.estimates !== one.estimates)
    one.estimates = one.estimates.filter(({ node }) => other.estimates.some((estimate) => estimate.node === node));
  one.isTornDown ||= other.isTornDown;
  return one;
}
