/** Names, and the assignments that bind them. */
import {
  elementOf,
  placeOf,
  read,
  UNKNOWN,
  type FieldOwner,
  type Place,
  type Value,
  type Variable,
} from "../../../ir/cfg";
import { isSuccessAt, memberAt, statusTypeAt, statusValueAt } from "../../../models/python/bindings";
import { isWriteOnly } from "../../../models/python/standard";
import { fieldOf, type SyntaxNode } from "../../../syntax/parser";
import { scopeOf, type Scope } from "../definitions";
import type { Shape } from "../shapes";
import { isSequence, lastName } from "../tree";
import type { Builder, Operand } from "./builder";
import { borrow } from "./call";
import { lowerExpression } from "./expression";
import { containerOf, itemOf, noteEntry, valueOf } from "./tuples";

/** A module, class or function is the same wherever its name is read. */
function isDeclared(shape: Shape | undefined): boolean {
  return /^(?:external|module|function|class)$/.test(shape?.kind ?? "");
}

/** The operand for something that `Names` has resolved; `fallback` is where the program keeps it. */
export function operandFor(shape: Shape | undefined, fallback: Value): Operand {
  if (shape?.kind !== "external") return { value: fallback, shape: shape?.kind === "none" ? undefined : shape };
  const library = statusValueAt(shape.name);
  const member = memberAt(shape.name)?.member;
  if (isSuccessAt(shape.name)) return { value: { kind: "constant", value: 0 }, shape: { kind: "status", library } };
  const named: Value = { kind: "named", name: member?.split(".").at(-1) ?? shape.name };
  if (library) return { value: named, shape: { kind: "status", library } };
  if (member?.endsWith(".__name__"))
    return { value: { kind: "named", name: `"${member.split(".")[0]}"` }, shape: { kind: "text" } };
  // Only the members of an enumeration, and the classes of statuses, are known to differ from each other.
  return {
    value: member?.includes(".") || statusTypeAt(shape.name) ? named : read({ kind: "global", name: shape.name }),
    shape,
  };
}

function localOf(builder: Builder, name: string): Variable {
  const { variables } = builder.activation;
  const variable = variables.get(name) ?? builder.variable(name, builder.isInHelper ? "temporary" : "local");
  variables.set(name, variable);
  return variable;
}

/** The variable of a function around the one that is being lowered. */
function outerVariable(builder: Builder, name: string, scope: Scope): Variable | undefined {
  let own = builder.activation;
  while (own.caller) own = own.caller;
  if (own.definition.locals === scope) {
    const variable = own.variables.get(name) ?? builder.variable(name, "local");
    own.variables.set(name, variable);
    return variable;
  }
  const captured = builder.parent && outerVariable(builder.parent, name, scope);
  if (captured) builder.cfg.captures.add(captured);
  return captured;
}

interface Home {
  readonly place: Place;
  /** Its key among the shapes, unless another function may assign to it. */
  readonly key: string | undefined;
}

export function homeOf(builder: Builder, name: string): Home {
  const { definition, variables } = builder.activation;
  const { locals } = definition;
  const scope = scopeOf(name, locals);
  const isShared = scope?.shared.has(name) === true;
  const variable =
    variables.get(name) ??
    (scope?.kind !== "function"
      ? undefined
      : scope === locals
        ? localOf(builder, name)
        : outerVariable(builder, name, scope));
  if (variable) return { place: placeOf(variable), key: isShared ? undefined : variable.id };
  // Another module's global must not be taken for this one's.
  const qualified =
    locals.module === builder.cfg.notes.definition.locals.module ? name : `${name} ${locals.module.path}`;
  return {
    place: { kind: "global", name: qualified },
    key: isShared && scope === locals ? undefined : `::${qualified}`,
  };
}

export function readName(builder: Builder, node: SyntaxNode): Operand {
  const name = builder.syntax.word(node);
  const alias = builder.activation.aliases.get(name);
  if (alias) return alias;
  const { place, key = "" } = homeOf(builder, name);
  const value: Value = { kind: "read", place, syntax: builder.isInHelper ? undefined : node };
  if (!builder.shapes?.has(key)) return operandFor(builder.resolve(node), value);
  const shape = builder.shapes.get(key);
  return isDeclared(shape) ? operandFor(shape, value) : { value, shape, nameIt: builder.namers.get(key) };
}

/** Forgets the shapes of the names, which a later round of a loop finds otherwise. */
export function forgetShapes(builder: Builder, names: readonly string[]): void {
  for (const name of names) {
    const { key = "" } = homeOf(builder, name);
    const shape = builder.shapes?.get(key);
    // `items += more` and a retry's `status = …` leave them what they were.
    if (builder.shapes?.has(key) && shape?.kind !== "container" && shape?.kind !== "status")
      builder.shapes.set(key, undefined);
  }
}

