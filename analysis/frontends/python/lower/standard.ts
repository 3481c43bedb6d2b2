/** Lowers the calls that `models/python/standard.ts` knows, and the built-ins that are as good as operators. */
import { NONZERO, UNKNOWN, type Place, type Value, type Variable } from "../../../ir/cfg";
import { variableIn } from "../../../ir/search";
import { functionAt, memberAt, statusTypeAt, statusTypeName } from "../../../models/python/bindings";
import {
  functionEffect,
  methodEffect,
  STATUS_BASES,
  TUPLE_TYPES,
  VIEW_AT_ADDRESS,
} from "../../../models/python/standard";
import type { SyntaxNode } from "../../../syntax/parser";
import { descendantsOf } from "../../../syntax/tree";
import { scopeOf, type PythonFunction } from "../definitions";
import { external, externalName, type Shape } from "../shapes";
import { appendedAt, argumentsOf } from "../tree";
import { allOf, type Arguments } from "./arguments";
import { isHeldBySelf } from "./attributes";
import { NONE_OPERAND, TEXT_OPERAND, UNKNOWN_OPERAND, type Builder, type Operand } from "./builder";
import { borrow, keep, useAsText } from "./call";
import { constant, intendedStatus, negate, truthOf } from "./conditions";
import { addElements, containerOf, elementIn, entryOf, isFilled, tupleOf, valueOf } from "./tuples";
import { operandFor } from "./variables";

/** Undefined where the shape does not tell. */
function isInstance(shape: Shape | undefined, type: Operand): boolean | undefined {
  if (type.items) {
    const answers = type.items.map((item) => isInstance(shape, item));
    return answers.includes(true) || (answers.includes(undefined) ? undefined : false);
  }
  const name = externalName(type.shape);
  const library = statusTypeAt(name);
  // A status that may be of several libraries is taken to be of the first that is asked about.
  if (library) return shape && shape.kind === "status" && (shape.library ?? library) === library;
  if (shape?.mayBeNone) return undefined;
  if (shape?.kind === "tuple") return TUPLE_TYPES.test(name);
  if (shape?.kind === "status") return STATUS_BASES.test(name) ? undefined : name ? false : undefined;
  return undefined;
}

function callBuiltIn(
  builder: Builder,
  name: string,
  [first, second]: readonly Operand[],
  syntax: SyntaxNode,
): Operand | undefined {
  if (!first) return undefined;
  const written = first.syntax ?? syntax;
  switch (name) {
    case "int": {
      const { value, shape, nameIt } = intendedStatus(builder, first, written, "counted", syntax);
      return { value, shape: shape?.kind === "status" ? shape : undefined, nameIt };
    }
    case "bool":
      return { value: negate(negate(truthOf(builder, first, builder.isInHelper ? syntax : written))) };
    case "len":
      useAsText(builder, first, name, syntax);
      if (first.shape?.kind === "tuple")
        return { value: first.items || !first.shape.isOpen ? constant(first.shape.items.length) : UNKNOWN };
      return first.shape?.kind === "container" ? { value: isFilled(first) } : undefined;
    case "isinstance": {
      const answer = second && isInstance(first.shape, second);
      return answer === undefined ? undefined : { value: constant(answer) };
    }
    case "type": {
      const type = first.shape?.kind === "status" && first.shape.library && statusTypeName(first.shape.library);
      return type ? operandFor(external(type), UNKNOWN) : undefined;
    }
    case "hasattr":
      return first.shape?.kind === "status" && second?.value.kind === "named" && second.value.name === '"value"'
        ? { value: constant(true) }
        : undefined;
    case "str":
    case "bytes":
      if (second || name === "bytes") useAsText(builder, first, name, syntax);
      return TEXT_OPERAND;
    default:
      return undefined;
  }
}

/** Whether the function does no more with the parameter than test it. */
function onlyTests({ locals, block, signature, receives }: PythonFunction, position: number): boolean {
  const parameter = signature[position + Number(receives !== undefined)];
  if (parameter?.kind !== "single") return false;
  return descendantsOf(block)
    .filter((node) => node.type === "identifier" && locals.module.syntax.word(node) === parameter.name)
    .every(({ parent }) => /^(?:comparison_operator|not_operator|if_statement)$/.test(parent?.type ?? ""));
}

/** A callback that only borrows the handle, such as a synchronisation, takes nothing over. */
function defer(builder: Builder, given: readonly Operand[], syntax: SyntaxNode): Operand {
  const api = given.map(({ shape }) => functionAt(externalName(shape))?.api).find(Boolean);
  const at = given.findIndex(({ shape }) => shape?.kind === "function");
  const callback = given[at]?.shape;
  const isPositional = argumentsOf(syntax).every(({ type }) => !/^keyword_argument$|_splat$/.test(type));
  const definition = callback?.kind === "function" && isPositional ? callback.definition : undefined;
  const taken = given.filter((_, other) => !definition || other <= at || !onlyTests(definition, other - at - 1));
  if (!api || api.releases.length > 0) keep(builder, taken, syntax);
  return { value: NONZERO };
}

/** The variable that a chain of attributes starts from. */
function rootOf(value: Value): Variable | undefined {
  return value.kind === "read" && value.place.kind === "field" ? rootOf(value.place.object) : variableIn(value);
}

function viewOf(builder: Builder, address: Operand): Operand {
  return { value: valueOf(builder, address), shape: { kind: "view" } };
}

