/** Merges states that own the same things. */
import type { Node } from "../ir/cfg";
import { truthOf } from "./constraints";
import type { State } from "./state";
import { TABLES } from "./state-table";
import {
  canMatter,
  conjure,
  initial,
  membersOf,
  subjectOf,
  UNKNOWN,
  valueSet,
  type SymbolicValue,
} from "./symbolic-values";
import { joinUndecided } from "./undecided-branches";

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
    one.forgotten.add(subjectOf(symbolic).key, true);
  }
  for (const { value, truth } of merged) if (truth === undefined) one.forgotten.add(value.key, true);
  for (const { location, value, truth } of merged) {
    one.store(location, value);
    if (value.kind !== "conjured") continue;
    for (const key of one.constraints.keys()) if (key.includes(value.key)) one.constraints.delete(key);
    if (truth !== undefined) one.constrain(value, truth);
  }
  return joinHistory(one, other);
}

/** Adds what happened on the other path and is in no key. */
export function joinHistory(one: State, other: State): State {
  for (const table of TABLES)
    if (one.tables[table.index]?.size || other.tables[table.index]?.size)
      table.join(one.entries(table), other.entries(table));
  one.mayHaveEscaped.addAll(other.mayHaveEscaped);
  one.effects.addAll(other.effects);
  one.forgotten.addAll(other.forgotten);
  one.undecided = joinUndecided(one.undecided, other.undecided);
  one.isTornDown ||= other.isTornDown;
  return one;
}
