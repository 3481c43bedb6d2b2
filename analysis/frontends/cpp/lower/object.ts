/** The making and ending of objects: constructors, aggregates, `new` and `delete`. */
import { elementOf, NONZERO, NULL, placeOf, read, UNKNOWN, type Place, type Value } from "../../../ir/cfg";
import { variableIn } from "../../../ir/search";
import { isCudaName, listedFunction, type ApiFunction } from "../../../models/lookup";
import { isStructName } from "../../../models/naming";
import { standardType } from "../../../models/standard";
import { baseName, isWrapper, namedType } from "../../../syntax/declarators";
import type { ClassOutline } from "../../../syntax/outline-types";
import { fieldOf, type SyntaxNode } from "../../../syntax/parser";
import { isHandle, isOwning, isPointerView, isSmart, type KnownType } from "../resolve/types";
import type { Builder, Cleanup } from "./builder";
import { callProject, emitCall, lowerArguments, valuesOf } from "./call";
import { converted, elementsOf } from "./conversion";
import { addressOf, lowerExpression, noteText, typeOf, type Typed } from "./expression";
import { chooseOverloads } from "./overloads";
import { constructedStatus, isStatusObject, spellsEmpty } from "./result";
import { isStatus } from "./status";
import { noteThrowingFunction } from "./throwing";
import { isTuple } from "./tuple";

function newObject(builder: Builder, node: SyntaxNode, managed?: boolean): Value {
  const variable = builder.temporary();
  builder.emit({ kind: "create", variable, managed }, node);
  return read(placeOf(variable));
}

/** An array, pair or list that holds the values. If `isTrue`, it passes a test, as a full `optional` does. */
export function bundle(builder: Builder, values: readonly Value[], node: SyntaxNode, isTrue?: boolean): Value {
  const object = newObject(builder, node, isTrue);
  for (const value of values) {
    if (value.kind !== "constant" && value.kind !== "nonzero") builder.assign(elementOf(object), value, node);
  }
  return object;
}

export function destructorOf(
  builder: Builder,
  outline: ClassOutline | undefined,
  object: Value,
  syntax: SyntaxNode,
): Cleanup | undefined {
  const destructor = outline && builder.symbols.destructor(outline);
  if (!destructor) return undefined;
  const callee = { kind: "project", candidates: [destructor] } as const;
  return { name: destructor.name, callee, receiver: object, role: "destructor", syntax };
}

/** Runs the constructor on an object that exists, or fills its fields. */
export function initializeObject(
  builder: Builder,
  object: Value,
  type: KnownType | undefined,
  items: readonly Typed[],
  node: SyntaxNode,
  designators: readonly (string | undefined)[] = [],
): void {
  const outline = type?.category === "class" ? type.outline : undefined;
  const parts = { name: type?.type.name.at(-1) ?? "", role: "constructor" } as const;
  if (outline && !outline.prototypes.some(({ name }) => name === outline.name) && outline.bases.length === 0) {
    const fields = outline.fields.filter(({ isStatic }) => !isStatic);
    items.forEach((item, at) => {
      const name = designators[at] ?? fields[at]?.name ?? "";
      const given = item.braced ? converted(builder, item, builder.types.member(outline, name).type, node) : item;
      builder.assign(fieldPlace(builder, object, outline, name), boundTo(builder, outline, name, given), node);
    });
    return;
  }
  const candidates = outline ? chooseOverloads(builder.symbols.definitions(outline, outline.name), items) : [];
  if (candidates.length > 0) callProject(builder, { ...parts, receiver: object }, candidates, items, node);
  else if (items.length > 0) {
    const callee = { kind: "unknown", onlyBorrows: copiesRange(type) } as const;
    emitCall(builder, { ...parts, callee, arguments: valuesOf(items) }, node);
    noteThrowingFunction(builder, type?.type.name ?? [], node);
  }
}

/** A vector of Thrust's, unless its elements may be handles. */
function copiesRange(known: KnownType | undefined): boolean {
  const [element] = known?.type.templateArguments ?? [];
  const isVector = standardType(known?.type).copiesRange === true;
  return isVector && element?.indirections === 0 && !isCudaName(baseName(element));
}

