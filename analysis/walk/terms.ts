/** What the walk knows a value to be, and where values are stored. Equal keys mean the same thing. */
import type { FieldOwner, Graph, Node, PlaceTraits, Variable } from "../flow/graph";
import { remembering } from "../remember";
import type { Step } from "./steps";

/**
 * `value`: nothing is known of it. `object`: a local object or array. `managed`: a heap object behind a smart pointer.
 * `handle`: an acquired resource. `status`: a call's status. `saved`: the former value of a setting.
 */
export type Origin = "value" | "object" | "managed" | "handle" | "status" | "saved";

/** A value that came into being at a node. */
export interface Fresh {
  readonly kind: "fresh";
  readonly key: string;
  readonly origin: Origin;
  readonly site: number;
  readonly tag: string;
  /** For a status: what to tell if it turns out to be a failure. */
  readonly failure?: Step;
  /** For a saved value: the setting's id. */
  readonly setting?: string;
}

export type Term =
  | Fresh
  | ({ readonly key: string } & (
      | { readonly kind: "constant"; readonly value: number }
      | { readonly kind: "named"; readonly name: string }
      /** These two have no identity: nothing can be learnt about them. */
      | { readonly kind: "unknown" | "nonzero" }
      /** What the location held before this function wrote to it. */
      | { readonly kind: "initial"; readonly location: Location }
      | { readonly kind: "address"; readonly location: Location }
      | { readonly kind: "operation"; readonly operator: string; readonly operands: readonly Term[] }
      | { readonly kind: "closure"; readonly graph: Graph }
      /** All that an array holds, or that merged paths held. */
      | { readonly kind: "bag"; readonly members: readonly Term[] }
      /** The null that an error-string lookup wrote. */
      | { readonly kind: "nullString"; readonly lookup: Node }
    ));

interface LocationTraits extends PlaceTraits {
  readonly key: string;
  /** It stands for many locations, such as all elements of an array, so a write adds to it. */
  readonly weak?: boolean;
  readonly slot?: number;
}

/** Structs are treated like pointers to them: `s.f` and `p->f` are both a field of a value. */
export type Location = LocationTraits &
  (
    | { readonly kind: "variable"; readonly variable: Variable }
    | { readonly kind: "global"; readonly name: string }
    | { readonly kind: "field"; readonly object: Term; readonly name: string; readonly owner: FieldOwner }
    | { readonly kind: "pointee"; readonly object: Term }
  );

type Blank<Union> = { -readonly [Key in Union extends unknown ? keyof Union : never]?: unknown };

/**
 * Terms are made and read by the million. With every field in each of them they all have one shape, and V8 need not
 * ask which it has before it, nor compile the walk again for each that it meets.
 */
function blankTerm<Kind extends Term["kind"]>(kind: Kind, key: string): Writable<Term & { kind: Kind }> {
  const term: Blank<Term> = {
    kind,
    key,
    location: undefined,
    operator: undefined,
    operands: undefined,
    members: undefined,
    origin: undefined,
    site: undefined,
    tag: undefined,
    failure: undefined,
    setting: undefined,
    value: undefined,
    name: undefined,
    graph: undefined,
    lookup: undefined,
  };
  return term as Writable<Term & { kind: Kind }>;
}

type Writable<Type> = { -readonly [Key in keyof Type]: Type[Key] };

export const UNKNOWN: Term = blankTerm("unknown", "?");
export const NONZERO: Term = blankTerm("nonzero", "?!");
const PART: Term = blankTerm("unknown", "?part");
export const ZERO = constant(0);
export const ONE = constant(1);

/** Longer terms are forgotten. Too low loses deep fields and conditions; too high lets loops build ever new terms. */
export const MAX_KEY_LENGTH = 160;

/** How many values that were not made here a bag remembers. */
const MAX_FOREIGN_MEMBERS = 12;

export function constant(value: number): Term {
  const term = blankTerm("constant", String(value));
  term.value = value;
  return term;
}

export const named = remembering((name): Term => Object.assign(blankTerm("named", `=${name}`), { name }));

export function closure(graph: Graph): Term {
  return Object.assign(blankTerm("closure", `λ${graph.body.first}`), { graph });
}

export function nullString(lookup: Node): Term {
  return Object.assign(blankTerm("nullString", `null${lookup.index}`), { lookup });
}

/** `isAged`: an earlier round of a loop made it. */
export function fresh(
  site: number,
  tag: string,
  origin: Origin,
  extra?: Pick<Fresh, "failure" | "setting">,
  isAged = false,
): Fresh {
  const term = blankTerm("fresh", `#${site}${isAged ? "~" : ":"}${tag};`);
  term.origin = origin;
  term.site = site;
  term.tag = tag;
  term.failure = extra?.failure;
  term.setting = extra?.setting;
  return term;
}

function located(kind: "initial" | "address", key: string, location: Location): Term {
  const term = blankTerm(kind, key);
  term.location = location;
  return term;
}

export function initial(location: Location): Term {
  return location.key.length > MAX_KEY_LENGTH ? UNKNOWN : located("initial", `@${location.key}`, location);
}

export function address(location: Location): Term {
  return located("address", `&${location.key}`, location);
}

