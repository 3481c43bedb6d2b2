/** What the C++ standard library, and the compiler's built-ins, do with the values that they are given. */
import { elementOf, NONZERO, placeOf, read, UNKNOWN, type Value } from "../../../ir/cfg";
import { releasesSomething } from "../../../ir/search";
import { isStatusType, libraryFunction } from "../../../models/lookup";
import { describesStatus } from "../../../models/usage";
import { baseName, type Type } from "../../../syntax/declarators";
import { MARKERS } from "../../../syntax/markers";
import type { SyntaxNode } from "../../../syntax/parser";
import { isNumber, isOwning, isPointerView, isSmart } from "../resolve/types";
import type { Builder } from "./builder";
import { emitCall, lowerArguments, valuesOf } from "./call";
import { addressOf, operation, readOf, type Typed } from "./expression";
import { adopt, bundle, initializeObject } from "./object";
import { noteReadInto } from "./out-arguments";
import { isTuple, tupleOf } from "./tuple";

const CASTS = /^(?:static|reinterpret|const|dynamic|bit)_cast$/;
const PASS_THROUGH = /^(?:move|forward|launder|as_const|device_pointer_cast|raw_pointer_cast|device_ptr|begin|data)$/;
const POINTS_INTO_FIRST = /^(?:assume_aligned|construct_at|start_lifetime_as|to_address|string_view)$/;
/** What these give is taken for the pointer that they are given. */
export const MAKES_VIEW = /^(?:span|string_view|views|device_ptr|device_pointer_cast)$/;
const MAY_KEEP = /^(?:thread|jthread|async|bind|function|any|call_once|for_each|invoke|apply|\w*free\w*|\w*delete\w*)$/;
/** It tells the compiler or a log of its condition, and gives that back. */
const HINT = /(?:^|_)(?:(?:un)?likely|(?:predict|expect)_(?:true|false|branch_not_taken)|warn_(?:on|if))_*$/i;
const NULL_TEST = /(?:^|_)is_?(no[tn]|)_?null(?:_?ptr)?$/i;
const BORROWING_NAMESPACES = new Set(["std", "thrust", "cub", "fmt", "spdlog"]);
const IO_STREAM = /^(?:[io]?f|[io]?string|i|o|io)stream$/;
const MOVES_ELEMENTS = /^(?:swap|splice|splice_after|merge|extract)$/;
const INSERTS =
  /^(?:push(?:_back|_front)?|emplace(?:_back|_front)?|insert|try_emplace|insert_or_assign|assign|resize)$/;

function isTest(value: Value): boolean {
  return value.kind === "operation" && /^(?:!|[=!<>]=|[<>]|&&|\|\|)$/.test(value.operator);
}

/** A check may take a context or a message beside it. */
function isStatus(builder: Builder, { type }: Typed, argument: SyntaxNode | undefined): boolean {
  if (argument?.type !== "call_expression") return isStatusType(baseName(type?.type));
  const api = libraryFunction(builder.word(argument));
  return api?.library.status !== undefined && !describesStatus(api);
}

/** An algorithm gives it the elements. */
function isReleasingLambda({ value }: Typed): boolean {
  return value.kind === "closure" && releasesSomething(value.cfg);
}

/** The value of an unresolved macro such as `UNLIKELY(x)` or `IS_NULL(x)`; undefined for any other call. */
export function commonTest(name: string, items: readonly Typed[]): Typed | undefined {
  const [only] = items;
  if (!only || items.length > 1) return undefined;
  if (HINT.test(name)) return only;
  const [, negation] = NULL_TEST.exec(name) ?? [];
  if (negation === undefined) return undefined;
  const isNull = operation("!", only.value);
  return { value: negation === "" ? isNull : operation("!", isNull) };
}

