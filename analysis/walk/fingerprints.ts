/** Numbers that tell states apart. Each is a sum over the state's parts, whose order does not matter. */
import { truthOf } from "./facts";
import { holdsResource, isGivenAway } from "./reach";
import type { Cell, Fact, Resource, State } from "./state";

/** 44 bits: sums stay exact, and two states of one walk are most unlikely to collide. */
const RANGE = 2 ** 44;

function hash(text: string, seed = 0): number {
  let low = 0x811c9dc5 ^ Math.imul(seed, 0x27d4eb2f);
  let high = 0x01000193;
  for (let at = 0; at < text.length; at++) {
    const code = text.charCodeAt(at);
    low = Math.imul(low ^ code, 0x9e3779b1) ^ (high >>> 15);
    high = Math.imul(high ^ code, 0x85ebca6b) ^ (low >>> 13);
  }
  return (Math.imul(high, 0xc2b2ae35) >>> 20) * 2 ** 32 + (low >>> 0);
}

/** States share their parts, so each part is hashed once. */
const hashes = new WeakMap<Resource, number>();

function hashOfResource(resource: Resource): number {
  const { handle, acquired, sawFailure, lentTo } = resource;
  let known = hashes.get(resource);
  if (known === undefined)
    hashes.set(resource, (known = hash(`${acquired.id}${handle.key}${sawFailure}${lentTo.length > 0}`)));
  return known;
}

function hashOfCell(cell: Cell): number {
  return (cell.hash ??= hash(cell.value.key, hashOfLocation(cell)));
}

function hashOfLocation(cell: Cell): number {
  return (cell.locationHash ??= hash(cell.location.key));
}

function hashOfFact(fact: Fact): number {
  return (fact.hash ??= hash(fact.term.key, fact.truth ? 1 : 2));
}

/** States that differ in this are never merged: they differ in what they own, or have changed. */
export function ownershipOf(state: State): number {
  let sum = hash(state.label) + 3 * hash(state.result?.key ?? "") + Number(state.hasFailed);
  for (const resource of state.resources.values()) {
    if (resource.status === "held") sum = (sum + hashOfResource(resource)) % RANGE;
  }
  for (const cell of state.cells.values()) {
    const { location, value } = cell;
    if (value.kind === "nullString") sum = (sum + hashOfCell(cell)) % RANGE;
    else if (state.resources.size > 0 && !isGivenAway(location) && holdsResource(state, value))
      sum = (sum + hashOfLocation(cell)) % RANGE;
  }
  for (const { kind, node, depth, isUndoable } of state.changes.values()) {
    if (isUndoable) sum = (sum + hash(`${kind.id}@${node.index}x${depth}`)) % RANGE;
  }
  return sum;
}

/** What is known of the local flags, statuses and pointers. */
export function flagsOf(state: State): number {
  let sum = 0;
  for (const cell of state.cells.values()) {
    const truth = cell.location.kind === "variable" ? truthOf(state, cell.value) : undefined;
    if (truth !== undefined) sum = (sum + hashOfLocation(cell) * (truth ? 1 : 3)) % RANGE;
  }
  return sum;
}

export function contentOf(state: State): number {
  let sum = 0;
  for (const cell of state.cells.values()) sum = (sum + hashOfCell(cell)) % RANGE;
  for (const fact of state.facts.values()) sum = (sum + hashOfFact(fact)) % RANGE;
  return sum;
}