export function rawOperation(operator: string, operands: readonly Term[]): Term {
  let list = operands[0]?.key ?? "";
  for (let at = 1; at < operands.length; at++) list += `,${(operands[at] as Term).key}`;
  const term = blankTerm("operation", `${operator}(${list})`);
  term.operator = operator;
  term.operands = operands;
  return term;
}

export function membersOf(term: Term): readonly Term[] {
  return term.kind === "bag" ? term.members : [term];
}

export function bag(terms: readonly Term[]): Term {
  if (terms.length <= 1) return terms[0] ?? UNKNOWN;
  const distinct = new Map<string, Term>();
  for (const term of terms) for (const pointer of pointersIn(term)) distinct.set(pointer.key, pointer);
  const members: Term[] = [];
  let foreign = 0;
  for (const member of distinct.values()) {
    if (member.kind === "fresh" || member.kind === "unknown" || foreign++ < MAX_FOREIGN_MEMBERS) members.push(member);
  }
  if (members.length === 1) return terms[0] as Term;
  const term = blankTerm("bag", `{${sortedKeys(members).join()}}`);
  term.members = members;
  return term;
}

/** The method of arrays sets up so much that sorting a few by hand is several times as fast. */
function sortedKeys(terms: readonly Term[]): string[] {
  const keys = terms.map(({ key }) => key);
  if (keys.length > MAX_FOREIGN_MEMBERS) return keys.sort();
  for (let next = 1; next < keys.length; next++) {
    const key = keys[next] as string;
    let at = next;
    for (; at > 0 && (keys[at - 1] as string) > key; at--) keys[at] = keys[at - 1] as string;
    keys[at] = key;
  }
  return keys;
}

/** As `blankTerm`. */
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

export function variableLocation(variable: Variable): Location {
  const location = blankLocation("variable", variable.id);
  location.variable = variable;
  return location;
}

export function globalLocation(name: string): Location {
  const location = blankLocation("global", `::${name}`);
  location.name = name;
  return location;
}

export function fieldLocation(object: Term, name: string, owner: FieldOwner, weak?: boolean): Location {
  const location = blankLocation("field", `${object.key}.${name}`);
  location.object = object;
  location.name = name;
  location.owner = owner;
  location.weak = weak;
  return location;
}

export function pointeeLocation(object: Term, weak?: boolean, slot?: number): Location {
  const location = blankLocation("pointee", `${object.key}*`);
  location.object = object;
  location.weak = weak;
  location.slot = slot;
  return location;
}

export function isLocated(term: Term): term is Term & { kind: "initial" | "address" } {
  return term.kind === "initial" || term.kind === "address";
}

export function isInObject(location: Location): location is Location & { kind: "field" | "pointee" } {
  return location.kind === "field" || location.kind === "pointee";
}

/** A tuple's items are fields that are named by their position. */
export function isTupleItem(location: Location): boolean {
  return location.kind === "field" && /^\d/.test(location.name);
}

export function isStatusTerm(term: Term | undefined): boolean {
  return term?.kind === "fresh" && term.origin === "status";
}

export function isVolatile({ key }: Term): boolean {
  return key.includes("?");
}

export function isOffset(term: Term): term is Term & { kind: "operation" } {
  return (
    term.kind === "operation" &&
    term.operands.length === 2 &&
    (term.operator === "+" || term.operator === "-" || term.operator === "&" || term.operator === "|")
  );
}

/** A handle that lives inside another, as a kernel does in its module. Holding it holds the whole; lending it does not. */
export function partOf(whole: Term): Term {
  return rawOperation("+", [whole, PART]);
}

export function isPart(term: Term): boolean {
  return isOffset(term) && term.operands[1] === PART;
}

export function isCallResult(term: Term): term is Term & { kind: "operation" } {
  return term.kind === "operation" && term.operator.endsWith("()");
}

/** The pointers that a term stands for: a pointer into a buffer stands for the buffer. */
export function pointersIn(term: Term): readonly Term[] {
  if (term.kind === "bag") return term.members;
  return isOffset(term) ? pointersIn(term.operands[0] as Term) : [term];
}

/** The variable, global or made value that an access path starts from. */
export function rootOf(location: Location): Location | Term {
  if (location.kind === "variable" || location.kind === "global") return location;
  return location.object.kind === "initial" ? rootOf(location.object.location) : location.object;
}

/** Rebuilds a term with other fresh values in it. */
export function mapFresh(term: Term, change: (term: Fresh) => Term): Term {
  switch (term.kind) {
    case "fresh":
      return change(term);
    case "initial":
      return initial(mapFreshIn(term.location, change));
    case "address":
      return address(mapFreshIn(term.location, change));
    case "operation":
      return rawOperation(
        term.operator,
        term.operands.map((operand) => mapFresh(operand, change)),
      );
    case "bag":
      return bag(term.members.map((member) => mapFresh(member, change)));
    default:
      return term;
  }
}

export function mapFreshIn(location: Location, change: (term: Fresh) => Term): Location {
  if (location.kind === "variable" || location.kind === "global") return location;
  const object = mapFresh(location.object, change);
  const moved =
    location.kind === "field" ? fieldLocation(object, location.name, location.owner) : pointeeLocation(object);
  return withTraits(moved, location, location.weak, location.slot);
}
