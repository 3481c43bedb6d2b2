/** Keeps the number of states small: forgets what no later code reads, and merges states that own the same things. */
import type { Node } from "../flow/graph";
import { labels } from "../flow/liveness";
import type { Context } from "./context";
import { truthOf } from "./facts";
import { canMatter } from "./memory";
import { isCallers } from "./reach";
import type { Cell, State } from "./state";
import { bag, fresh, initial, isCallResult, membersOf, pointersIn, UNKNOWN, type Location, type Term } from "./terms";

function holdsResource(state: State, term: Term): boolean {
  return pointersIn(term).some(({ key }) => state.resources.get(key)?.status === "held");
}

function collect(term: Term, keys: Set<string>): void {
  keys.add(term.key);
  if (term.kind === "operation") for (const operand of term.operands) collect(operand, keys);
  else if (term.kind === "bag") for (const member of term.members) collect(member, keys);
  else if ("location" in term && "object" in term.location) collect(term.location.object, keys);
}

export function prune(context: Context, state: State, node: Node): void {
  const { liveness, graph, forSummary } = context;
  const isLive = (label: string): boolean => liveness.isLive(node, label);
  const isNamedLater = (location: Location): boolean => {
    if (location.kind === "variable") return isLive(location.variable.id) || location.variable.graph !== graph;
    if (location.kind === "global") return location.name.includes("::") || isLive(labels.global(location.name));
    return location.kind === "pointee" || isLive(labels.field(location.name));
  };
  const inUse = new Set<string>();
  if (state.result) collect(state.result, inUse);
  for (const [key, { location, value }] of state.cells) {
    let isNeeded = isNamedLater(location);
    if (location.kind !== "variable") isNeeded ||= canMatter(value) || (forSummary && isCallers(context, location));
    else if (location.variable.role !== "temporary")
      isNeeded ||= holdsResource(state, value) || (location.owning === true && canMatter(value));
    if (!isNeeded) state.cells.delete(key);
    else if (location.kind === "variable" || location.kind === "global" || isNamedLater(location))
      collect(value, inUse);
  }
  const canRecur = (term: Term): boolean => {
    if (inUse.has(term.key)) return true;
    if (term.kind === "operation")
      return (!isCallResult(term) || isLive(term.operator)) && term.operands.every(canRecur);
    if (term.kind === "fresh") return false;
    if (term.kind !== "initial") return true;
    const { location } = term;
    if (forSummary && isCallers(context, location) && location.key.split(".").length <= 2) return true;
    return (
      isNamedLater(location) && !state.cells.has(location.key) && (!("object" in location) || canRecur(location.object))
    );
  };
  for (const [key, { term }] of state.facts) if (!canRecur(term)) state.facts.delete(key);
}

function sorted(parts: string[]): string {
  return parts.sort().join(" ");
}

/** States with different keys are never merged: they differ in what they own, or have changed. */
export function ownershipKey(state: State): string {
  const parts = state
    .held()
    .map(
      ({ handle, acquired, sawFailure, lentTo }) => `${acquired.id}${handle.key}${+sawFailure}${+(lentTo.length > 0)}`,
    );
  for (const [key, { location, value }] of state.cells) {
    if (location.kind === "global" && location.name.startsWith("(")) continue;
    if (value.kind === "nullString") parts.push(`${key}=${value.key}`);
    else if (holdsResource(state, value)) parts.push(key);
  }
  for (const [id, { node, depth, isUndoable }] of state.changes)
    if (isUndoable) parts.push(`${id}@${node.index}x${depth}`);
  return `${+state.hasFailed}${state.result?.key ?? ""} ${sorted(parts)}`;
}

/** What is known of the local flags, statuses and pointers. */
export function flagsKey(state: State): string {
  const parts: string[] = [];
  for (const [key, { location, value }] of state.cells) {
    const truth = location.kind === "variable" ? truthOf(state, value) : undefined;
    if (truth !== undefined) parts.push(`${key}${+truth}`);
  }
  return sorted(parts);
}

export function contentKey(state: State): string {
  const parts = [...state.cells].map(([key, { value }]) => `${key}=${value.key}`);
  for (const [key, { truth }] of state.facts) parts.push(`${key}?${+truth}`);
  return sorted(parts);
}

/** One state that covers both, which must have the same ownership key. Changes and returns the first. */
export function join(one: State, other: State, node: Node): State {
  const merged: [Cell, boolean | undefined][] = [];
  for (const key of new Set([...one.cells.keys(), ...other.cells.keys()])) {
    const [first, second] = [one.cells.get(key), other.cells.get(key)];
    if (first?.value.key === second?.value.key) continue;
    const { location } = (first ?? second) as Cell;
    const values = [first, second].map((cell) => cell?.value ?? initial(location)) as [Term, Term];
    const truth = truthOf(one, values[0]) === truthOf(other, values[1]) ? truthOf(one, values[0]) : undefined;
    const members = values.flatMap(membersOf).filter((member) => canMatter(member) && member.key !== `@${key}`);
    const value =
      members.length > 0 ? bag([UNKNOWN, ...members]) : fresh(node.index, key.replace(/[#?]/g, ""), "value");
    merged.push([{ location, value }, truth]);
  }
  for (const [key, { truth }] of one.facts) if (other.facts.get(key)?.truth !== truth) one.facts.delete(key);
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
  for (const effect of other.effects.values()) one.addEffect(effect);
  if (other.undone !== one.undone) one.undone = [...new Set([...one.undone, ...other.undone])];
  if (other.saved !== one.saved) one.saved = [...new Set([...one.saved, ...other.saved])];
  one.isTornDown ||= other.isTornDown;
  return one;
}