function fieldPlace(builder: Builder, object: Value, outline: ClassOutline, name: string): Place {
  const { owner, type } = builder.types.member(outline, name);
  return { kind: "field", object, name, owner, owning: isOwning(type), isWrapper: isWrapper(type?.type) };
}

function boundTo(builder: Builder, outline: ClassOutline, field: string, item: Typed): Value {
  return (builder.symbols.field(outline, field)?.declared.type.isReference ? addressOf(builder, item) : item).value;
}

/** As in `unique_ptr<void, D> guard(&undo, undo)`, whose pointer only tells whether the deleter is to run. */
export function pointsToItsDeleter([pointer, deleter]: readonly Value[]): boolean {
  const target = pointer?.kind === "address" && pointer.place.kind === "variable" ? pointer.place.variable : undefined;
  return target !== undefined && target === variableIn(deleter);
}

/** The pointer that a smart pointer is given. With a deleter of its own, it also ends the handles that lie there. */
export function adopt(builder: Builder, type: KnownType | undefined, items: readonly Typed[], node: SyntaxNode): Value {
  const [pointer, deleter] = items;
  if (pointsToItsDeleter(valuesOf(items))) return NONZERO;
  const hasDeleter = deleter !== undefined || (type?.type.templateArguments.length ?? 0) > 1;
  const target = builder.types.inner(type);
  // What it is given by address is no memory to free, so the deleter is there for the variable's contents.
  if (pointer && hasDeleter && (isHandle(target) || target?.category === "class" || pointer.value.kind === "address"))
    builder.emit({ kind: "escape", values: [pointer.value], surely: true }, node);
  return pointer?.value ?? NULL;
}

/** The value of `Type(…)` or `Type{…}`, whose destructor is the caller's business. */
export function makeValue(
  builder: Builder,
  type: KnownType | undefined,
  items: readonly Typed[],
  list: SyntaxNode | undefined,
  node: SyntaxNode,
): Value {
  const [first] = items;
  const isList = list?.type === "initializer_list";
  const category = type?.type.isArray ? "container" : type?.category;
  if (isSmart(type)) return adopt(builder, type, items, node);
  const status = isStatusObject(type) ? constructedStatus(items) : undefined;
  if (status) return status;
  if (category === "string") {
    noteText(builder, valuesOf(items), node);
    return UNKNOWN;
  }
  const isCopy = items.length === 1 && first?.type?.category === category && first?.type?.outline === type?.outline;
  if (first && isCopy && category !== undefined) return first.value;
  if (category === "plain" && isList && isStructName(baseName(type?.type)))
    return bundle(builder, valuesOf(items), node);
  if (first && isPointerView(type) && !type?.type.isArray) return first.value;
  if (type && category === "container") {
    const isFull = isWrapper(type.type) && first !== undefined && list !== undefined && !spellsEmpty(builder, list);
    // The braces of a member's initializer are gone by now, but a handle is no count.
    const hasCount = !isList && !isWrapper(type.type) && !isHandle(first?.type);
    return bundle(builder, elementsOf(builder, type, hasCount ? items.slice(1) : items, node), node, isFull);
  }
  if (type && isTuple(type.type) && items.length > 1)
    return bundle(builder, elementsOf(builder, type, items, node), node);
  if (category === "foreign" && items.some((item) => isStatus(builder, item))) {
    const parts = { name: baseName(type?.type), role: "constructor", arguments: valuesOf(items) } as const;
    return emitCall(builder, { ...parts, callee: { kind: "unknown" } }, node);
  }
  if (category === "class" || (category === "foreign" && items.length > 0)) {
    const object = newObject(builder, node);
    const designators = list?.children.map((child) => fieldOf(child, "designator")?.children[0]);
    initializeObject(
      builder,
      object,
      type,
      items,
      node,
      designators?.map((name) => name && builder.word(name)),
    );
    return object;
  }
  if (items.length > 1 || (category === undefined && isList && first)) return bundle(builder, valuesOf(items), node);
  return first?.value ?? NULL;
}

