/** What the executor knows a value to be, and where values are stored. Equal keys mean the same thing. */
import { remembering } from "../base/remember";
import type { Cfg, Node, PlaceTraits, Variable } from "../ir/cfg";
import type { ClassOutline } from "../syntax/outline-types";
import type { TraceEvent } from "./trace";

/**
 * `value`: nothing is known of it. `object`: a local object or array. `managed`: a heap object behind a smart pointer.
 * `handle`: an acquired resource. `status`: a call's status. `saved`: the former value of a setting.
 */
export type Origin = "value" | "object" | "managed" | "handle" | "status" | "saved";

/** A value that came into being at a node. */
export interface ConjuredSymbol {
  readonly kind: "conjured";
  readonly key: string;
  readonly origin: Origin;
  readonly site: number;
  readonly tag: string;
  /** An earlier round of a loop made it. All those rounds share it. */
  readonly isAged: boolean;
  /** For a status: what to tell if it turns out to be a failure. */
  readonly failure?: TraceEvent;
  /** For a saved value: the setting's id. */
  readonly setting?: string;
}

export type SymbolicValue =
  | ConjuredSymbol
  | ({ readonly key: string } & (
      | { readonly kind: "constant"; readonly value: number }
      | { readonly kind: "named"; readonly name: string }
      /** These two have no identity: nothing can be learnt about them. */
      | { readonly kind: "unknown" | "nonzero" }
      /** What the location held before this function wrote to it. */
      | { readonly kind: "initial"; readonly location: Location }
      | { readonly kind: "address"; readonly location: Location }
      | { readonly kind: "operation"; readonly operator: string; readonly operands: readonly SymbolicValue[] }
      | { readonly kind: "closure"; readonly cfg: Cfg }
      /** All that an array holds, or that merged paths held. */
      | { readonly kind: "valueSet"; readonly members: readonly SymbolicValue[] }
      /** A null pointer that is followed from the node which wrote it. States that hold it elsewhere stay apart. */
      | { readonly kind: "null"; readonly source: Node }
    ));

/** As much of a class as finds it again. */
export type ClassName = Pick<ClassOutline, "name" | "nameSpan">;

/** The class that declares a field; `plain` if it is known to have no destructor; undefined if it is unresolved. */
export type FieldOwner = ClassName | "plain" | undefined;

/** A summary names a variable without its function. */
export type VariableName = Omit<Variable, "cfg"> & Partial<Pick<Variable, "cfg">>;

interface LocationTraits extends PlaceTraits {
  readonly key: string;
  /** It stands for many locations, such as all elements of an array, so a write adds to it. */
  readonly weak?: boolean;
  readonly slot?: number;
}

/** Structs are treated like pointers to them: `s.f` and `p->f` are both a field of a value. */
export type Location = LocationTraits &
  (
    | { readonly kind: "variable"; readonly variable: VariableName }
    | { readonly kind: "global"; readonly name: string }
    | { readonly kind: "field"; readonly object: SymbolicValue; readonly name: string; readonly owner: FieldOwner }
    | { readonly kind: "pointee"; readonly object: SymbolicValue }
  );

type Blank<Union> = { -readonly [Key in Union extends unknown ? keyof Union : never]?: unknown };

/**
 * Values are made and read by the million. With every field in each of them they all have one shape, and V8 need not
 * ask which it has before it, nor compile the executor again for each that it meets.
 */
function blankValue<Kind extends SymbolicValue["kind"]>(
  kind: Kind,
  key: string,
): Writable<SymbolicValue & { kind: Kind }> {
  const symbolic: Blank<SymbolicValue> = {
    kind,
    key,
    location: undefined,
    operator: undefined,
    operands: undefined,
    members: undefined,
    origin: undefined,
    site: undefined,
    tag: undefined,
    isAged: undefined,
    failure: undefined,
    setting: undefined,
    value: undefined,
    name: undefined,
    cfg: undefined,
    source: undefined,
  };
  return symbolic as Writable<SymbolicValue & { kind: Kind }>;
}

type Writable<Type> = { -readonly [Key in keyof Type]: Type[Key] };

export const UNKNOWN: SymbolicValue = blankValue("unknown", "?");
export const NONZERO: SymbolicValue = blankValue("nonzero", "?!");
const PART: SymbolicValue = blankValue("unknown", "?part");
export const ZERO = constant(0);
export const ONE = constant(1);