/** Undefined, with nothing emitted, if the name is not a standard one. */
export function lowerStandardFunction(
  builder: Builder,
  spelled: Type,
  list: SyntaxNode | undefined,
  node: SyntaxNode,
): Typed | undefined {
  const name = spelled.name.at(-1) ?? "";
  const [outer = "", ...inner] = spelled.name[0] === "cuda" ? spelled.name.slice(1) : spelled.name;
  const isStandard = BORROWING_NAMESPACES.has(outer) && inner.length > 0;
  const isBuiltIn =
    CASTS.test(name) ||
    /^__(?:builtin_|conditional$|expects$|fails$|throw$|log$|test_failure$)|^make_(?:unique|shared|cudaPitchedPtr)$/.test(
      name,
    );
  if ((!isStandard && !isBuiltIn) || /^(?:unique_ptr|shared_ptr|vector|array|pair|tuple|optional|span)$/.test(name))
    return undefined;
  const items = lowerArguments(builder, list);
  const [first = { value: UNKNOWN }, second] = items;
  const target = builder.types.know(spelled.templateArguments[0]);
  // It may give null, which two casts to one type agree on.
  if (name === "dynamic_cast" && target?.category === "pointer") {
    const parts = { name: `${name}<${baseName(target.type)}>`, arguments: [first.value] };
    return { value: emitCall(builder, { ...parts, callee: { kind: "unknown" } }, node), type: target };
  }
  if (CASTS.test(name)) return { value: first.value, type: target };
  if (name === MARKERS.conditional || name === "__builtin_expect" || (PASS_THROUGH.test(name) && !second)) return first;
  if (name === MARKERS.fails) {
    const checked = items.find((item, at) => isStatus(builder, item, list?.children[at])) ?? first;
    return isTest(checked.value) ? { value: operation("!", checked.value) } : checked;
  }
  if (name === MARKERS.expects) {
    emitCall(builder, { name, callee: { kind: "unknown", isCheck: true }, arguments: [first.value] }, node);
    return first;
  }
  if (name === "__test_failure") return { value: { kind: "named", name: "TEST_FAILURE" } };
  if (name === MARKERS.throw || name === "rethrow_exception" || name === "throw_with_nested") {
    builder.emit({ kind: "throw", isRethrow: false }, node);
    builder.jump(builder.handler);
    return { value: UNKNOWN };
  }
  if (name === "addressof" || name === "ref") return addressOf(builder, first);
  if (/^(?:make_pair|make_tuple|forward_as_tuple)$/.test(name))
    return { value: tupleOf(builder, valuesOf(items), node) };
  if (name === "make_cudaPitchedPtr") return { value: bundle(builder, valuesOf(items), node) };
  if (name === "make_any") return { value: bundle(builder, valuesOf(items), node, true) };
  if (name === "make_optional") {
    const type = builder.types.know({ ...spelled, name: ["std", "optional"] });
    return { value: bundle(builder, valuesOf(items), node, true), type };
  }
  if (POINTS_INTO_FIRST.test(name) || spelled.name.includes("views")) return first;
  if (name === "getline" && second) noteReadInto(builder, second, node);
  if (name === "align") return items[2];
  if (/^fill(?:_n)?$/.test(name))
    builder.emit({ kind: "escape", values: valuesOf(items.slice(-1)), surely: false }, node);
  if (name === "get") return readOf(elementOf(first.value), undefined, node);
  if (name === "make_unique" || name === "make_shared") {
    const object = builder.temporary();
    builder.emit({ kind: "create", variable: object, managed: true }, node);
    initializeObject(builder, read(placeOf(object)), target, items, node);
    const pointer = { ...spelled, name: ["std", name === "make_unique" ? "unique_ptr" : "shared_ptr"] };
    return { value: read(placeOf(object)), type: builder.types.know(pointer) };
  }
  if ((name === "exchange" || name === "swap") && first.value.kind === "read" && second) {
    const old = builder.hold(first.value);
    builder.assign(first.value.place, second.value, node);
    if (name === "swap" && second.value.kind === "read") builder.assign(second.value.place, old, node);
    return { ...first, value: old };
  }
  const kind = MAY_KEEP.test(name) || items.some(isReleasingLambda) ? "unknown" : "borrower";
  const values = name === "for_each" ? items.map(visitedIn) : valuesOf(items);
  return { value: emitCall(builder, { name, callee: { kind }, arguments: values }, node) };
}

