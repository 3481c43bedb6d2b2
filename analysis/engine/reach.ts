/** Which values can still be reached: from other values, or by anyone once the function has ended. */
import type { Context } from "./context";
import { read } from "./memory";
import type { Binding, State } from "./state";
import { isOffset, pointersIn, rootOf, variableLocation, type Location, type SymbolicValue } from "./symbolic-values";

/** A value that leads to no other, and that is no resource. */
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
  return root?.kind === "conjured" && state.resources.has(root.key) ? [root] : [];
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

/** What outlives the function, if it ends in this state. */
export class Survivors {
  /** Handles that something will release, or that someone can still reach. */
  private readonly safe = new Set<string>();
  /** Objects whose contents outlive the function too. */
  private readonly lasting = new Set<string>();
  private readonly lastingLocations = new Set<string>();

  /** `isAborted`: a constructor is left by an exception, so its object's destructor will not run. */
  constructor(
    private readonly context: Context,
    private readonly state: State,
    roots: readonly SymbolicValue[],
    private readonly isAborted: boolean,
  ) {
    for (const root of roots) this.mark(root, true);
    const pending = new Set<Binding>(state.bindings.values());
    for (let size = -1; size !== pending.size + this.lastingLocations.size * 2;) {
      size = pending.size + this.lastingLocations.size * 2;
      for (const binding of pending) {
        const outlives = this.outlives(binding.location);
        if (outlives || binding.location.owning) this.mark(binding.value, outlives);
        if (outlives) pending.delete(binding);
      }
    }
  }

  has(handle: SymbolicValue): boolean {
    return this.safe.has(handle.key);
  }

  outlives(location: Location): boolean {
    if (location.kind === "global") return true;
    if (this.lastingLocations.has(location.key)) return true;
    if (location.kind === "variable") return location.variable.cfg !== this.context.cfg;
    if (this.isLasting(location.object)) return true;
    if (location.kind === "pointee" || location.owner === "plain") return false;
    if (!location.owner) return true;
    const isUnfinished = this.isAborted && location.owner === this.context.cfg.owner && location.object.key === "@this";
    return !isUnfinished && this.context.summaryProvider.cleansUp(location.owner, location.name);
  }

  private isLasting(object: SymbolicValue): boolean {
    if (this.state.resources.get(object.key)?.status === "released") return false;
    if (this.lasting.has(object.key)) return true;
    if (object.kind === "conjured") return object.origin === "value";
    if (object.kind !== "initial") return true;
    const { location } = object;
    if (location.kind === "variable") return !(this.isAborted && location.variable.role === "this");
    return location.isPointer === true || this.outlives(location);
  }

  private mark(symbolic: SymbolicValue, isLasting: boolean): void {
    for (const pointer of pointersIn(symbolic)) {
      this.safe.add(pointer.key);
      for (const block of enclosingBlock(this.state, pointer)) this.mark(block, isLasting);
      if (pointer.kind === "address") this.lastingLocations.add(pointer.location.key);
      if (!isLasting) continue;
      this.lasting.add(pointer.key);
      if (pointer.kind === "closure") for (const { id } of pointer.cfg.captures) this.lastingLocations.add(id);
    }
  }
}

/** A pseudo-global that holds the local objects which were given away for good. */
export const ESCAPED = "(escaped)";

export function hasEscaped(location: Location): boolean {
  return location.kind === "global" && location.name === ESCAPED;
}

export function holdsResource(state: State, symbolic: SymbolicValue): boolean {
  if (symbolic.kind !== "valueSet" && symbolic.kind !== "operation")
    return state.resources.get(symbolic.key)?.status === "held";
  return pointersIn(symbolic).some(({ key }) => state.resources.get(key)?.status === "held");
}