/** Longer values are forgotten. Too low loses deep fields and conditions; too high lets loops build ever new values. */
export const MAX_KEY_LENGTH = 160;

/** How many values that were not made here a value set remembers. */
const MAX_FOREIGN_MEMBERS = 12;

export function constant(value: number): SymbolicValue {
  const symbolic = blankValue("constant", String(value));
  symbolic.value = value;
  return symbolic;
}

export const named = remembering((name): SymbolicValue => Object.assign(blankValue("named", `=${name}`), { name }));

export function closure(cfg: Cfg): SymbolicValue {
  return Object.assign(blankValue("closure", `λ${cfg.body.first}`), { cfg });
}

export function nullFrom(source: Node): SymbolicValue {
  return Object.assign(blankValue("null", `null${source.index}`), { source });
}

export function conjure(
  site: number,
  tag: string,
  origin: Origin,
  extra?: Pick<ConjuredSymbol, "failure" | "setting">,
  isAged = false,
): ConjuredSymbol {
  const symbolic = blankValue("conjured", `#${site}${isAged ? "~" : ":"}${tag};`);
  symbolic.origin = origin;
  symbolic.site = site;
  symbolic.tag = tag;
  symbolic.isAged = isAged;
  symbolic.failure = extra?.failure;
  symbolic.setting = extra?.setting;
  return symbolic;
}

function located(kind: "initial" | "address", key: string, location: Location): SymbolicValue {
  const symbolic = blankValue(kind, key);
  symbolic.location = location;
  return symbolic;
}

export function initial(location: Location): SymbolicValue {
  return location.key.length > MAX_KEY_LENGTH ? UNKNOWN : located("initial", `@${location.key}`, location);
}

export function address(location: Location): SymbolicValue {
  return located("address", `&${location.key}`, location);
}

export function rawOperation(operator: string, operands: readonly SymbolicValue[]): SymbolicValue {
  let list = operands[0]?.key ?? "";
  for (let at = 1; at < operands.length; at++) list += `,${(operands[at] as SymbolicValue).key}`;
  const symbolic = blankValue("operation", `${operator}(${list})`);
  symbolic.operator = operator;
  symbolic.operands = operands;
  return symbolic;
}

export function membersOf(symbolic: SymbolicValue): readonly SymbolicValue[] {
  return symbolic.kind === "valueSet" ? symbolic.members : [symbolic];
}

export function valueSet(symbolicValues: readonly SymbolicValue[]): SymbolicValue {
  if (symbolicValues.length <= 1) return symbolicValues[0] ?? UNKNOWN;
  const distinct = new Map<string, SymbolicValue>();
  for (const symbolic of symbolicValues) for (const pointer of pointersIn(symbolic)) distinct.set(pointer.key, pointer);
  const members: SymbolicValue[] = [];
  let foreign = 0;
  for (const member of distinct.values()) {
    if (member.kind === "conjured" || member.kind === "unknown" || foreign++ < MAX_FOREIGN_MEMBERS)
      members.push(member);
  }
  if (members.length === 1) return symbolicValues[0] as SymbolicValue;
  const symbolic = blankValue("valueSet", `{${sortedKeys(members).join()}}`);
  symbolic.members = members;
  return symbolic;
}

/** The method of arrays sets up so much that sorting a few by hand is several times as fast. */
function sortedKeys(symbolicValues: readonly SymbolicValue[]): string[] {
  const keys = symbolicValues.map(({ key }) => key);
  if (keys.length > MAX_FOREIGN_MEMBERS) return keys.sort();
  for (let next = 1; next < keys.length; next++) {
    const key = keys[next] as string;
    let at = next;
    for (; at > 0 && (keys[at - 1] as string) > key; at--) keys[at] = keys[at - 1] as string;
    keys[at] = key;
  }
  return keys;
}

/** As `blankValue`. */
function blankLocation<Kind extends Location["kind"]>(kind: Kind, key: string): Writable<Location & { kind: Kind }> {
  const location: Blank<Location> = {
    kind,
    key,
    variable: undefined,
    name: undefined,
    object: undefined,
    owner: undefined,
    weak: undefined,
    slot: undefined,
    owning: undefined,
    isPointer: undefined,
    isNumber: undefined,
    isObject: undefined,
  };
  return location as Writable<Location & { kind: Kind }>;
}

