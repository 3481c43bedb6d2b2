/** Reading and writing the state's bindings. */
import { flatMap } from "../base/collections";
import type { Node, Place, Value } from "../ir/cfg";
import { STATUS_MEMBER } from "../models/language";
import { operate } from "./constraints";
import type { Binding, State } from "./state";
import { VALUE_TABLES } from "./state-table";
import {
  address,
  canMatter,
  closure,
  conjure,
  constant,
  fieldLocation,
  globalLocation,
  initial,
  isCallResult,
  isInObject,
  isLocated,
  isOffset,
  isStatusValue,
  isTupleItem,
  isVolatile,
  mapConjured,
  mapConjuredIn,
  membersOf,
  mentionsRoundOf,
  named,
  NONZERO,
  pointeeLocation,
  pointersIn,
  UNKNOWN,
  valueSet,
  variableLocation,
  withTraits,
  type ConjuredSymbol,
  type FieldOwner,
  type Location,
  type SymbolicValue,
} from "./symbolic-values";

/** Bounds the search through arrays of arrays, which a program can make circular. */
const MAX_NESTING = 4;

/** Apart from `evaluate`, as a function that holds a closure allocates on each call, whichever way that goes. */
function evaluateAll(state: State, values: readonly Value[]): SymbolicValue[] {
  return values.map((value) => evaluate(state, value));
}

export function evaluate(state: State, value: Value): SymbolicValue {
  switch (value.kind) {
    case "constant":
      return constant(value.value);
    case "named":
      return named(value.name);
    case "unknown":
      return UNKNOWN;
    case "nonzero":
      return NONZERO;
    case "read": {
      // Most reads are of a local that has a value, which needs no location.
      const { place } = value;
      const binding = place.kind === "variable" ? state.bindings.get(place.variable.id) : undefined;
      return binding?.value ?? readAll(state, locate(state, place));
    }
    case "address":
      return valueSet(locate(state, value.place).map(address));
    case "operation":
      return operate(value.operator, evaluateAll(state, value.operands));
    case "closure":
      return closure(value.cfg);
  }
}

/** The locations that a place may be; a write goes to the last. */
export function locate(state: State, place: Place): Location[] {
  let locations: Location[];
  if (place.kind === "global") locations = [globalLocation(place.name)];
  else if (place.kind === "field") locations = fieldsOf(state, evaluate(state, place.object), place.name, place.owner);
  else if (place.kind === "pointee") locations = pointeesOf(evaluate(state, place.pointer), place.indexed, place.slot);
  else if (place.variable.role !== "static") locations = [variableLocation(place.variable)];
  else locations = [globalLocation(`${place.variable.cfg.outline.name}::${place.variable.name}`)];
  if (!place.owning && !place.isPointer && !place.isNumber) return locations;
  for (let at = 0; at < locations.length; at++) {
    const location = locations[at] as Location;
    locations[at] = withTraits(location, place, location.weak, location.slot);
  }
  return locations;
}

function isOneOfMany(symbolic: SymbolicValue): boolean {
  return (
    symbolic.kind === "valueSet" ||
    isOffset(symbolic) ||
    isCallResult(symbolic) ||
    (isLocated(symbolic) && symbolic.location.weak === true)
  );
}

export function pointeesOf(pointer: SymbolicValue, indexed: boolean, slot?: number): Location[] {
  const weak = indexed || isOneOfMany(pointer);
  return pointersIn(pointer).map((object) => {
    if (object.kind === "address") return object.location;
    return pointeeLocation(object, weak, isOffset(pointer) ? undefined : slot);
  });
}

export function fieldsOf(state: State, value: SymbolicValue, name: string, owner: FieldOwner): Location[] {
  const isPlain = value.kind === "conjured" || (value.kind === "initial" && value.location.kind !== "pointee");
  return isPlain && !state.bindings.has(`${value.key}*`)
    ? [fieldLocation(value, name, owner, isOneOfMany(value))]
    : fieldsOfAny(state, value, name, owner);
}

