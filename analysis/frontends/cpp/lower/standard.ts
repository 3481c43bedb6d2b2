/** What the C++ standard library, and the compiler's built-ins, do with the values that they are given. */
import { elementOf, NONZERO, placeOf, read, UNKNOWN, type Value } from "../../../ir/cfg";
import { releasesSomething } from "../../../ir/search";
import { isStatusType, libraryFunction } from "../../../models/lookup";
import {
  isExecutionPolicy,
  isTensorOption,
  standardCall,
  standardMethod,
  standardType,
  type StandardFunction,
  type StandardMethod,
} from "../../../models/standard";
import { describesStatus } from "../../../models/usage";
import { baseName, type Type } from "../../../syntax/declarators";
import { MARKERS } from "../../../syntax/markers";
import type { SyntaxNode } from "../../../syntax/parser";
import { isNumber, isOwning, isPointerView, isSmart, type KnownType } from "../resolve/types";
import type { Builder } from "./builder";
import { emitCall, lowerArguments, valuesOf } from "./call";
import { addressOf, operation, readOf, type Typed } from "./expression";
import { adopt, bundle, initializeObject } from "./object";
import { noteReadInto } from "./out-arguments";
import { isTuple, tupleOf } from "./tuple";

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

interface Call {
  readonly builder: Builder;
  readonly spelled: Type;
  readonly name: string;
  readonly list: SyntaxNode | undefined;
  readonly node: SyntaxNode;
  readonly items: readonly Typed[];
  readonly first: Typed;
}

/** Undefined where the call is one like any other. */
type Lowering = (call: Call) => Typed | undefined;

function templateArgument({ builder, spelled }: Call): KnownType | undefined {
  return builder.types.know(spelled.templateArguments[0]);
}

function opaque({ builder, name, node, items }: Call, kind: "unknown" | "borrower", values = valuesOf(items)): Typed {
  return { value: emitCall(builder, { name, callee: { kind }, arguments: values }, node) };
}

function borrow(call: Call): Typed {
  return opaque(call, call.items.some(isReleasingLambda) ? "unknown" : "borrower");
}

/** After the memory and its sizes come strides, options and a deleter, in one of several orders. */
function hasDeleter({ builder, items, list }: Call): boolean {
  return items.slice(2).some(({ value, type }, at) => {
    const argument = list?.children[at + 2];
    if (!argument || argument.type === "initializer_list" || isTensorOption(baseName(type?.type))) return false;
    if (value.kind === "closure") return true;
    return (
      type?.category !== "container" && !builder.cfg.syntax.tokensOf(argument).some(({ text }) => isTensorOption(text))
    );
  });
}

function lowerThrow({ builder, node }: Call): Typed {
  builder.emit({ kind: "throw", isRethrow: false }, node);
  builder.jump(builder.handler);
  return { value: UNKNOWN };
}

function makeSmart(call: Call, pointer: string): Typed {
  const { builder, spelled, items, node } = call;
  const object = builder.temporary();
  builder.emit({ kind: "create", variable: object, managed: true }, node);
  initializeObject(builder, read(placeOf(object)), templateArgument(call), items, node);
  return { value: read(placeOf(object)), type: builder.types.know({ ...spelled, name: ["std", pointer] }) };
}

function exchange({ builder, first, items: [, second], node }: Call, isMutual: boolean): Typed | undefined {
  if (first.value.kind !== "read" || !second) return undefined;
  const old = builder.hold(first.value);
  builder.assign(first.value.place, second.value, node);
  if (isMutual && second.value.kind === "read") builder.assign(second.value.place, old, node);
  return { ...first, value: old };
}

const FUNCTIONS: Readonly<Record<StandardFunction | "borrow", Lowering>> = {
  borrow,
  keep: (call) => opaque(call, "unknown"),
  store(call) {
    const { builder, items, node } = call;
    builder.emit({ kind: "escape", values: valuesOf(items.slice(1)), surely: true }, node);
    return borrow(call);
  },
  wrapMemory(call) {
    const { builder, name, node, items } = call;
    const callee = { kind: "unknown", onlyBorrows: !hasDeleter(call) } as const;
    return { value: emitCall(builder, { name, callee, arguments: valuesOf(items) }, node) };
  },
  forEach: (call) => opaque(call, "unknown", call.items.map(visitedIn)),
  cast: (call) => ({ value: call.first.value, type: templateArgument(call) }),
  dynamicCast(call) {
    const type = templateArgument(call);
    if (type?.category !== "pointer") return { value: call.first.value, type };
    // It may give null, which two casts to one type agree on.
    return {
      ...opaque({ ...call, name: `${call.name}<${baseName(type.type)}>` }, "unknown", [call.first.value]),
      type,
    };
  },
  identity: ({ first, items }) => (items.length > 1 ? undefined : first),
  first: ({ first }) => first,
  third: ({ items }) => items[2],
  address: ({ builder, first }) => addressOf(builder, first),
  element: ({ first, node }) => readOf(elementOf(first.value), undefined, node),
  tuple: ({ builder, items, node }) => ({ value: tupleOf(builder, valuesOf(items), node) }),
  struct: ({ builder, items, node }) => ({ value: bundle(builder, valuesOf(items), node) }),
  any: ({ builder, items, node }) => ({ value: bundle(builder, valuesOf(items), node, true) }),
  optional: ({ builder, spelled, items, node }) => ({
    value: bundle(builder, valuesOf(items), node, true),
    type: builder.types.know({ ...spelled, name: ["std", "optional"] }),
  }),
  unique: (call) => makeSmart(call, "unique_ptr"),
  shared: (call) => makeSmart(call, "shared_ptr"),
  exchange: (call) => exchange(call, false),
  swap: (call) => exchange(call, true),
  throw: lowerThrow,
  readLine(call) {
    if (call.items[1]) noteReadInto(call.builder, call.items[1], call.node);
    return borrow(call);
  },
  fill(call) {
    call.builder.emit({ kind: "escape", values: valuesOf(call.items.slice(-1)), surely: false }, call.node);
    return borrow(call);
  },
};