export function withTraits(
  location: Location,
  traits: PlaceTraits,
  weak: boolean | undefined,
  slot: number | undefined,
): Location {
  const { kind, key, variable, name, object, owner } = location as Blank<Location>;
  const { owning, isPointer, isNumber, isObject } = traits;
  return { kind, key, variable, name, object, owner, weak, slot, owning, isPointer, isNumber, isObject } as Location;
}

export function variableLocation(variable: VariableName): Location {
  const location = blankLocation("variable", variable.id);
  location.variable = variable;
  return location;
}

export function globalLocation(name: string): Location {
  const location = blankLocation("global", `::${name}`);
  location.name = name;
  return location;
}

export function fieldLocation(object: SymbolicValue, name: string, owner: FieldOwner, weak?: boolean): Location {
  const location = blankLocation("field", `${object.key}.${name}`);
  location.object = object;
  location.name = name;
  location.owner = owner;
  location.weak = weak;
  return location;
}

export function pointeeLocation(object: SymbolicValue, weak?: boolean, slot?: number): Location {
  const location = blankLocation("pointee", `${object.key}*`);
  location.object = object;
  location.weak = weak;
  location.slot = slot;
  return location;
}

export function isLocated(symbolic: SymbolicValue): symbolic is SymbolicValue & { kind: "initial" | "address" } {
  return symbolic.kind === "initial" || symbolic.kind === "address";
}

export function isInObject(location: Location): location is Location & { kind: "field" | "pointee" } {
  return location.kind === "field" || location.kind === "pointee";
}

/** A tuple's items are fields that are named by their position. */
export function isTupleItem(location: Location): boolean {
  return location.kind === "field" && /^\d/.test(location.name);
}

export function isStatusValue(symbolic: SymbolicValue | undefined): boolean {
  return symbolic?.kind === "conjured" && symbolic.origin === "status";
}

/** Whether the test holds for the value, or for any that it is built from or reached through. */
export function mentions(symbolic: SymbolicValue, test: (part: SymbolicValue) => boolean): boolean {
  if (test(symbolic)) return true;
  if (symbolic.kind === "operation") return symbolic.operands.some((operand) => mentions(operand, test));
  if (symbolic.kind === "valueSet") return symbolic.members.some((member) => mentions(member, test));
  return isLocated(symbolic) && isInObject(symbolic.location) && mentions(symbolic.location.object, test);
}

export function mentionsVariable(symbolic: SymbolicValue, id: string): boolean {
  return mentions(symbolic, (part) => isLocated(part) && part.location.kind === "variable" && part.location.key === id);
}

/** The variable whose value on entry it is. */
export function variableIn(symbolic: SymbolicValue): VariableName | undefined {
  return symbolic.kind === "initial" && symbolic.location.kind === "variable" ? symbolic.location.variable : undefined;
}

export function isThis(symbolic: SymbolicValue | undefined): boolean {
  return symbolic !== undefined && variableIn(symbolic)?.role === "this";
}

export function mentionsThis(symbolic: SymbolicValue): boolean {
  return mentions(symbolic, isThis);
}

export function isOfEarlierRound(symbolic: SymbolicValue): boolean {
  return mentions(symbolic, (part) => part.kind === "conjured" && part.isAged);
}

/** It is built from what that node made when it last ran. Read from the key, as each round asks it of the whole state. */
export function mentionsRoundOf({ key }: SymbolicValue | Location, site: number): boolean {
  return key.includes(`#${site}:`);
}

/** It may be the former value of that setting. */
export function isSavedSetting(symbolic: SymbolicValue, id: string): boolean {
  return membersOf(symbolic).some((member) => member.kind === "conjured" && member.setting === id);
}

/** What a condition is about: `x`, for `!x`, `x == FAST` and `x < 4`. */
export function subjectOf(condition: SymbolicValue): SymbolicValue {
  if (condition.kind !== "operation") return condition;
  const { operator, operands } = condition;
  const isSimple = operator === "!" || operator === "==" || (operator === "<" && operands[1]?.kind === "constant");
  return isSimple ? subjectOf(operands[0] as SymbolicValue) : condition;
}

/** It is built from something with no identity. Read from the key, as nearly every step asks it. */
export function isVolatile({ key }: SymbolicValue | Location): boolean {
  return key.includes("?");
}