/** What the function that `for_each` calls gets to see of an argument: of a range, only the elements. */
function visitedIn({ value, type }: Typed): Value {
  return type?.category === "pointer" && type.type.indirections === 1 && !type.outline ? read(elementOf(value)) : value;
}

/** Undefined, with nothing emitted, if the method is not one of a smart pointer or container. */
export function lowerStandardMethod(
  builder: Builder,
  object: Typed,
  name: string,
  items: readonly Typed[],
  node: SyntaxNode,
): Typed | undefined {
  const { value, type } = object;
  const inner = builder.types.inner(type);
  if (isSmart(type) && value.kind === "read") {
    const held = name === "release" ? builder.hold(value) : value;
    if (name === "reset") builder.emit({ kind: "escape", values: [value], surely: true }, node);
    if (name === "release" || name === "reset") builder.assign(value.place, adopt(builder, type, items, node), node);
    if (/^(?:get|release|reset)$/.test(name)) return { value: held, type: builder.types.pointerTo(inner) };
  }
  // `thrust::cuda::par.on(stream)`
  if (name === "on" && builder.word(node) === "thrust")
    return { value: emitCall(builder, { name, callee: { kind: "borrower" }, arguments: valuesOf(items) }, node) };
  if (/^(?:read|write)$/.test(name) && type?.category === "foreign" && IO_STREAM.test(baseName(type.type))) {
    const callee = { kind: "unknown", onlyBorrows: true } as const;
    return { value: emitCall(builder, { name, callee, receiver: value, arguments: valuesOf(items) }, node) };
  }
  if (type && type.category !== "container") return undefined;
  if (/^(?:get|base)$/.test(name) && isPointerView(type)) return { value, type: builder.types.pointerTo(inner) };
  if (/^(?:at|front|back|top|value)$/.test(name)) return readOf(elementOf(value), inner, node);
  if (/^(?:data|c?r?begin|find)$/.test(name)) {
    return { value: operation("+", value, UNKNOWN), type: builder.types.pointerTo(inner) };
  }
  if (!type) return undefined;
  if (INSERTS.test(name)) {
    insert(builder, object, name, name === "resize" ? items.slice(1) : items, node);
    return readOf(elementOf(value), inner, node);
  }
  if (MOVES_ELEMENTS.test(name) && items[0])
    builder.emit({ kind: "escape", values: [value, ...valuesOf(items)], surely: true }, node);
  if (name === "empty") return { value: operation("!", operation("size", value)) };
  return { value: name === "size" ? operation("size", value) : name.endsWith("end") ? NONZERO : UNKNOWN };
}

function insert(builder: Builder, container: Typed, name: string, items: readonly Typed[], node: SyntaxNode): void {
  const element = builder.types.inner(container.type);
  // Here a list of numbers copies from a range. The other methods take a pointer as the key of a map.
  const takesRange = name === "assign" ? items.length === 2 : name === "insert" && items.length === 3;
  if (takesRange && isNumber(element) && items.at(-2)?.type?.category === "pointer") return;
  const values: Value[] = valuesOf(items);
  const makesObject = isOwning(element) || (element?.category === "foreign" && element.type.name.length > 1);
  const isReady = items.length === 1 && items[0]?.type?.category === "class";
  if ((makesObject && !isReady) || (name === "insert" && items.length > 2)) {
    builder.emit({ kind: "escape", values, surely: isOwning(element) }, node);
  } else if (isTuple(element?.type) && name.startsWith("emplace_") && values.length > 1) {
    builder.assign(elementOf(container.value), tupleOf(builder, values, node), node);
  } else {
    for (const value of values) builder.assign(elementOf(container.value), value, node);
  }
}
