/** The objects that C++ makes unasked: a braced list or a handle becomes the owner that is wanted in its place. */
import type { Value } from "../../../ir/cfg";
import { baseName, isWrapper, type Type } from "../../../syntax/declarators";
import type { FunctionOutline } from "../../../syntax/outline-types";
import type { SyntaxNode } from "../../../syntax/parser";
import { isHandle, type KnownType } from "../resolve/types";
import type { Builder } from "./builder";
import type { Typed } from "./expression";
import { makeTemporary } from "./object";
import { isStatusObject } from "./result";
import { isTuple } from "./tuple";

/** The item itself, unless an object is made of it. */
export function converted(builder: Builder, item: Typed, whole: KnownType | undefined, node: SyntaxNode): Typed {
  const wanted = whole && isWrapper(whole.type) ? argumentOf(builder, whole, 0) : whole;
  if (!wanted || isWrapper(wanted.type)) return item;
  const { braced } = item;
  if (braced) {
    const isScalar = /^(?:plain|pointer)$/.test(wanted.category) && !wanted.type.isArray && !isTuple(wanted.type);
    if (isScalar || braced.items.length === 0) return item;
    return { value: makeTemporary(builder, wanted, braced.items, braced.list, braced.list), type: wanted };
  }
  if (!isHandle(item.type) || item.isBeingConverted) return item;
  // A class with no destructor is a view, which may stand for the handle itself.
  const mayOwn = wanted.category === "class" && wanted.outline?.prototypes.some(({ name }) => name.startsWith("~"));
  if (!mayOwn || isStatusObject(wanted)) return item;
  return {
    value: makeTemporary(builder, wanted, [{ ...item, isBeingConverted: true }], undefined, node),
    type: wanted,
  };
}

/** An unresolved class that is given a handle, as in `Buffer buffer = allocate()`, may own it. A `T` is no class. */
export function noteGivenTo(builder: Builder, wanted: KnownType | undefined, item: Typed, node: SyntaxNode): void {
  if (wanted?.category === "foreign" && isHandle(item.type) && !/^(?:[A-Z]|decltype)$/.test(baseName(wanted.type)))
    builder.emit({ kind: "escape", values: [item.value], surely: false }, node);
}

function argumentOf(builder: Builder, { type, from }: KnownType, at: number): KnownType | undefined {
  return builder.types.know(type.templateArguments[at], from);
}

/** What an array, container, pair or tuple holds when it is made of these items. */
export function elementsOf(builder: Builder, whole: KnownType, items: readonly Typed[], node: SyntaxNode): Value[] {
  const name = whole.type.isArray ? "" : baseName(whole.type);
  const unwrapped = (name === "array" && items.length === 1 ? items[0]?.braced?.items : undefined) ?? items;
  const wanted = (at: number): KnownType | undefined =>
    isTuple(whole.type)
      ? argumentOf(builder, whole, at)
      : name.endsWith("map")
        ? undefined
        : builder.types.inner(whole);
  return unwrapped.map((item, at) => converted(builder, item, wanted(at), node).value);
}

/** What the parameters get. Where overloads differ in one, its argument stays as it is. */
export function argumentsFor(
  builder: Builder,
  candidates: readonly FunctionOutline[],
  items: readonly Typed[],
  node: SyntaxNode,
): Value[] {
  const [first] = candidates;
  return items.map((item, at) => {
    const type = first?.parameters[at]?.type;
    if (!first || !type || type.indirections > 0 || !(item.braced ?? isHandle(item.type))) return item.value;
    const isSame = (other: Type | undefined): boolean =>
      other?.indirections === 0 && baseName(other) === baseName(type);
    if (!candidates.every(({ parameters }) => isSame(parameters[at]?.type))) return item.value;
    const wanted = builder.types.know(type, { path: first.span.path, scope: first.scope });
    // Such a parameter is mostly a view of the list, and the callee's body tells what becomes of that.
    return wanted?.category === "foreign" ? item.value : converted(builder, item, wanted, node).value;
  });
}
