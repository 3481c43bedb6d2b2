/** Which values can still be reached from others, or by the caller. */
import type { Context } from "./context";
import { read } from "./memory";
import type { State } from "./state";
import {
  globalLocation,
  isOffset,
  pointersIn,
  rootOf,
  variableLocation,
  type Location,
  type SymbolicValue,
} from "./symbolic-values";

/** A value that leads to no other. */
export function isInert({ kind }: SymbolicValue): boolean {
  return kind === "constant" || kind === "named" || kind === "unknown" || kind === "nonzero";
}

function isBeneath(location: Location, objects: ReadonlyMap<string, SymbolicValue>): boolean {
  if (location.kind === "variable" || location.kind === "global") return false;
  const { object } = location;
  return objects.has(object.key) || (object.kind === "initial" && isBeneath(object.location, objects));
}

/** The allocation that an address points into: `&job->header` holds the job. */
export function enclosingBlock(state: State, pointer: SymbolicValue): SymbolicValue[] {
  const root = pointer.kind === "address" ? rootOf(pointer.location) : undefined;
  return root?.kind === "conjured" && state.owned(root) ? [root] : [];
}

/** The values, and all that their fields, elements, pointees and captures hold. */
export function reachableFrom(state: State, symbolicValues: readonly SymbolicValue[]): Map<string, SymbolicValue> {
  const found = new Map<string, SymbolicValue>();
  const add = (symbolic: SymbolicValue): void => {
    if (symbolic.kind === "valueSet") return symbolic.members.forEach(add);
    if (isOffset(symbolic)) return add(symbolic.operands[0] as SymbolicValue);
    if (isInert(symbolic) || found.has(symbolic.key)) return;
    found.set(symbolic.key, symbolic);
    if (symbolic.kind === "address") {
      add(read(state, symbolic.location));
      enclosingBlock(state, symbolic).forEach(add);
    } else if (symbolic.kind === "closure") {
      for (const variable of symbolic.cfg.captures) add(read(state, variableLocation(variable)));
    }
  };
  symbolicValues.forEach(add);
  for (let size = 0; size !== found.size;) {
    size = found.size;
    for (const { location, value } of state.bindings.values()) if (isBeneath(location, found)) add(value);
  }
  return found;
}

/** Whether the caller can name the location too: it hangs on a parameter, on `this`, or on a captured variable. */
export function isCallers(context: Context, location: Location): boolean {
  const root = rootOf(location);
  if (root.kind !== "variable") return false;
  const { role, cfg } = root.variable;
  return cfg !== context.cfg || role === "parameter" || role === "this";
}

/** Stands for all the places that the executor cannot see, and holds the local objects that surely went there. */
export const ESCAPED = globalLocation("(escaped)");

export function hasEscaped({ key }: Location): boolean {
  return key === ESCAPED.key;
}

/** It is, or points into, a value that the function holds and must answer for. */
export function holdsOwned(state: State, symbolic: SymbolicValue): boolean {
  if (symbolic.kind !== "valueSet" && symbolic.kind !== "operation") return state.isHeld(symbolic);
  return pointersIn(symbolic).some((pointer) => state.isHeld(pointer));
}
