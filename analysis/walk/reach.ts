/** Which values can still be reached: from other values, or by anyone once the function has ended. */
import type { Context } from "./context";
import { read } from "./memory";
import type { Cell, State } from "./state";
import { isOffset, pointersIn, rootOf, variableLocation, type Location, type Term } from "./terms";

/** A value that leads to no other, and that is no resource. */
export function isInert({ kind }: Term): boolean {
  return kind === "constant" || kind === "named" || kind === "unknown" || kind === "nonzero";
}

function isBeneath(location: Location, objects: ReadonlyMap<string, Term>): boolean {
  if (location.kind === "variable" || location.kind === "global") return false;
  const { object } = location;
  return objects.has(object.key) || (object.kind === "initial" && isBeneath(object.location, objects));
}

/** The allocation that an address points into: `&job->header` holds the job. */
export function enclosingBlock(state: State, pointer: Term): Term[] {
  const root = pointer.kind === "address" ? rootOf(pointer.location) : undefined;
  return root?.kind === "fresh" && state.resources.has(root.key) ? [root] : [];
}

/** The terms, and all that their fields, elements, pointees and captures hold. */
export function reachableFrom(state: State, terms: readonly Term[]): Map<string, Term> {
  const found = new Map<string, Term>();
  const add = (term: Term): void => {
    if (term.kind === "bag") return term.members.forEach(add);
    if (isOffset(term)) return add(term.operands[0] as Term);
    if (isInert(term) || found.has(term.key)) return;
    found.set(term.key, term);
    if (term.kind === "address") {
      add(read(state, term.location));
      enclosingBlock(state, term).forEach(add);
    } else if (term.kind === "closure") {
      for (const variable of term.graph.captures) add(read(state, variableLocation(variable)));
    }
  };
  terms.forEach(add);
  for (let size = 0; size !== found.size;) {
    size = found.size;
    for (const { location, value } of state.cells.values()) if (isBeneath(location, found)) add(value);
  }
  return found;
}

/** Whether the caller can name the location too: it hangs on a parameter, on `this`, or on a captured variable. */
export function isCallers(context: Context, location: Location): boolean {
  const root = rootOf(location);
  if (root.kind !== "variable") return false;
  const { role, graph } = root.variable;
  return graph !== context.graph || role === "parameter" || role === "this";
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
    roots: readonly Term[],
    private readonly isAborted: boolean,
  ) {
    for (const root of roots) this.mark(root, true);
    const pending = new Set<Cell>(state.cells.values());
    for (let size = -1; size !== pending.size + this.lastingLocations.size * 2;) {
      size = pending.size + this.lastingLocations.size * 2;
      for (const cell of pending) {
        const outlives = this.outlives(cell.location);
        if (outlives || cell.location.owning) this.mark(cell.value, outlives);
        if (outlives) pending.delete(cell);
      }
    }
  }

  has(handle: Term): boolean {
    return this.safe.has(handle.key);
  }

  outlives(location: Location): boolean {
    if (location.kind === "global") return true;
    if (this.lastingLocations.has(location.key)) return true;
    if (location.kind === "variable") return location.variable.graph !== this.context.graph;
    if (this.isLasting(location.object)) return true;
    if (location.kind === "pointee" || location.owner === "plain") return false;
    if (!location.owner) return true;
    const isUnfinished =
      this.isAborted && location.owner === this.context.graph.owner && location.object.key === "@this";
    return !isUnfinished && this.context.knowledge.cleansUp(location.owner, location.name);
  }

  private isLasting(object: Term): boolean {
    if (this.state.resources.get(object.key)?.status === "released") return false;
    if (this.lasting.has(object.key)) return true;
    if (object.kind === "fresh") return object.origin === "value";
    if (object.kind !== "initial") return true;
    const { location } = object;
    if (location.kind === "variable") return !(this.isAborted && location.variable.role === "this");
    return location.isPointer === true || this.outlives(location);
  }

  private mark(term: Term, isLasting: boolean): void {
    for (const pointer of pointersIn(term)) {
      this.safe.add(pointer.key);
      for (const block of enclosingBlock(this.state, pointer)) this.mark(block, isLasting);
      if (pointer.kind === "address") this.lastingLocations.add(pointer.location.key);
      if (!isLasting) continue;
      this.lasting.add(pointer.key);
      if (pointer.kind === "closure") for (const { id } of pointer.graph.captures) this.lastingLocations.add(id);
    }
  }
}

/** A pseudo-global that holds the local objects which were given away for good. */
export const KEPT = "(kept)";

export function isGivenAway(location: Location): boolean {
  return location.kind === "global" && location.name === KEPT;
}

export function holdsResource(state: State, term: Term): boolean {
  if (term.kind !== "bag" && term.kind !== "operation") return state.resources.get(term.key)?.status === "held";
  return pointersIn(term).some(({ key }) => state.resources.get(key)?.status === "held");
}
