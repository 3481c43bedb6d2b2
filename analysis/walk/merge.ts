/** Keeps the number of states small: forgets what no later code reads, and merges states that own the same things. */
import type { Node } from "../flow/graph";
import { labels } from "../flow/liveness";
import type { Context } from "./context";
import { truthOf } from "./facts";
import { canMatter } from "./memory";
import { KEPT, LENT, isCallers } from "./reach";
import type { Cell, Fact, State } from "./state";
import {
  rootOf,
  globalLocation,
  bag,
  fresh,
  initial,
  isCallResult,
  isOffset,
  isTupleItem,
  membersOf,
  pointersIn,
  UNKNOWN,
  type Location,
  type Term,
} from "./terms";

export function holdsResource(state: State, term: Term): boolean {
  if (term.kind !== "bag" && term.kind !== "operation") return state.resources.get(term.key)?.status === "held";
  return pointersIn(term).some(({ key }) => state.resources.get(key)?.status === "held");
}

function collect(term: Term, keys: Set<string>): void {
  keys.add(term.key);
  if (term.kind === "operation") for (const operand of term.operands) collect(operand, keys);
  else if (term.kind === "bag") for (const member of term.members) collect(member, keys);
  else if (term.kind === "initial" || term.kind === "address") {
    if (term.location.kind === "field" || term.location.kind === "pointee") collect(term.location.object, keys);
  }
}

function isShallow({ key }: Location): boolean {
  return key.indexOf(".") === key.lastIndexOf(".");
}

export function prune(context: Context, state: State, node: Node): void {
  const { liveness, graph, forSummary } = context;
  const isNamedLater = (location: Location, how: "isLive" | "decides"): boolean => {
    if (location.kind === "variable")
      return liveness[how](node, location.variable.id) || location.variable.graph !== graph;
    const getter = context.getters.size > 0 ? context.getters.get(location.key) : undefined;
    if (getter !== undefined && liveness.isLive(node, labels.call(getter))) return true;
    if (location.kind === "global")
      return location.name.includes("::") || liveness[how](node, labels.global(location.name));
    return location.kind === "pointee" || liveness[how](node, labels.field(location.name));
  };
  const isNeeded = ({ location, value }: Cell): boolean => {
    if (location.kind !== "variable")
      return (
        canMatter(value) || isTupleItem(location) || (forSummary && isCallers(context, location) && isShallow(location))
      );
    const isTelling =
      value.kind === "nullString" ||
      (value.kind === "fresh" ? value.origin === "status" : value.key === "0" && !location.isNumber);
    if (!isTelling && !canMatter(value)) return false;
    const isOwner = location.variable.role !== "temporary" && (location.owning === true || holdsResource(state, value));
    return isOwner || isNamedLater(location, "isLive");
  };
  const inUse = new Set<string>();
  const hasFacts = state.facts.size > 0;
  if (state.result) collect(state.result, inUse);
  for (const cell of state.cells.values()) {
    const decides = isNamedLater(cell.location, "decides");
    if (!decides && !isNeeded(cell)) state.cells.delete(cell.location.key);
    else if (
      hasFacts &&
      ((decides && !cell.location.weak) || (cell.value.kind === "fresh" && cell.value.origin === "status"))
    )
      collect(cell.value, inUse);
  }
  const canRecur = (term: Term): boolean => {
    if (inUse.has(term.key)) return true;
    if (term.kind === "operation")
      return (!isCallResult(term) || liveness.decides(node, term.operator)) && term.operands.every(canRecur);
    if (term.kind === "fresh") return false;
    if (term.kind !== "initial") return true;
    const { location } = term;
    if (forSummary && isCallers(context, location) && isShallow(location)) return true;
    return (
      isNamedLater(location, "decides") &&
      !state.cells.has(location.key) &&
      (!("object" in location) || context.getters.has(location.key) || canRecur(location.object))
    );
  };
  forgetUnusedObjects(state);
  for (const { term } of state.facts.values()) if (!canRecur(term)) state.facts.delete(term.key);
}

