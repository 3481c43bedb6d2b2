/** Reading and writing the state's cells. */
import { STATUS_MEMBER } from "../catalog/language";
import { flatMap } from "../collections";
import type { FieldOwner, Node, Place, Value } from "../flow/graph";
import { operate } from "./facts";
import { resourceKey, type Cell, type State } from "./state";
import {
  isStatusTerm,
  fresh,
  isLocated,
  closure,
  rootOf,
  address,
  bag,
  constant,
  fieldLocation,
  globalLocation,
  initial,
  isCallResult,
  isInObject,
  isOffset,
  isTupleItem,
} from "./terms";
import {
  mapFresh,
  mapFreshIn,
  membersOf,
  named,
  NONZERO,
  pointeeLocation,
  pointersIn,
  UNKNOWN,
  variableLocation,
  withTraits,
} from "./terms";
import type { Fresh, Location, Term } from "./terms";

/** Bounds the search through arrays of arrays, which a program can make circular. */
const MAX_NESTING = 4;

/** Where the caller's values go is followed this many fields deep. Each level more makes summaries much larger. */
const MAX_FIELD_DEPTH = 1;

/** Apart from `evaluate`, as a function that holds a closure allocates on each call, whichever way that goes. */
function evaluateAll(state: State, values: readonly Value[]): Term[] {
  return values.map((value) => evaluate(state, value));
}

export function evaluate(state: State, value: Value): Term {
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
      const cell = place.kind === "variable" ? state.cells.get(place.variable.id) : undefined;
      return cell?.value ?? readAll(state, locate(state, place));
    }
    case "address":
      return bag(locate(state, value.place).map(address));
    case "operation":
      return operate(value.operator, evaluateAll(state, value.operands));
    case "closure":
      return closure(value.graph);
  }
}

/** The locations that a place may be; a write goes to the last. */
export function locate(state: State, place: Place): Location[] {
  let locations: Location[];
  if (place.kind === "global") locations = [globalLocation(place.name)];
  else if (place.kind === "field") locations = fieldsOf(state, evaluate(state, place.object), place.name, place.owner);
  else if (place.kind === "pointee") locations = pointeesOf(evaluate(state, place.pointer), place.indexed, place.slot);
  else if (place.variable.role !== "static") locations = [variableLocation(place.variable)];
  else locations = [globalLocation(`${place.variable.graph.outline.name}::${place.variable.name}`)];
  if (!place.owning && !place.isPointer && !place.isNumber) return locations;
  for (let at = 0; at < locations.length; at++) {
    const location = locations[at] as Location;
    locations[at] = withTraits(location, place, location.weak, location.slot);
  }
  return locations;
}

function isOneOfMany(term: Term): boolean {
  return (
    term.kind === "bag" || isOffset(term) || isCallResult(term) || (isLocated(term) && term.location.weak === true)
  );
}

export function pointeesOf(pointer: Term, indexed: boolean, slot?: number): Location[] {
  const weak = indexed || isOneOfMany(pointer);
  return pointersIn(pointer).map((object) => {
    if (object.kind === "address") return object.location;
    return pointeeLocation(object, weak, isOffset(pointer) ? undefined : slot);
  });
}

export function fieldsOf(state: State, value: Term, name: string, owner: FieldOwner): Location[] {
  const isPlain = value.kind === "fresh" || (value.kind === "initial" && value.location.kind !== "pointee");
  return isPlain && !state.cells.has(`${value.key}*`)
    ? [fieldLocation(value, name, owner, isOneOfMany(value))]
    : fieldsOfAny(state, value, name, owner);
}

function fieldsOfAny(state: State, value: Term, name: string, owner: FieldOwner): Location[] {
  const found = new Map<string, Location>();
  const visit = (term: Term, isWeak: boolean, nesting: number): void => {
    const weak = isWeak || isOneOfMany(term);
    for (const object of pointersIn(term)) {
      if (object.kind === "constant" || object.kind === "nonzero" || nesting > MAX_NESTING) continue;
      if (object.kind === "address") visit(read(state, object.location), weak || isOneOfMany(object), nesting + 1);
      else if (object.kind === "initial" && object.location.kind === "pointee") {
        visit(object.location.object, weak || isOneOfMany(object), nesting + 1);
      } else {
        const location = fieldLocation(object, name, owner, weak || isOneOfMany(object));
        found.set(location.key, location);
        const elements = state.cells.get(`${object.key}*`);
        if (elements && !isTupleItem(location)) visit(elements.value, weak, nesting + 1);
      }
    }
  };
  visit(value, false, 0);
  return found.size > 0 ? [...found.values()] : [fieldLocation(UNKNOWN, name, owner)];
}

function isCodeOfStatus(location: Location): location is Location & { kind: "field" } {
  if (location.kind !== "field" || location.name !== STATUS_MEMBER) return false;
  return isStatusTerm(location.object);
}

export function read(state: State, location: Location): Term {
  // A tuple knows which of its items is where.
  if (location.slot !== undefined && location.kind === "pointee") {
    const item = state.cells.get(`${location.object.key}.${location.slot}`);
    if (item) return item.value;
  }
  const value = state.cells.get(location.key)?.value;
  if (!value) return isCodeOfStatus(location) ? location.object : initial(location);
  return location.slot === undefined ? value : inSlot(state, value, location.slot);
}