const MARKED = new Map<string, Lowering>([
  [MARKERS.conditional, ({ first }) => first],
  [MARKERS.throw, lowerThrow],
  [MARKERS.log, borrow],
  [MARKERS.testFailure, () => ({ value: { kind: "named", name: "TEST_FAILURE" } })],
  [
    MARKERS.fails,
    ({ builder, items, list, first }) => {
      const checked = items.find((item, at) => isStatus(builder, item, list?.children[at])) ?? first;
      return isTest(checked.value) ? { value: operation("!", checked.value) } : checked;
    },
  ],
  [
    MARKERS.expects,
    ({ builder, name, first, node }) => {
      emitCall(builder, { name, callee: { kind: "unknown", isCheck: true }, arguments: [first.value] }, node);
      return first;
    },
  ],
]);

/** Undefined, with nothing emitted, if the name is not a standard one. */
export function lowerStandardFunction(
  builder: Builder,
  spelled: Type,
  list: SyntaxNode | undefined,
  node: SyntaxNode,
): Typed | undefined {
  const name = baseName(spelled);
  // `std::memcpy` is the C library's.
  if (spelled.name[0] === "std" && libraryFunction(name)?.action === "copy") return undefined;
  const model = standardCall(spelled.name);
  const lower = model ? FUNCTIONS[model] : MARKED.get(name);
  if (!lower) return undefined;
  const items = lowerArguments(builder, list);
  const call = { builder, spelled, name, list, node, items, first: items[0] ?? { value: UNKNOWN } };
  return lower(call) ?? borrow(call);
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
  const model = standardMethod(name);
  if (isSmart(type) && value.kind === "read" && (model === "get" || model === "release" || model === "reset")) {
    const held = model === "release" ? builder.hold(value) : value;
    if (model === "reset") builder.emit({ kind: "escape", values: [value], surely: true }, node);
    if (model !== "get") builder.assign(value.place, adopt(builder, type, items, node), node);
    return { value: held, type: builder.types.pointerTo(inner) };
  }
  if (isExecutionPolicy(builder.word(node), name))
    return { value: emitCall(builder, { name, callee: { kind: "borrower" }, arguments: valuesOf(items) }, node) };
  if (model === "transfer" && type?.category === "foreign" && standardType(type.type).isStream) {
    const callee = { kind: "unknown", onlyBorrows: true } as const;
    return { value: emitCall(builder, { name, callee, receiver: value, arguments: valuesOf(items) }, node) };
  }
  if (type && type.category !== "container") return undefined;
  // These two are told by their names, also where the object's type is not known.
  if (model === "element") return readOf(elementOf(value), inner, node);
  if (model === "iterator") return { value: operation("+", value, UNKNOWN), type: builder.types.pointerTo(inner) };
  if (!type) return undefined;
  switch (model) {
    case "get":
    case "base":
      return isPointerView(type) ? { value, type: builder.types.pointerTo(inner) } : { value: UNKNOWN };
    case "add":
    case "emplace":
    case "insert":
    case "assign":
    case "resize":
      insert(builder, object, model, model === "resize" ? items.slice(1) : items, node);
      return readOf(elementOf(value), inner, node);
    case "moveElements":
      if (items[0]) builder.emit({ kind: "escape", values: [value, ...valuesOf(items)], surely: true }, node);
      return { value: UNKNOWN };
    case "empty":
      return { value: operation("!", operation("size", value)) };
    case "size":
      return { value: operation("size", value) };
    default:
      return { value: model === "end" ? NONZERO : UNKNOWN };
  }
}

function insert(
  builder: Builder,
  container: Typed,
  model: StandardMethod,
  items: readonly Typed[],
  node: SyntaxNode,
): void {
  const element = builder.types.inner(container.type);
  // Here a list of numbers copies from a range. The other methods take a pointer as the key of a map.
  const takesRange = model === "assign" ? items.length === 2 : model === "insert" && items.length === 3;
  if (takesRange && isNumber(element) && items.at(-2)?.type?.category === "pointer") return;
  const values: Value[] = valuesOf(items);
  const makesObject = isOwning(element) || (element?.category === "foreign" && element.type.name.length > 1);
  const isReady = items.length === 1 && items[0]?.type?.category === "class";
  if ((makesObject && !isReady) || (model === "insert" && items.length > 2)) {
    builder.emit({ kind: "escape", values, surely: isOwning(element) }, node);
  } else if (isTuple(element?.type) && model === "emplace" && values.length > 1) {
    builder.assign(elementOf(container.value), tupleOf(builder, values, node), node);
  } else {
    for (const value of values) builder.assign(elementOf(container.value), value, node);
  }
}
