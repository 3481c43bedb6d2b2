/** Merges states that own the same things. */
import type { Node } from "../ir/cfg";
import { truthOf } from "./constraints";
import type { State } from "./state";
import { canMatter, conjure, initial, membersOf, UNKNOWN, valueSet, type SymbolicValue } from "./symbolic-values";

/** What a condition is about: `x`, for `!x`, `x == FAST` and `x < 4`. */
export function subjectOf(condition: SymbolicValue): SymbolicValue {
  if (condition.kind !== "operation") return condition;
  const { operator, operands } = condition;
  const isSimple = operator === "!" || operator === "==" || (operator === "<" && operands[1]?.kind === "constant");
  return isSimple ? subjectOf(operands[0] as SymbolicValue) : condition;
}

/** Adds the members that say more than that the location is as it was at first. */
function addTelling(value: SymbolicValue, locationKey: string, into: SymbolicValue[]): void {
  for (const member of membersOf(value))
    if (canMatter(member) && (member.kind !== "initial" || member.location.key !== locationKey)) into.push(member);
}

/** One state that covers both, which must have the same ownership key. Changes and returns the first. */
export function join(one: State, other: State, node: Node): State {
  const differing = one.bindings.differences(other.bindings, (own, others) => own.value.key === others.value.key);
  const merged = differing.map(({ location }) => {
    const { key } = location;
    const first = one.bindings.get(key)?.value ?? initial(location);
    const second = other.bindings.get(key)?.value ?? initial(location);
    const truth = truthOf(one, first);
    const members = [UNKNOWN];
    addTelling(first, key, members);
    addTelling(second, key, members);
    const value = members.length > 1 ? valueSet(members) : conjure(node.index, key.replace(/[#?]/g, ""), "value");
    return { location, value, truth: truth === truthOf(other, second) ? truth : undefined };
  });
  for (const { symbolic } of one.constraints.differences(
    other.constraints,
    (own, others) => own.truth === others.truth,
  )) {
    one.constraints.delete(symbolic.key);
    one.blurred.add(subjectOf(symbolic).key, true);
  }
  for (const { value, truth } of merged) if (truth === undefined) one.blurred.add(value.key, true);
  for (const { location, value, truth } of merged) {
    one.store(location, value);
    if (value.kind !== "conjured") continue;
    for (const key of one.constraints.keys()) if (key.includes(value.key)) one.constraints.delete(key);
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
      resource.mayEscapeAt.some((node) => !own.mayEscapeAt.includes(node))
    ) {
      one.update(own, { mayEscapeAt: [...new Set([...own.mayEscapeAt, ...resource.mayEscapeAt])] });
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