export function isOffset(symbolic: SymbolicValue): symbolic is SymbolicValue & { kind: "operation" } {
  return (
    symbolic.kind === "operation" &&
    symbolic.operands.length === 2 &&
    (symbolic.operator === "+" || symbolic.operator === "-" || symbolic.operator === "&" || symbolic.operator === "|")
  );
}

/** A handle that lives inside another, as a kernel does in its module. Holding it holds the whole; lending it does not. */
export function partOf(whole: SymbolicValue): SymbolicValue {
  return rawOperation("+", [whole, PART]);
}

export function isPart(symbolic: SymbolicValue): boolean {
  return isOffset(symbolic) && symbolic.operands[1]?.key === PART.key;
}

export function isCallResult(symbolic: SymbolicValue): symbolic is SymbolicValue & { kind: "operation" } {
  return symbolic.kind === "operation" && symbolic.operator.endsWith("()");
}

/** The pointers that a value stands for: a pointer into a buffer stands for the buffer. */
export function pointersIn(symbolic: SymbolicValue): readonly SymbolicValue[] {
  if (symbolic.kind === "valueSet") return symbolic.members;
  return isOffset(symbolic) ? pointersIn(symbolic.operands[0] as SymbolicValue) : [symbolic];
}

/** The variable, global or made value that an access path starts from. */
export function rootOf(location: Location): Location | SymbolicValue {
  if (location.kind === "variable" || location.kind === "global") return location;
  return location.object.kind === "initial" ? rootOf(location.object.location) : location.object;
}

/** Rebuilds a value with other conjured symbols in it, and other locations if `relocate` is given. */
export function mapConjured(
  symbolic: SymbolicValue,
  change: (symbolic: ConjuredSymbol) => SymbolicValue,
  relocate?: (location: Location) => Location,
): SymbolicValue {
  const map = (part: SymbolicValue): SymbolicValue => mapConjured(part, change, relocate);
  switch (symbolic.kind) {
    case "conjured":
      return change(symbolic);
    case "initial":
      return initial(mapConjuredIn(symbolic.location, change, relocate));
    case "address":
      return address(mapConjuredIn(symbolic.location, change, relocate));
    case "operation":
      return rawOperation(symbolic.operator, symbolic.operands.map(map));
    case "valueSet":
      return valueSet(symbolic.members.map(map));
    default:
      return symbolic;
  }
}

export function mapConjuredIn(
  original: Location,
  change: (symbolic: ConjuredSymbol) => SymbolicValue,
  relocate?: (location: Location) => Location,
): Location {
  const location = relocate?.(original) ?? original;
  if (!isInObject(location)) return location;
  const object = mapConjured(location.object, change, relocate);
  const moved =
    location.kind === "field" ? fieldLocation(object, location.name, location.owner) : pointeeLocation(object);
  return withTraits(moved, original, original.weak, original.slot);
}

export function statusIn(symbolic: SymbolicValue): SymbolicValue | undefined {
  if (symbolic.kind === "operation" && /^(?:!|==)$/.test(symbolic.operator))
    return symbolic.operands.map(statusIn).find(Boolean);
  return isStatusValue(symbolic) ? symbolic : undefined;
}

/** Where the caller's values go is followed this many fields deep. Each level more makes summaries much larger. */
const MAX_FIELD_DEPTH = 1;

function mayHoldHandle(location: Location, fields: number): boolean {
  if (location.isNumber || location.kind === "global") return false;
  if (location.kind === "variable") return true;
  const left = fields - Number(location.kind === "field");
  return left >= 0 && location.object.kind === "initial" && mayHoldHandle(location.object.location, left);
}

/** Whether forgetting the value could lose track of a resource, an object, or what the caller gave. */
export function canMatter(symbolic: SymbolicValue): boolean {
  switch (symbolic.kind) {
    case "conjured":
      return symbolic.origin !== "value" && symbolic.origin !== "status";
    case "initial":
      return mayHoldHandle(symbolic.location, MAX_FIELD_DEPTH);
    case "valueSet":
      return symbolic.members.some(canMatter);
    case "operation":
      return isOffset(symbolic) && canMatter(symbolic.operands[0] as SymbolicValue);
    default:
      return symbolic.kind === "address" || symbolic.kind === "closure";
  }
}