/** Like `makeValue`, for an object that no variable holds. */
export function makeTemporary(
  builder: Builder,
  type: KnownType | undefined,
  items: readonly Typed[],
  list: SyntaxNode | undefined,
  node: SyntaxNode,
): Value {
  const value = makeValue(builder, type, items, list, node);
  if (isSmart(type)) builder.emit({ kind: "escape", values: valuesOf(items), surely: true }, node);
  return value;
}

/** A temporary that the code spells. */
export function construct(
  builder: Builder,
  type: KnownType | undefined,
  list: SyntaxNode | undefined,
  node: SyntaxNode,
): Typed {
  const items = lowerArguments(builder, list);
  const value = makeTemporary(builder, type, items, list, node);
  if (list === node) return { value, braced: { items, list } };
  const isElided = /^(?:init_declarator|return_statement|throw_statement)$/.test(node.parent?.type ?? "");
  const cleanup =
    type?.category === "class" && !isElided ? destructorOf(builder, type.outline, value, node) : undefined;
  if (cleanup) builder.temporaries.push(cleanup);
  return { value, type };
}

export function lowerMemberInitializer(
  builder: Builder,
  name: string,
  list: SyntaxNode | undefined,
  node: SyntaxNode,
): Typed {
  const { cfg } = builder;
  const items = lowerArguments(builder, list);
  const self = builder.useSelf();
  const field = cfg.owner?.fields.find((declared) => declared.name === name);
  if (!self || !cfg.owner) {
    builder.emit({ kind: "escape", values: valuesOf(items), surely: false }, node);
  } else if (!field) {
    cfg.delegates ||= name === cfg.owner.name;
    initializeObject(builder, self, builder.types.know(namedType(name)), items, node);
  } else {
    const { type } = builder.types.member(cfg.owner, name);
    const isDirect = items.length === 1 && (field.type.isReference || type?.category === "foreign");
    const value = isDirect
      ? boundTo(builder, cfg.owner, name, items[0] as Typed)
      : makeValue(builder, type, items, list, node);
    builder.assign(fieldPlace(builder, self, cfg.owner, name), value, node);
  }
  return { value: UNKNOWN };
}

function callOperator(builder: Builder, name: string, values: readonly Value[], node: SyntaxNode): Value {
  return emitCall(
    builder,
    { name, callee: { kind: "api", api: listedFunction(name) as ApiFunction }, arguments: values },
    node,
  );
}

export function lowerNew(builder: Builder, node: SyntaxNode): Typed {
  const type = typeOf(builder, fieldOf(node, "type"));
  const items = lowerArguments(builder, fieldOf(node, "arguments"));
  const placement = fieldOf(node, "placement");
  const isArray = fieldOf(node, "declarator") !== undefined;
  const isInPlace = placement !== undefined && builder.cfg.syntax.token(placement.last - 1).text !== "nothrow";
  // The language frees the memory if the constructor throws, so the object is made first and allocated after.
  const object = isInPlace ? (lowerArguments(builder, placement)[0]?.value ?? UNKNOWN) : newObject(builder, node);
  if (!isArray) initializeObject(builder, object, type, items, node);
  const value = isInPlace ? object : callOperator(builder, isArray ? "new[]" : "new", [object], node);
  // An object of a class that is unresolved may register itself with an owner.
  if (!isArray && !isInPlace && type?.category === "foreign")
    builder.emit({ kind: "escape", values: [value], surely: false }, node);
  return { value, type: builder.types.pointerTo(type) };
}

export function lowerDelete(builder: Builder, node: SyntaxNode): Typed {
  const isArray = builder.cfg.syntax
    .tokensOf(node)
    .slice(0, 3)
    .some(({ text }, at, tokens) => text === "[" && tokens[at - 1]?.text === "delete");
  callOperator(builder, isArray ? "delete[]" : "delete", [lowerExpression(builder, node.children[0]).value], node);
  return { value: UNKNOWN };
}