function inSlot(state: State, elements: Term, slot: number): Term {
  return bag(membersOf(elements).filter(({ key }) => (state.resources.get(key)?.slot ?? slot) === slot));
}

export function readAll(state: State, locations: readonly Location[]): Term {
  if (locations.length === 1) return read(state, locations[0] as Location);
  const written = locations.filter(({ key }) => state.cells.has(key));
  return bag((written.length > 0 ? written : locations).map((location) => read(state, location)));
}

function mayHoldHandle(location: Location, fields: number): boolean {
  if (location.isNumber || location.kind === "global") return false;
  if (location.kind === "variable") return true;
  const left = fields - Number(location.kind === "field");
  return left >= 0 && location.object.kind === "initial" && mayHoldHandle(location.object.location, left);
}

/** Whether forgetting the term could lose track of a resource, an object, or what the caller gave. */
export function canMatter(term: Term): boolean {
  switch (term.kind) {
    case "fresh":
      return term.origin !== "value" && term.origin !== "status";
    case "initial":
      return mayHoldHandle(term.location, MAX_FIELD_DEPTH);
    case "bag":
      return term.members.some(canMatter);
    case "operation":
      return isOffset(term) && canMatter(term.operands[0] as Term);
    default:
      return term.kind === "address" || term.kind === "closure";
  }
}

/** It lies in an object that some function out of sight gave. */
function isInForeignObject(location: Location): boolean {
  const root = rootOf(location);
  return root.kind === "fresh" && root.origin === "value";
}

export function write(state: State, locations: readonly Location[], value: Term, node: Node): void {
  const location = locations.at(-1);
  if (!location) return;
  if (isInForeignObject(location)) {
    for (const { key } of pointersIn(value)) {
      const resource = state.resources.get(key);
      if (resource?.status === "held" && resource.acquired.node !== node)
        state.update(resource, { status: "kept", settledAt: node });
    }
  }
  const before = state.cells.get(location.key)?.value;
  const isWeak = location.weak === true || locations.length > 1 || location.key.includes("?");
  if (!isWeak) {
    const replaced = before && before.key !== value.key ? state.resources.get(before.key) : undefined;
    const isNamed = location.kind !== "variable" || location.variable.role !== "temporary";
    if (replaced?.status === "held" && isNamed) state.update(replaced, { overwrittenAt: node });
    state.store(location, value);
    return;
  }
  if (!canMatter(value) && (!before || before.kind === "bag" || before.kind === "unknown")) return;
  const stored = state.resources.get(value.key);
  if (stored) state.update(stored, { inElement: true, slot: stored.inElement ? undefined : location.slot });
  // As when a callee has filled the array.
  for (const { key } of value.kind === "bag" ? value.members : []) {
    const member = state.resources.get(key);
    if (member && !member.inElement) state.update(member, { inElement: true });
  }
  // The elements that were not written are unknown, and so is whether any one of them is zero.
  const members = flatMap([before ?? UNKNOWN, value], pointersIn).filter(canMatter);
  state.store(withTraits(location, location, location.weak, undefined), bag([UNKNOWN, ...members]));
}

/** A kernel or a copy has written to the memory, so the numbers and flags that were put there are no longer known. */
export function forgetPlainContents(state: State, pointer: Term): void {
  const isPlainContent = ({ location, value }: Cell): boolean =>
    isInObject(location) && location.object.key === pointer.key && !canMatter(value);
  for (const { location } of state.cells.where(isPlainContent)) state.cells.delete(location.key);
}

/** Before a node runs again, what it made earlier gets another name, shared by all earlier rounds. */
export function age(state: State, site: number): void {
  const mark = `#${site}:`;
  const older = (term: Fresh): Term => (term.site === site ? fresh(site, term.tag, term.origin, term, true) : term);
  for (const key of state.facts.keys()) if (key.includes(mark)) state.facts.delete(key);
  for (const { location, value } of state.cells.where(
    (cell) => cell.location.key.includes(mark) || cell.value.key.includes(mark),
  )) {
    const { key } = location;
    state.cells.delete(key);
    const moved = mapFreshIn(location, older);
    const earlier = state.cells.get(moved.key)?.value;
    const aged = mapFresh(value, older);
    if (moved.key !== key && !canMatter(aged)) continue;
    state.store(moved, earlier ? bag([earlier, aged]) : aged);
  }
  for (const object of state.lent.where((term) => term.kind === "fresh" && term.key.startsWith(mark))) {
    const aged = mapFresh(object, older);
    state.lent.delete(object.key);
    state.lent.add(aged.key, aged);
  }
  for (const resource of state.resources.where(({ handle }) => handle.key.includes(mark))) {
    state.resources.delete(resourceKey(resource));
    const aged = { ...resource, handle: mapFresh(resource.handle, older) };
    if (state.resources.get(resourceKey(aged))?.status !== "held") state.resources.set(resourceKey(aged), aged);
  }
}
