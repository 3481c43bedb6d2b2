/** Forgets what no later code reads, so that more states are equal. */
import type { Node } from "../ir/cfg";
import { labels } from "../ir/liveness";
import type { Context } from "./context";
import { ESCAPED, hasEscaped, holdsOwned, isCallers } from "./reach";
import type { Binding, State } from "./state";
import { VALUE_TABLES } from "./state-table";
import {
  canMatter,
  isCallResult,
  isOffset,
  isStatusValue,
  isTupleItem,
  pointersIn,
  rootOf,
  UNKNOWN,
  valueSet,
  type Location,
  type SymbolicValue,
} from "./symbolic-values";

/** `decides`: a later branch may depend on it. `owns`: it is needed only if it holds an owned value. */
type Need = "decides" | "needed" | "owns" | "none";

function anyContains(symbolicValues: readonly SymbolicValue[], key: string): boolean {
  for (let at = 0; at < symbolicValues.length; at++)
    if (contains(symbolicValues[at] as SymbolicValue, key)) return true;
  return false;
}

function contains(symbolic: SymbolicValue, key: string): boolean {
  if (symbolic.kind === "valueSet") return symbolic.key === key || anyContains(symbolic.members, key);
  if (symbolic.key.length <= key.length) return symbolic.key === key;
  if (symbolic.kind === "operation") return anyContains(symbolic.operands, key);
  if (symbolic.kind !== "initial" && symbolic.kind !== "address") return false;
  const { location } = symbolic;
  return (location.kind === "field" || location.kind === "pointee") && contains(location.object, key);
}

function isShallow({ key }: Location): boolean {
  return key.indexOf(".") === key.lastIndexOf(".");
}

function isInLocalObject(location: Location): boolean {
  const root = rootOf(location);
  return root.kind === "conjured" && root.origin !== "value";
}

export class Pruner {
  /** The states at a node share most of their bindings. */
  private readonly needs: Map<Binding, Need> | undefined;
  private inUse: SymbolicValue[] = [];

  constructor(
    private readonly context: Context,
    private readonly node: Node,
    stateCount: number,
  ) {
    this.needs = stateCount > 2 ? new Map() : undefined;
  }

  prune(state: State): void {
    const ofObjects: Binding[] = [];
    this.inUse = state.result ? [state.result] : [];
    for (const binding of state.bindings.values()) {
      const { location, value } = binding;
      let need = this.needs?.get(binding);
      if (need === undefined) {
        need = this.needOf(binding);
        this.needs?.set(binding, need);
      }
      if (need === "none" || (need === "owns" && !holdsOwned(state, value))) {
        state.bindings.delete(location.key);
        continue;
      }
      if ((need === "decides" && !location.weak) || isStatusValue(value)) this.inUse.push(value);
      if (isInLocalObject(location)) ofObjects.push(binding);
    }
    // What is known of an owned value follows from its being owned.
    for (const table of VALUE_TABLES)
      if (!table.ownership && state.tables[table.index]?.size)
        for (const { handle } of state.entries(table).values()) this.inUse.push(handle);
    if (ofObjects.length > 0 || state.bindings.has(ESCAPED.key)) forgetUnusedObjects(state, ofObjects);
    for (const { symbolic } of state.constraints.values())
      if (!this.canRecur(state, symbolic)) state.constraints.delete(symbolic.key);
  }

  private needOf({ location, value }: Binding): Need {
    if (this.isNamedLater(location, true)) return "decides";
    if (location.kind !== "variable")
      return canMatter(value) || isTupleItem(location) || this.isTold(location) ? "needed" : "none";
    const isTelling =
      value.kind === "null" ||
      (value.kind === "conjured" ? value.origin === "status" : value.key === "0" && !location.isNumber);
    if (!isTelling && !canMatter(value)) return "none";
    if (this.isNamedLater(location, false)) return "needed";
    return location.variable.role === "temporary" ? "none" : location.owning ? "needed" : "owns";
  }

  /** The summary tells the caller of it. */
  private isTold(location: Location): boolean {
    return this.context.forSummary === true && isCallers(this.context, location) && isShallow(location);
  }

  private isNamedLater(location: Location, inDecision: boolean): boolean {
    const { liveness, cfg, getters } = this.context;
    let label: string;
    if (location.kind === "variable") {
      if (location.variable.cfg !== cfg) return true;
      label = location.variable.id;
    } else {
      if (location.kind === "pointee" || (location.kind === "global" && location.name.includes("::"))) return true;
      const getter = getters.size > 0 ? getters.get(location.key) : undefined;
      if (getter !== undefined && liveness.isLive(this.node, labels.call(getter))) return true;
      label = location.kind === "field" ? labels.field(location.name) : labels.global(location.name);
    }
    return inDecision ? liveness.decides(this.node, label) : liveness.isLive(this.node, label);
  }

  private canRecur(state: State, symbolic: SymbolicValue): boolean {
    return this.canBeMadeAgain(state, symbolic) || anyContains(this.inUse, symbolic.key);
  }

  private canBeMadeAgain(state: State, symbolic: SymbolicValue): boolean {
    if (symbolic.kind === "operation") {
      if (isCallResult(symbolic) && !this.context.liveness.decides(this.node, symbolic.operator)) return false;
      for (const operand of symbolic.operands) if (!this.canRecur(state, operand)) return false;
      return true;
    }
    if (symbolic.kind !== "initial") return symbolic.kind !== "conjured";
    const { location } = symbolic;
    if (this.isTold(location)) return true;
    if (!this.isNamedLater(location, true) || state.bindings.has(location.key)) return false;
    if (location.kind === "variable" || location.kind === "global") return true;
    return this.context.getters.has(location.key) || this.canRecur(state, location.object);
  }
}

/** Drops what hangs on a local object that nothing refers to any more, unless an owned value is at stake there. */
function forgetUnusedObjects(state: State, ofObjects: readonly Binding[]): void {
  const referenced = new Set<string>();
  // Only values that this function made are asked about.
  const note = (symbolic: SymbolicValue): void => {
    if (symbolic.kind === "conjured") referenced.add(symbolic.key);
    else if (symbolic.kind === "valueSet") symbolic.members.forEach(note);
    else if (symbolic.kind === "initial" || symbolic.kind === "address") {
      const root = rootOf(symbolic.location);
      if (root.kind === "conjured") referenced.add(root.key);
    } else if (isOffset(symbolic)) note(symbolic.operands[0] as SymbolicValue);
  };
  if (state.result) note(state.result);
  for (const { location, value } of state.bindings.values()) if (!hasEscaped(location)) note(value);
  const kept = pointersIn(state.bindings.get(ESCAPED.key)?.value ?? UNKNOWN);
  const anchors = new Set<string>();
  for (const { location, value } of ofObjects) {
    const root = rootOf(location);
    if (referenced.has(root.key)) continue;
    const holdsOwn = pointersIn(value).some((inner) => inner.kind === "conjured" && canMatter(inner));
    if (holdsOwn || kept.some((symbolic) => symbolic.key === root.key)) anchors.add(root.key);
    else state.bindings.delete(location.key);
  }
  if (!state.bindings.has(ESCAPED.key)) return;
  const members = kept.filter(
    (symbolic) => symbolic.kind !== "conjured" || referenced.has(symbolic.key) || anchors.has(symbolic.key),
  );
  if (members.length === 0) state.bindings.delete(ESCAPED.key);
  else if (members.length < kept.length) state.store(ESCAPED, valueSet(members));
}
