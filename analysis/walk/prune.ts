/** Forgets what no later code reads, so that more states are equal. */
import type { Node } from "../flow/graph";
import { labels } from "../flow/liveness";
import type { Context } from "./context";
import { canMatter } from "./memory";
import { holdsResource, isCallers, isGivenAway, KEPT } from "./reach";
import type { Cell, State } from "./state";
import {
  isStatusTerm,
  bag,
  globalLocation,
  isCallResult,
  isOffset,
  isTupleItem,
  pointersIn,
  rootOf,
  UNKNOWN,
} from "./terms";
import type { Location, Term } from "./terms";

const KEPT_KEY = globalLocation(KEPT).key;

/** `decides`: a later branch may depend on it. `owns`: it is needed only if it holds a resource. */
type Need = "decides" | "needed" | "owns" | "none";

function anyContains(terms: readonly Term[], key: string): boolean {
  for (let at = 0; at < terms.length; at++) if (contains(terms[at] as Term, key)) return true;
  return false;
}

function contains(term: Term, key: string): boolean {
  if (term.kind === "bag") return term.key === key || anyContains(term.members, key);
  if (term.key.length <= key.length) return term.key === key;
  if (term.kind === "operation") return anyContains(term.operands, key);
  if (term.kind !== "initial" && term.kind !== "address") return false;
  const { location } = term;
  return (location.kind === "field" || location.kind === "pointee") && contains(location.object, key);
}

function isShallow({ key }: Location): boolean {
  return key.indexOf(".") === key.lastIndexOf(".");
}

function isInLocalObject(location: Location): boolean {
  const root = rootOf(location);
  return root.kind === "fresh" && root.origin !== "value";
}

export class Pruner {
  /** The states at a node share most of their cells. */
  private readonly needs: Map<Cell, Need> | undefined;
  private inUse: Term[] = [];

  constructor(
    private readonly context: Context,
    private readonly node: Node,
    stateCount: number,
  ) {
    this.needs = stateCount > 2 ? new Map() : undefined;
  }

  prune(state: State): void {
    const ofObjects: Cell[] = [];
    this.inUse = state.result ? [state.result] : [];
    for (const cell of state.cells.values()) {
      const { location, value } = cell;
      let need = this.needs?.get(cell);
      if (need === undefined) {
        need = this.needOf(cell);
        this.needs?.set(cell, need);
      }
      if (need === "none" || (need === "owns" && !holdsResource(state, value))) {
        state.cells.delete(location.key);
        continue;
      }
      if ((need === "decides" && !location.weak) || isStatusTerm(value)) this.inUse.push(value);
      if (isInLocalObject(location)) ofObjects.push(cell);
    }
    if (ofObjects.length > 0 || state.cells.has(KEPT_KEY)) forgetUnusedObjects(state, ofObjects);
    for (const { term } of state.facts.values()) if (!this.canRecur(state, term)) state.facts.delete(term.key);
  }

  private needOf({ location, value }: Cell): Need {
    if (this.isNamedLater(location, true)) return "decides";
    if (location.kind !== "variable")
      return canMatter(value) || isTupleItem(location) || this.isTold(location) ? "needed" : "none";
    const isTelling =
      value.kind === "nullString" ||
      (value.kind === "fresh" ? value.origin === "status" : value.key === "0" && !location.isNumber);
    if (!isTelling && !canMatter(value)) return "none";
    if (this.isNamedLater(location, false)) return "needed";
    return location.variable.role === "temporary" ? "none" : location.owning ? "needed" : "owns";
  }

  /** The summary tells the caller of it. */
  private isTold(location: Location): boolean {
    return this.context.forSummary && isCallers(this.context, location) && isShallow(location);
  }

  private isNamedLater(location: Location, inDecision: boolean): boolean {
    const { liveness, graph, getters } = this.context;
    let label: string;
    if (location.kind === "variable") {
      if (location.variable.graph !== graph) return true;
      label = location.variable.id;
    } else {
      if (location.kind === "pointee" || (location.kind === "global" && location.name.includes("::"))) return true;
      const getter = getters.size > 0 ? getters.get(location.key) : undefined;
      if (getter !== undefined && liveness.isLive(this.node, labels.call(getter))) return true;
      label = location.kind === "field" ? labels.field(location.name) : labels.global(location.name);
    }
    return inDecision ? liveness.decides(this.node, label) : liveness.isLive(this.node, label);
  }

  private canRecur(state: State, term: Term): boolean {
    return this.canBeMadeAgain(state, term) || anyContains(this.inUse, term.key);
  }

  private canBeMadeAgain(state: State, term: Term): boolean {
    if (term.kind === "operation") {
      if (isCallResult(term) && !this.context.liveness.decides(this.node, term.operator)) return false;
      for (const operand of term.operands) if (!this.canRecur(state, operand)) return false;
      return true;
    }
    if (term.kind !== "initial") return term.kind !== "fresh";
    const { location } = term;
    if (this.isTold(location)) return true;
    if (!this.isNamedLater(location, true) || state.cells.has(location.key)) return false;
    if (location.kind === "variable" || location.kind === "global") return true;
    return this.context.getters.has(location.key) || this.canRecur(state, location.object);
  }
}

/** Drops what hangs on a local object that nothing refers to any more, unless a resource is at stake there. */
function forgetUnusedObjects(state: State, ofObjects: readonly Cell[]): void {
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
  const kept = pointersIn(state.cells.get(KEPT_KEY)?.value ?? UNKNOWN);
  const anchors = new Set<string>();
  for (const { location, value } of ofObjects) {
    const root = rootOf(location);
    if (referenced.has(root.key)) continue;
    const holdsOwn = pointersIn(value).some((inner) => inner.kind === "fresh" && canMatter(inner));
    if (holdsOwn || kept.some((term) => term.key === root.key)) anchors.add(root.key);
    else state.cells.delete(location.key);
  }
  if (!state.cells.has(KEPT_KEY)) return;
  const members = kept.filter((term) => term.kind !== "fresh" || referenced.has(term.key) || anchors.has(term.key));
  if (members.length === 0) state.cells.delete(KEPT_KEY);
  else if (members.length < kept.length) state.store(globalLocation(KEPT), bag(members));
}
