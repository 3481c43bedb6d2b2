/** Numbers that tell states apart. Each is a sum over the state's parts, whose order does not matter. */
import { truthOf } from "./constraints";
import { hasEscaped, holdsOwned } from "./reach";
import type { Binding, Constraint, State } from "./state";
import { TABLES, type StateTable } from "./state-table";

/** 44 bits: sums stay exact, and two states of one execution are most unlikely to collide. */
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

/** States share their entries, so each is hashed once. */
const hashes = new WeakMap<object, number>();

function hashOfEntry({ rules, index }: StateTable<object>, entry: object): number {
  let known = hashes.get(entry);
  if (known === undefined) {
    const text = rules.distinguish?.(entry);
    hashes.set(entry, (known = text === undefined ? 0 : hash(text, index)));
  }
  return known;
}

function hashOfBinding(binding: Binding): number {
  return (binding.hash ??= hash(binding.value.key, hashOfLocation(binding)));
}

function hashOfLocation(binding: Binding): number {
  return (binding.locationHash ??= hash(binding.location.key));
}

function hashOfConstraint(constraint: Constraint): number {
  return (constraint.hash ??= hash(constraint.symbolic.key, constraint.truth ? 1 : 2));
}

/** States that differ in this are never merged: they differ in what some checker needs kept apart. */
export function ownershipOf(state: State): number {
  let sum = 3 * hash(state.result?.key ?? "") + Number(state.hasFailed);
  for (const table of TABLES) {
    const entries = table.rules.distinguish && state.tables[table.index];
    if (entries) for (const entry of entries.values()) sum = (sum + hashOfEntry(table, entry)) % RANGE;
  }
  const ownsAny = state.ownedCount > 0;
  for (const binding of state.bindings.values()) {
    const { location, value } = binding;
    if (value.kind === "null") sum = (sum + hashOfBinding(binding)) % RANGE;
    else if (ownsAny && !hasEscaped(location) && holdsOwned(state, value))
      sum = (sum + hashOfLocation(binding)) % RANGE;
  }
  return sum;
}

/** What is known of the local flags, statuses and pointers. */
export function flagsOf(state: State): number {
  let sum = 0;
  for (const binding of state.bindings.values()) {
    const truth = binding.location.kind === "variable" ? truthOf(state, binding.value) : undefined;
    if (truth !== undefined) sum = (sum + hashOfLocation(binding) * (truth ? 1 : 3)) % RANGE;
  }
  return sum;
}

export function contentOf(state: State): number {
  let sum = 0;
  for (const binding of state.bindings.values()) sum = (sum + hashOfBinding(binding)) % RANGE;
  for (const constraint of state.constraints.values()) sum = (sum + hashOfConstraint(constraint)) % RANGE;
  return sum;
}