/** Where the ctypes object lies. One that the function did not make may have other names, which are not followed. */
function referentOf(builder: Builder, { value, syntax }: Operand): Place | undefined {
  if (value.kind !== "read") return undefined;
  if (syntax?.type !== "identifier") return syntax?.type === "attribute" ? value.place : undefined;
  const name = builder.syntax.word(syntax);
  const bindings = scopeOf(name, builder.activation.definition.locals)?.bindings.get(name) ?? [];
  const isOwn = bindings.every((one) => one.kind === "value" && /^(?:call|none)$/.test(one.value.type));
  return isOwn ? value.place : undefined;
}

/** Of all the containers that a call is given, with its keyword arguments. */
function elementsOf(builder: Builder, { positional, named }: Arguments): Operand[] {
  return [...positional.map((operand) => elementIn(operand, builder)), ...named.values()];
}

function columnsOf(name: string, { positional, isExact }: Arguments): readonly Operand[] | undefined {
  if (!isExact || positional.some(({ isFlattened }) => isFlattened)) return undefined;
  return name === "enumerate" ? [UNKNOWN_OPERAND, ...positional.slice(0, 1)] : positional;
}

/** Undefined if nothing is known of the function with this dotted name. */
export function callStandard(
  builder: Builder,
  name: string,
  given: Arguments,
  syntax: SyntaxNode,
): Operand | undefined {
  const operands = allOf(given);
  const short = name.slice(name.lastIndexOf(".") + 1);
  const [first = NONE_OPERAND, second = NONE_OPERAND] = operands;
  const effect = functionEffect(name);
  switch (effect) {
    case "exits":
      builder.emit({ kind: "terminate" }, syntax);
      return UNKNOWN_OPERAND;
    case "raises":
      builder.raise(undefined, syntax);
      return UNKNOWN_OPERAND;
    case "defers":
      return defer(builder, operands, syntax);
    case "defersUntilGone":
      // An unresolved callback may find what the object held by other means.
      return defer(builder, second.shape?.kind === "function" ? operands.slice(1) : operands, syntax);
    case "casts":
      return second;
    case "converts":
      return { value: valueOf(builder, first) };
    case "refers":
      return { value: valueOf(builder, first), referent: referentOf(builder, first) };
    case "views":
      return viewOf(builder, first);
    case "viewsUnlessOwned":
      return operands.length > 2 ? undefined : viewOf(builder, first);
    case "holdsArguments":
      return containerOf(builder, operands, syntax);
    case "viewsAny":
      return { ...containerOf(builder, operands, syntax), shape: { kind: "view" } };
    case "listsItems":
    case "zips":
    case "copiesElements":
      if (first.items && effect === "listsItems")
        return tupleOf(first.items, first.shape?.kind === "tuple" && first.shape.isOpen);
      return {
        ...containerOf(builder, elementsOf(builder, given), syntax),
        isFlattened: effect === "zips" || first.isFlattened,
        columns: effect === "zips" ? columnsOf(short, given) : undefined,
      };
    default: {
      const builtIn = name.startsWith("builtins.") ? callBuiltIn(builder, short, given.positional, syntax) : undefined;
      const borrows = effect === "borrows" || memberAt(name)?.member.includes(".");
      return builtIn ?? (borrows ? borrow(builder, short, operands, syntax) : undefined);
    }
  }
}

/** A method that is known by its name alone. `object` is absent for a function of a module. */
export function callStandardMethod(
  builder: Builder,
  object: Operand | undefined,
  name: string,
  given: Arguments,
  syntax: SyntaxNode,
): Operand | undefined {
  const operands = allOf(given);
  const [first] = operands;
  if (name === VIEW_AT_ADDRESS && first) return viewOf(builder, first);
  if (!object) return undefined;
  const { value, shape } = object;
  const receiver =
    shape?.kind === "view" || shape?.kind === "handle"
      ? shape.kind
      : shape?.kind === "instance" || object.items
        ? "object"
        : "container";
  const effect = methodEffect(name, receiver);
  switch (effect) {
    case undefined:
      return undefined;
    case "defers":
      return first && defer(builder, operands, syntax);
    case "remembers": {
      const isOwn = rootOf(value)?.role === "local" || builder.activation.definition.locals.kind === "module";
      return isOwn || operands.some(isHeldBySelf) ? borrow(builder, name, operands, syntax) : undefined;
    }
    case "borrows":
      return borrow(builder, name, operands, syntax);
    case "readsText":
    case "recodes":
      useAsText(builder, object, name, syntax);
      return effect === "recodes" ? TEXT_OPERAND : UNKNOWN_OPERAND;
    case "givesAddress":
      return { value };
    case "givesView":
      return object;
    case "adds":
    case "addsAll":
    case "addsAndGives": {
      const holder = object.syntax && builder.syntax.token(object.syntax.last);
      if (holder?.kind === "name") for (const operand of operands) operand.nameIt?.(holder.text);
      addElements(
        builder,
        value,
        effect === "addsAll" ? elementsOf(builder, given) : operands,
        syntax,
        appendedAt(builder.syntax, syntax),
      );
      return effect === "addsAndGives" ? elementIn(object, builder) : NONE_OPERAND;
    }
    case "givesElement":
      return { value: builder.hold(entryOf(builder, object, first).value, syntax) };
    case "givesElements":
    case "givesPairs":
      return { value, isFlattened: effect === "givesPairs" };
    case "keepsNothing":
      return UNKNOWN_OPERAND;
  }
}