/** Drops what hangs on a local object that nothing refers to any more, unless a resource is at stake there. */
function forgetUnusedObjects(state: State): void {
  const ofObjects = state.cells.where(({ location }) => {
    const root = rootOf(location);
    return root.kind === "fresh" && root.origin !== "value";
  });
  const givenAway = state.cells.where(({ location }) => isGivenAway(location));
  if (ofObjects.length === 0 && givenAway.length === 0) return;
  const referenced = new Set<string>();
  // Only values that this function made are asked about.
  const note = (term: Term): void => {
    if (term.kind === "fresh") referenced.add(term.key);
    else if (term.kind === "bag") term.members.forEach(note);
    else if (term.kind === "initial" || term.kind === "address") {
      const root = rootOf(term.location);
      if (root.kind === "fresh") referenced.add(root.key);
    } else if (isOffset(term)) note(term.operands[0] as Term);
  };
  if (state.result) note(state.result);
  for (const { location, value } of state.cells.values()) if (!isGivenAway(location)) note(value);
  const kept = pointersIn(state.cells.get(globalLocation(KEPT).key)?.value ?? UNKNOWN);
  const anchors = new Set<string>();
  for (const { location, value } of ofObjects) {
    const root = rootOf(location);
    if (referenced.has(root.key)) continue;
    const holdsOwn = pointersIn(value).some((inner) => inner.kind === "fresh" && canMatter(inner));
    if (holdsOwn || kept.some((term) => term.key === root.key)) anchors.add(root.key);
    else state.cells.delete(location.key);
  }
  for (const { location, value } of givenAway) {
    const { key } = location;
    const members = pointersIn(value).filter(
      (term) => term.kind !== "fresh" || referenced.has(term.key) || anchors.has(term.key),
    );
    if (members.length === 0) state.cells.delete(key);
    else if (members.length < pointersIn(value).length) state.cells.set(key, { location, value: bag(members) });
  }
}

export function isGivenAway(location: Location): boolean {
  return location.kind === "global" && (location.name === KEPT || location.name === LENT);
}

/** What a condition is about: `x`, for `!x` and for `x == FAST`. */
export function subjectOf(condition: Term): Term {
  const isSimple = condition.kind === "operation" && (condition.operator === "!" || condition.operator === "==");
  return isSimple ? subjectOf(condition.operands[0] as Term) : condition;
}

/** The set itself, unless it lacks one of the keys. */
function withAll(set: ReadonlySet<string>, keys: Iterable<string>): ReadonlySet<string> {
  let larger: Set<string> | undefined;
  for (const key of keys) if (!set.has(key)) (larger ??= new Set(set)).add(key);
  return larger ?? set;
}

/** One state that covers both, which must have the same ownership key. Changes and returns the first. */
export function join(one: State, other: State, node: Node): State {
  const merged: [Cell, boolean | undefined][] = [];
  const differing = [
    ...one.cells.where(({ location, value }) => other.cells.get(location.key)?.value.key !== value.key),
    ...other.cells.where(({ location }) => !one.cells.has(location.key)),
  ];
  for (const { location } of differing) {
    const { key } = location;
    const first = one.cells.get(key)?.value ?? initial(location);
    const second = other.cells.get(key)?.value ?? initial(location);
    const truth = truthOf(one, first) === truthOf(other, second) ? truthOf(one, first) : undefined;
    const members = [...membersOf(first), ...membersOf(second)].filter(
      (member) => canMatter(member) && member.key !== `@${key}`,
    );
    const value =
      members.length > 0 ? bag([UNKNOWN, ...members]) : fresh(node.index, key.replace(/[#?]/g, ""), "value");
    merged.push([{ location, value }, truth]);
  }
  const notIn =
    (state: State) =>
    ({ term, truth }: Fact): boolean =>
      state.facts.get(term.key)?.truth !== truth;
  const blurred: string[] = [];
  for (const { term } of [...one.facts.where(notIn(other)), ...other.facts.where(notIn(one))]) {
    one.facts.delete(term.key);
    blurred.push(subjectOf(term).key);
  }
  for (const [{ value }, truth] of merged) if (truth === undefined) blurred.push(value.key);
  one.blurred = withAll(one.blurred, blurred);
  for (const [cell, truth] of merged) {
    one.cells.set(cell.location.key, cell);
    if (cell.value.kind !== "fresh") continue;
    for (const key of one.facts.keys()) if (key.includes(cell.value.key)) one.facts.delete(key);
    if (truth !== undefined) one.facts.set(cell.value.key, { term: cell.value, truth });
  }
  return joinHistory(one, other);
}

/** Adds what happened on the other path and is in no key. */
export function joinHistory(one: State, other: State): State {
  for (const [key, resource] of other.resources) {
    const own = one.resources.get(key);
    if (!own) one.resources.set(key, resource);
    else if (own.status === resource.status && resource.lentTo.some((node) => !own.lentTo.includes(node))) {
      one.update(own, { lentTo: [...new Set([...own.lentTo, ...resource.lentTo])] });
    }
  }
  for (const [id, change] of other.changes) if (!one.changes.has(id)) one.changes.set(id, change);
  one.addEffects(other.effects);
  if (other.undone !== one.undone) one.undone = [...new Set([...one.undone, ...other.undone])];
  if (other.saved !== one.saved) one.saved = [...new Set([...one.saved, ...other.saved])];
  if (other.blurred !== one.blurred) one.blurred = withAll(one.blurred, other.blurred);
  if (other.guesses.length < one.guesses.length) one.guesses = other.guesses;
  one.isTornDown ||= other.isTornDown;
  return one;
}
