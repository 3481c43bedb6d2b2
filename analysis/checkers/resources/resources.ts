/** The resources on one path, each held, released or escaped. */
import type { SharedMap } from "../../base/shared-map";
import type { Context } from "../../engine/context";
import type { State } from "../../engine/state";
import { ValueTable } from "../../engine/state-table";
import type { SymbolicValue } from "../../engine/symbolic-values";
import type { TraceEvent } from "../../engine/trace";
import type { Node, Value } from "../../ir/cfg";
import { isHostMemory } from "../../models/lookup";
import type { Acquisition, ResourceKind } from "../../models/types";

/** One thing that one call in the function's text acquires. */
export interface Acquired {
  readonly id: string;
  readonly node: Node;
  readonly kind: ResourceKind;
  /** The catalog's row, even where a wrapper makes the call. */
  readonly call: Acquisition;
  /** The variable or field that receives it; may be empty. */
  readonly symbol: string;
  /** The argument that receives or names it; undefined for a result. */
  readonly argument: Value | undefined;
  /** `inferred`: the catalog does not know the call, but the destructor releases what it gives. */
  readonly through: "api" | "wrapper" | "inferred";
  /** A wrapper chose the field that holds it. */
  readonly isPlacedByCallee?: boolean;
  readonly inner?: readonly TraceEvent[];
}

/** A resource is a value, not a variable: whatever holds its handle is an alias. */
export interface Resource {
  readonly handle: SymbolicValue;
  readonly acquired: Acquired;
  /** `escaped`: something that the executor cannot follow owns it now. */
  readonly status: "held" | "released" | "escaped";
  /** Where it stopped being held. */
  readonly settledAt?: Node;
  /** The unresolved calls that it was given to, and that may keep it. */
  readonly mayEscapeAt: readonly Node[];
  /** A step has failed since it was acquired. */
  readonly sawFailure: boolean;
  /** The trace's length when it was acquired. */
  readonly since: number;
  readonly inElement?: boolean;
  readonly slot?: number;
  readonly overwrittenAt?: Node;
}

function isHeld({ status }: Resource): boolean {
  return status === "held";
}

const RESOURCES = new ValueTable<Resource>({
  // A buffer and its registration are two resources with one handle.
  keyOf: ({ handle, acquired }) => (acquired.call.via === "subject" ? `${handle.key}/${acquired.kind.id}` : handle.key),
  distinguish: ({ status, handle, acquired, sawFailure, mayEscapeAt }) =>
    status === "held" ? `${acquired.id}${handle.key}${sawFailure}${mayEscapeAt.length > 0}` : undefined,
  mark: ({ acquired, sawFailure, settledAt, mayEscapeAt }) =>
    `${acquired.id} ${settledAt?.index ?? `${sawFailure} ${mayEscapeAt.length > 0}`}`,
  join: (one, other) =>
    one.status === other.status && other.mayEscapeAt.some((node) => !one.mayEscapeAt.includes(node))
      ? { ...one, mayEscapeAt: [...new Set([...one.mayEscapeAt, ...other.mayEscapeAt])] }
      : one,
  followsCallees: true,
  ownership: { isHeld, isOrdinaryMemory: ({ acquired }) => isHostMemory(acquired.kind) },
});

export function resourcesIn(state: State): SharedMap<Resource> {
  return state.entries(RESOURCES);
}

export function resourceAt(state: State, { key }: SymbolicValue): Resource | undefined {
  return state.entries(RESOURCES).get(key);
}

export function held(state: State): Resource[] {
  return state.ownedCount === 0 ? [] : state.entries(RESOURCES).where(isHeld);
}

export function update(state: State, resource: Resource, change: Partial<Resource>): void {
  state.put(RESOURCES, { ...resource, ...change });
}

export function acquire(
  { focus }: Context,
  state: State,
  handle: SymbolicValue,
  acquired: Acquired,
  mayEscapeAt: Node[] = [],
): void {
  if (focus && focus !== acquired.node) return;
  // With every field, so that an update adds none.
  state.put(RESOURCES, {
    handle,
    acquired,
    status: "held",
    mayEscapeAt,
    sawFailure: false,
    since: state.time,
    settledAt: undefined,
    inElement: undefined,
    slot: undefined,
    overwrittenAt: undefined,
  });
}

/** Their calls have failed after all. */
export function disown(state: State, resources: readonly Resource[]): State {
  for (const resource of resources) state.remove(RESOURCES, resource);
  return state;
}
