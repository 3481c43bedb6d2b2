/** Tuples, lists and dictionaries. A tuple's items are fields named by their position, and elements as well. */
import { elementOf, NONZERO, read, UNKNOWN, type Place, type Value } from "../../../ir/cfg";
import { functionAt } from "../../../models/python/bindings";
import type { SyntaxNode } from "../../../syntax/parser";
import { CONTAINER, externalName, type Origin } from "../shapes";
import { UNKNOWN_OPERAND, type Builder, type Operand } from "./builder";
import { keep } from "./call";

export function tupleOf(items: readonly Operand[], isOpen = false, origin?: Origin): Operand {
  const nameIt = (target: string, position?: number): void => items[position ?? -1]?.nameIt?.(target);
  return {
    value: UNKNOWN,
    items,
    nameIt,
    shape: { kind: "tuple", items: items.map(({ shape }) => shape), isOpen, origin },
  };
}

function slotOf(object: Value, position: number): Place {
  return { kind: "field", object, name: String(position), owner: "plain" };
}

function elementAt(builder: Builder, container: Value, position: number | undefined): Place {
  const place = elementOf(container);
  if (position !== undefined) builder.cfg.notes.positions.set(place, position);
  return place;
}

export function fillTuple(builder: Builder, object: Value, { items = [], syntax }: Operand): void {
  items.forEach((item, at) => {
    const value = valueOf(builder, item);
    builder.assign(slotOf(object, at), value, syntax);
    if (value.kind === "read" && item.shape?.kind !== "status")
      builder.assign(elementAt(builder, object, at), value, syntax);
  });
}

/** The operand as one value. This builds a tuple; a bound method stands for its object. */
export function valueOf(builder: Builder, operand: Operand): Value {
  if (operand.receiver) return valueOf(builder, operand.receiver);
  if (!operand.items) return operand.value;
  const object = builder.newObject(operand.syntax);
  fillTuple(builder, object, operand);
  return object;
}

export function itemOf(builder: Builder, source: Operand, index: number): Operand {
  const { shape, items, value } = source;
  if (shape?.kind !== "tuple") {
    const slot = index < 0 ? undefined : index;
    if (shape?.kind === "container") return { value: read(elementAt(builder, value, slot)) };
    return { value: read({ kind: "pointee", pointer: valueOf(builder, source), indexed: true, slot }) };
  }
  const at = index < 0 ? shape.items.length + index : index;
  if (items) return items[at] ?? UNKNOWN_OPERAND;
  const nameIt = source.nameIt && ((name: string): void => source.nameIt?.(name, at));
  return { value: read(slotOf(value, at)), shape: shape.items[at], nameIt };
}

/** The items of a tuple whose shape is known. */
export function itemsOf(builder: Builder, source: Operand): readonly Operand[] | undefined {
  return source.shape?.kind === "tuple" ? source.shape.items.map((_, at) => itemOf(builder, source, at)) : undefined;
}

/** Any one of what iterating over the operand gives. */
export function elementIn({ items, value }: Operand, builder: Builder): Operand {
  if (!items) return { value: read(elementOf(value)) };
  return { value: { kind: "operation", operator: "either", operands: items.map((item) => valueOf(builder, item)) } };
}

/** Above the positions of any tuple. */
const FIRST_KEY_SLOT = 1000;

/** A dictionary's entry with a literal key is kept as a tuple's item is, at a position that the key gives. */
function slotFor({ value }: Operand): number | undefined {
  if (value.kind !== "named" || !value.name.startsWith('"')) return undefined;
  return FIRST_KEY_SLOT + [...value.name].reduce((sum, letter) => (sum * 131 + letter.charCodeAt(0)) % 2 ** 40, 0);
}

export function entryOf(builder: Builder, source: Operand, key: Operand | undefined): Operand {
  const slot = key && slotFor(key);
  if (slot === undefined || source.items) return elementIn(source, builder);
  return { value: read({ kind: "pointee", pointer: source.value, indexed: true, slot }) };
}

export function noteEntry(builder: Builder, container: Operand, key: Operand, value: Value, syntax: SyntaxNode): void {
  const slot = slotFor(key);
  if (slot !== undefined && container.shape?.kind === "container")
    builder.assign(slotOf(container.value, slot), value, syntax);
}

/** Something to be called later, which the executor would not see happen. */
function isCallback({ shape, items }: Operand): boolean {
  return (
    shape?.kind === "function" ||
    (functionAt(externalName(shape))?.api.releases.length ?? 0) > 0 ||
    items?.some(isCallback) === true
  );
}

/** `first` is the position of the first of them, where that is known. */
export function addElements(
  builder: Builder,
  container: Value,
  elements: readonly Operand[],
  syntax: SyntaxNode,
  first?: number,
): void {
  for (const [at, element] of elements.entries()) {
    if (isCallback(element)) keep(builder, [element], syntax);
    const value = valueOf(builder, element);
    if (value.kind !== "constant" && value !== NONZERO)
      builder.assign(elementAt(builder, container, first === undefined ? first : first + at), value, syntax);
  }
}

export function containerOf(
  builder: Builder,
  elements: readonly Operand[],
  syntax: SyntaxNode,
  first?: number,
): Operand {
  const value = builder.newObject(syntax);
  addElements(builder, value, elements, syntax, first);
  return { value, shape: CONTAINER, nameIt: (name) => elements.forEach((element) => element.nameIt?.(name)) };
}

/** True if it holds a handle; else unknown. */
export function isFilled({ value }: Operand): Value {
  const not = (operand: Value): Value => ({ kind: "operation", operator: "!", operands: [operand] });
  return not(not(read(elementOf(value))));
}