export function bindName(builder: Builder, name: string, operand: Operand, syntax: SyntaxNode | undefined): void {
  const { aliases, definition } = builder.activation;
  const { bindings, shared } = definition.locals;
  const isFixed = operand.items !== undefined || operand.value.kind === "constant" || operand.receiver !== undefined;
  if (builder.isInHelper && isFixed && bindings.get(name)?.length === 1 && !shared.has(name))
    return void aliases.set(name, operand);
  const { place, key } = homeOf(builder, name);
  if (!builder.isInHelper) operand.nameIt?.(name);
  builder.assign(place, valueOf(builder, operand), syntax);
  // A bound method is followed no further than its object.
  if (key !== undefined) builder.shapes?.set(key, operand.receiver ? undefined : operand.shape);
  if (key !== undefined) builder.namers.set(key, operand.nameIt);
  if (place.kind === "global") builder.cfg.notes.stores.push({ place, shape: operand.shape });
}

function ownerOf({ shape }: Operand): FieldOwner {
  return shape?.kind === "instance" ? shape.definition : shape?.kind === "struct" ? "plain" : undefined;
}

export function fieldPlace(builder: Builder, object: Operand, name: string): Place {
  const place: Place = { kind: "field", object: valueOf(builder, object), name, owner: ownerOf(object) };
  if (object.shape?.kind === "class") builder.cfg.notes.classAttributes.set(place, object.shape.definition);
  return place;
}

function unpack(builder: Builder, targets: readonly SyntaxNode[], source: Operand, syntax: SyntaxNode): void {
  const star = targets.findIndex(({ type }) => type.startsWith("list_splat"));
  const { shape } = source;
  const length = shape?.kind === "tuple" ? shape.items.length : undefined;
  const parts = targets.map((_, at): Operand => {
    if (star < 0 || at < star) return itemOf(builder, source, at);
    if (length === undefined) {
      const element = { value: read(elementOf(source.value)) };
      return at === star ? containerOf(builder, [element], syntax) : element;
    }
    if (at > star) return itemOf(builder, source, length - targets.length + at);
    const items = Array.from({ length: Math.max(0, length - targets.length + 1) }, (_, offset) =>
      itemOf(builder, source, star + offset),
    );
    const isOpen = shape?.kind === "tuple" && shape.isOpen;
    return { value: UNKNOWN, items, shape: { kind: "tuple", items: items.map((item) => item.shape), isOpen } };
  });
  // `a, b = b, a` reads both before it writes either.
  const isStable = ({ value, items }: Operand): boolean =>
    items !== undefined ||
    value.kind !== "read" ||
    (value.place.kind === "variable" && value.place.variable.role === "temporary");
  const held = parts.map((part) => (isStable(part) ? part : { ...part, value: builder.hold(part.value, syntax) }));
  targets.forEach((target, at) =>
    bind(builder, at === star ? (target.children[0] ?? target) : target, held[at] as Operand, syntax),
  );
}

/** Assigns the operand to the left side of an assignment, a `for` or an `as`. */
export function bind(builder: Builder, target: SyntaxNode | undefined, operand: Operand, syntax: SyntaxNode): void {
  if (!target || !builder.isReachable) return;
  const [only, second] = target.children;
  const isGrouping = target.type === "tuple_pattern" && !second && only !== undefined && only.last + 1 === target.last;
  if (isGrouping || /^(?:as_pattern_target|parenthesized_expression)$/.test(target.type))
    return bind(builder, only, operand, syntax);
  if (isSequence(target)) return unpack(builder, target.children, operand, syntax);
  if (target.type === "identifier") return bindName(builder, builder.syntax.word(target), operand, syntax);
  const object = lowerExpression(builder, fieldOf(target, target.type === "attribute" ? "object" : "value"));
  const value = valueOf(builder, operand);
  if (target.type === "attribute") {
    const name = lastName(builder.syntax, target);
    if (!object.shape && isWriteOnly(lastName(builder.syntax, fieldOf(target, "object")), name))
      return void borrow(builder, name, [operand], syntax);
    const place = fieldPlace(builder, object, name);
    operand.nameIt?.(name);
    builder.cfg.notes.stores.push({ place, shape: operand.shape });
    return builder.assign(place, value, syntax);
  }
  operand.nameIt?.(lastName(builder.syntax, fieldOf(target, "value")));
  const elements = elementOf(valueOf(builder, object));
  // A dictionary holds its keys too.
  const index = lowerExpression(builder, fieldOf(target, "subscript"));
  const key = valueOf(builder, index);
  noteEntry(builder, object, index, value, syntax);
  builder.assign(elements, value, syntax);
  if (key.kind === "read" && object.shape?.kind !== "view") builder.assign(elements, key, syntax);
}