function fieldsOfAny(state: State, value: SymbolicValue, name: string, owner: FieldOwner): Location[] {
  const found = new Map<string, Location>();
  const visit = (symbolic: SymbolicValue, isWeak: boolean, nesting: number): void => {
    const weak = isWeak || isOneOfMany(symbolic);
    for (const object of pointersIn(symbolic)) {
      if (object.kind === "constant" || object.kind === "nonzero" || nesting > MAX_NESTING) continue;
      if (object.kind === "address") visit(read(state, object.location), weak || isOneOfMany(object), nesting + 1);
      else if (object.kind === "initial" && object.location.kind === "pointee") {
        visit(object.location.object, weak || isOneOfMany(object), nesting + 1);
      } else {
        const location = fieldLocation(object, name, owner, weak || isOneOfMany(object));
        found.set(location.key, location);
        const elements = state.bindings.get(`${object.key}*`);
        if (elements && !isTupleItem(location)) visit(elements.value, weak, nesting + 1);
      }
    }
  };
  visit(value, false, 0);
  return found.size > 0 ? [...found.values()] : [fieldLocation(UNKNOWN, name, owner)];
}

function isCodeOfStatus(location: Location): location is Location & { kind: "field" } {
  if (location.kind !== "field" || location.name !== STATUS_MEMBER) return false;
  return isStatusValue(location.object);
}

export function read(state: State, location: Location): SymbolicValue {
  // A tuple knows which of its items is where.
  if (location.slot !== undefined && location.kind === "pointee") {
    const item = state.bindings.get(`${location.object.key}.${location.slot}`);
    if (item) return item.value;
  }
  const value = state.bindings.get(location.key)?.value;
  if (!value) return isCodeOfStatus(location) ? location.object : initial(location);
  return location.slot === undefined ? value : inSlot(state, value, location.slot);
}

function inSlot(state: State, elements: SymbolicValue, slot: number): SymbolicValue {
  return valueSet(membersOf(elements).filter((element) => (state.owned(element)?.slot ?? slot) === slot));
}

export function readAll(state: State, locations: readonly Location[]): SymbolicValue {
  if (locations.length === 1) return read(state, locations[0] as Location);
  const written = locations.filter(({ key }) => state.bindings.has(key));
  return valueSet((written.length > 0 ? written : locations).map((location) => read(state, location)));
}

export function write(state: State, locations: readonly Location[], value: SymbolicValue, node: Node): void {
  const location = locations.at(-1);
  if (!location) return;
  const isWeak = location.weak === true || locations.length > 1 || isVolatile(location);
  for (const checker of state.listeners.write) checker.write(state, { location, value, node, isWeak });
  if (!isWeak) return state.store(location, value);
  const before = state.bindings.get(location.key)?.value;
  if (!canMatter(value) && (!before || before.kind === "valueSet" || before.kind === "unknown")) return;
  // The elements that were not written are unknown, and so is whether any one of them is zero.
  const members = flatMap([before ?? UNKNOWN, value], pointersIn).filter(canMatter);
  state.store(withTraits(location, location, location.weak, undefined), valueSet([UNKNOWN, ...members]));
}

/** A kernel or a copy has written to the memory, so the numbers and flags that were put there are no longer known. */
export function forgetPlainContents(state: State, pointer: SymbolicValue): void {
  const isPlainContent = ({ location, value }: Binding): boolean =>
    isInObject(location) && location.object.key === pointer.key && !canMatter(value);
  for (const { location } of state.bindings.where(isPlainContent)) state.bindings.delete(location.key);
}

/** Before a node runs again, what it made earlier gets another name, shared by all earlier rounds. */
export function age(state: State, site: number): void {
  const older = (symbolic: ConjuredSymbol): SymbolicValue =>
    symbolic.site === site ? conjure(site, symbolic.tag, symbolic.origin, symbolic, true) : symbolic;
  for (const { symbolic } of state.constraints.values())
    if (mentionsRoundOf(symbolic, site)) state.constraints.delete(symbolic.key);
  for (const { location, value } of state.bindings.where(
    (binding) => mentionsRoundOf(binding.location, site) || mentionsRoundOf(binding.value, site),
  )) {
    const { key } = location;
    state.bindings.delete(key);
    const moved = mapConjuredIn(location, older);
    const earlier = state.bindings.get(moved.key)?.value;
    const aged = mapConjured(value, older);
    if (moved.key !== key && !canMatter(aged)) continue;
    state.store(moved, earlier ? valueSet([earlier, aged]) : aged);
  }
  for (const object of state.mayHaveEscaped.where(
    (symbolic) => symbolic.kind === "conjured" && mentionsRoundOf(symbolic, site),
  )) {
    const aged = mapConjured(object, older);
    state.mayHaveEscaped.delete(object.key);
    state.mayHaveEscaped.add(aged.key, aged);
  }
  for (const table of VALUE_TABLES) if (state.tables[table.index]?.size) table.age(state.entries(table), site, older);
}
