/**
 * Objects that tell how a call went. A status object is taken for a number that is zero on success, as a library's
 * status is. An `optional`, `expected` or `StatusOr` stands for what it holds.
 */
import { elementOf, NONZERO, NULL, read, type Cfg, type Value } from "../../../ir/cfg";
import { lambdaHeldBy, variableIn } from "../../../ir/search";
import { isConversionName, isOkMethodName, isOkName } from "../../../models/naming";
import { RESULTS, standardType } from "../../../models/standard";
import { baseName, isWrapper } from "../../../syntax/declarators";
import type { SyntaxNode } from "../../../syntax/parser";
import { isNumber, type KnownType } from "../resolve/types";
import type { Builder } from "./builder";
import { lowerArguments, valuesOf } from "./call";
import { converted, elementsOf } from "./conversion";
import { lowerExpression, operation, type Typed } from "./expression";
import { bundle } from "./object";
import { isTuple, tupleOf } from "./tuple";

const FAILURE: Value = { kind: "named", name: "STATUS_ERROR" };

/** What the lambdas with no return type give, where that is a wrapper. */
const deducedWrappers = new WeakMap<Cfg, KnownType>();

/** A class that converts to `bool` is left out, as it is then true on success. */
export function isStatusObject(known: KnownType | undefined): boolean {
  const name = baseName(known?.type);
  if (!known || !/(?:Status|Error)$/.test(name)) return false;
  const methods = known.outline?.prototypes.map(({ name }) => name) ?? [];
  return known.category === "class"
    ? methods.some((name) => isOkMethodName(name)) && !methods.includes("operatorbool")
    : known.category === "foreign" && name.endsWith("Status");
}

/** The value of a call such as `Status::OK()` or `absl::InternalError(…)`; undefined for any other. */
export function madeStatus(builder: Builder, name: string, qualifiers: readonly string[]): Value | undefined {
  const scope = qualifiers.at(-1) ?? "";
  if (!scope.endsWith("Status")) {
    if (name === RESULTS.success) return NULL;
    const isError = RESULTS.isFailureFactory(scope, name);
    const { returnType } = builder.cfg;
    return isError && (isWrapper(returnType) || isStatusObject(builder.types.know(returnType))) ? FAILURE : undefined;
  }
  if (!isStatusObject(builder.types.named(qualifiers))) return undefined;
  // One that converts another kind of status may give either.
  return isOkName(name) ? NULL : isConversionName(name) ? undefined : FAILURE;
}

/** The value of `Status()`, or of `Status(code, message)`. Undefined if the code does not show which it is. */
export function constructedStatus(items: readonly Typed[]): Value | undefined {
  if (items.length === 0) return NULL;
  const code = valuesOf(items).find(({ kind }) => kind !== "nonzero");
  const isFailure = code?.kind === "constant" ? code.value !== 0 : code?.kind === "named" && !isOkName(code.name);
  return items.length > 1 && isFailure ? FAILURE : undefined;
}

/** What a `return` of the operand gives the caller. A wrapper is then zero if, and only if, it is empty. */
export function returnedValue(builder: Builder, operand: SyntaxNode): Value {
  const { returnType } = builder.cfg;
  const wanted = builder.types.know(returnType);
  if (wanted && isTuple(returnType) && operand.type === "initializer_list" && operand.children.length > 1)
    return tupleOf(builder, elementsOf(builder, wanted, lowerArguments(builder, operand), operand), operand);
  const { value, type } = converted(builder, lowerExpression(builder, operand), wanted, operand);
  if (!returnType && type && isWrapper(type.type)) deducedWrappers.set(builder.cfg, type);
  if (!isWrapper(returnType)) return value;
  const isEmptyList = operand.type === "initializer_list" && operand.children.length === 0;
  const isEmpty = isEmptyList ? standardType(returnType).startsEmpty : spellsEmpty(builder, operand);
  const isError = value === FAILURE || /(?:Status|Error)$/.test(baseName(type?.type));
  // An `optional<Error>` holds one.
  if (isEmpty || (isError && !/Status|Error/.test(baseName(returnType?.templateArguments[0])))) return NULL;
  if (value.kind === "constant" || isNumber(type)) return NONZERO;
  return type?.category === "class" && !isWrapper(type.type) ? bundle(builder, [value], operand, true) : value;
}

/** The type of a call of the lambda, or of the variable that holds it, if that is a wrapper. */
export function wrapperGivenBy(builder: Builder, callee: Value): KnownType | undefined {
  const variable = variableIn(callee);
  const lambda = callee.kind === "closure" ? callee.cfg : variable && lambdaHeldBy(variable);
  if (!lambda) return undefined;
  const type = deducedWrappers.get(lambda) ?? builder.types.know(lambda.returnType);
  return isWrapper(type?.type) ? type : undefined;
}

/** `std::nullopt` or `unexpected(…)`, in brackets or not. */
export function spellsEmpty({ cfg: { syntax } }: Builder, node: SyntaxNode): boolean {
  return RESULTS.empty.test(syntax.tokensOf(node).reduce((start, { text }) => start + text, ""));
}

/** One that was made by name holds its value as an element. */
function contentIn(wrapper: Value): Value {
  return operation("content", wrapper, read(elementOf(wrapper)));
}

/** What `*wrapper` gives; undefined if it is no wrapper. */
export function contentOf(builder: Builder, { value, type }: Typed): Typed | undefined {
  if (!type || !isWrapper(type.type)) return undefined;
  const content = builder.types.know(type.type.templateArguments[0], type.from);
  return { value: contentIn(value), type: content };
}

/** Undefined if the method is none of a status object or wrapper. */
export function lowerResultMethod(
  builder: Builder,
  object: Typed,
  name: string,
  hasArguments: boolean,
): Typed | undefined {
  const asksForSuccess = isOkMethodName(name);
  // The result of a function with a deduced return type has no type here.
  if (!object.type && !hasArguments) {
    if (name === RESULTS.hasContent) return { value: operation("hasValue", object.value) };
    if (RESULTS.content.has(name)) return { value: contentIn(object.value) };
  }
  if (!isWrapper(object.type?.type))
    return asksForSuccess && (!object.type || isStatusObject(object.type))
      ? { value: operation("isOk", object.value) }
      : undefined;
  if (asksForSuccess || name === RESULTS.hasContent) return { value: operation("hasValue", object.value) };
  return RESULTS.content.has(name) ? contentOf(builder, object) : undefined;
}
