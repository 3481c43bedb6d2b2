/** Tells what a call calls, and lowers those of the project's own functions and classes. */
import { extended } from "../../../base/collections";
import { moduleName } from "../../../index/python-files";
import { NONZERO, placeOf, UNKNOWN, type Callee, type Value } from "../../../ir/cfg";
import { TRANSPARENT_DECORATORS } from "../../../models/python/standard";
import { fieldOf, type SyntaxNode } from "../../../syntax/parser";
import type { PythonClass, PythonFunction } from "../definitions";
import { externalName, type Shape } from "../shapes";
import { argumentsOf, lastName } from "../tree";
import { callBindings } from "./api-call";
import { allOf, bindArguments, lowerArguments, type Arguments } from "./arguments";
import { isHeldBySelf, lendsAttributesTo } from "./attributes";
import { UNKNOWN_OPERAND, type Builder, type Operand } from "./builder";
import { callHiddenCheck, inlineCheck } from "./checks";
import { fillDataclass } from "./dataclasses";
import { attributeOf, lowerExpression } from "./expression";
import { callStandard, callStandardMethod } from "./standard";
import { valueOf } from "./tuples";

/** A call whose body is unresolved, and which may keep what it is given. */
export function lend(
  builder: Builder,
  name: string,
  given: readonly Operand[],
  syntax: SyntaxNode,
  mayRaise = true,
  receiver?: Operand,
): Operand {
  const held = name === "yield" ? [] : given.filter(isHeldBySelf);
  const borrowed = held.length > 0 && lendsAttributesTo(builder, name) ? held : [];
  if (borrowed.length > 0) borrow(builder, name, borrowed, syntax);
  const values = given.map((operand) => (borrowed.includes(operand) ? UNKNOWN : valueOf(builder, operand)));
  const { value } = builder.call(
    { name, callee: { kind: "unknown" }, arguments: values, receiver: receiver && valueOf(builder, receiver) },
    syntax,
  );
  if (mayRaise && builder.expectsExceptions) builder.mayRaise(syntax);
  return { value };
}

export function borrow(builder: Builder, name: string, given: readonly Operand[], syntax: SyntaxNode): Operand {
  const values = given.map(({ value, items }) => (items ? UNKNOWN : value));
  return { value: builder.call({ name, callee: { kind: "borrower" }, arguments: values }, syntax).value };
}

/** Gives the operands away for good. A closure keeps its variables, so also what they are given later. */
export function keep(builder: Builder, given: readonly Operand[], syntax: SyntaxNode): void {
  const captures = given.flatMap(({ shape }) => {
    const cfg = builder.cfg.lambdas.find(({ body }) => shape?.kind === "function" && body === shape.definition.block);
    return [...(cfg?.captures ?? [])].map((variable): Value => ({ kind: "address", place: placeOf(variable) }));
  });
  builder.emit(
    { kind: "escape", values: [...given.map((one) => valueOf(builder, one)), ...captures], surely: true },
    syntax,
  );
}

/** Notes a use that raises if the operand is `None`. */
export function useAsText(
  builder: Builder,
  { value, shape, syntax: written }: Operand,
  name: string,
  syntax: SyntaxNode,
): void {
  if (value.kind !== "read" || (shape && shape.kind !== "none") || !written || builder.isInHelper) return;
  const { node } = builder.call({ name, callee: { kind: "borrower" }, arguments: [value] }, syntax);
  builder.cfg.notes.textUses.set(node, written);
}

/** A method that is there to be overridden says nothing of what a call of it does. */
function isPlaceholder(builder: Builder, { block, name, enclosingClass, locals, mentions }: PythonFunction): boolean {
  if (!enclosingClass || name === "__init__") return false;
  const isIdle = ({ type, children }: SyntaxNode): boolean =>
    type === "pass_statement" ||
    (type === "raise_statement" && mentions.has("NotImplementedError")) ||
    (type === "expression_statement" && /^(?:string|ellipsis)$/.test(children[0]?.type ?? ""));
  const overrides = (other: PythonClass): boolean =>
    other !== enclosingClass &&
    other !== builder.activation.definition.enclosingClass &&
    other.members.bindings.has(name) &&
    builder.names.lineage(other).classes.includes(enclosingClass);
  return block.children.every(isIdle) || [...locals.module.classes.values()].some(overrides);
}

function isOpaque(builder: Builder, definition: PythonFunction): boolean {
  const { isAsync, isGenerator, specifiers } = definition;
  return (
    isAsync ||
    isGenerator ||
    [...specifiers].some((mark) => !TRANSPARENT_DECORATORS.has(mark)) ||
    isPlaceholder(builder, definition)
  );
}

/** `closure` is the value that holds a nested function. */
export function callFunction(
  builder: Builder,
  definition: PythonFunction,
  receiver: Operand | undefined,
  given: Arguments,
  syntax: SyntaxNode,
  closure?: Value,
): Operand {
  const { name, receives, enclosingClass, isNested } = definition;
  if (receives === "instance" && !receiver && given.positional[0])
    return callFunction(
      builder,
      definition,
      given.positional[0],
      { ...given, positional: given.positional.slice(1) },
      syntax,
    );
  const bound = isOpaque(builder, definition) ? undefined : bindArguments(builder, definition, given, syntax);
  const self: Operand | undefined =
    receives === "class" && enclosingClass
      ? { value: NONZERO, shape: { kind: "class", definition: enclosingClass } }
      : receiver;
  const inlined = bound && inlineCheck(builder, definition, receives && self ? [self, ...bound] : bound, syntax);
  if (inlined) return inlined;
  if (!bound || (isNested && !closure)) {
    const others = closure ? [{ value: closure }] : [];
    return (
      callHiddenCheck(builder, name, given, syntax) ??
      lend(builder, name, [...others, ...allOf(given)], syntax, true, receiver)
    );
  }
  // A check that cannot be lowered in place has a summary that may raise although the call succeeded.
  const raises = definition.mentions.has("raise") && !builder.surroundings.opens(definition);
  const check = raises ? callHiddenCheck(builder, name, given, syntax, "throw") : undefined;
  if (check) return check;
  const callee: Callee =
    isNested && closure ? { kind: "value", value: closure } : { kind: "project", candidates: [definition] };
  const unpackedTo = new Map<string, string>();
  const { value } = builder.call(
    {
      name: name === "__init__" ? (enclosingClass?.name ?? name) : name,
      callee,
      receiver: receives === "instance" && receiver ? valueOf(builder, receiver) : undefined,
      arguments: bound.map((operand) => valueOf(builder, operand)),
      role: name === "__init__" ? "constructor" : undefined,
      unpackedTo,
    },
    syntax,
  );
  const nameIt = (target: string, position?: number): void => {
    const key = String(position ?? "");
    if (!unpackedTo.has(key)) unpackedTo.set(key, target);
  };
  const accessed = syntax.type === "call" ? builder.resolve(syntax) : undefined;
  const shape = builder.surroundings.resultOf(definition) ?? (name === "__init__" ? undefined : accessed);
  return { value, shape: isNested ? undefined : shape, nameIt };
}

function construct(builder: Builder, definition: PythonClass, given: Arguments, syntax: SyntaxNode): Operand {
  const shape: Shape = { kind: "instance", definition };
  const initializer = builder.names.method(definition, "__init__");
  const record = initializer ? undefined : fillDataclass(builder, definition, given, syntax);
  if (record) return record;
  if (!initializer || builder.names.method(definition, "__new__"))
    return extended(lend(builder, definition.name, allOf(given), syntax), { shape });
  const object = { value: builder.newObject(syntax), shape };
  callFunction(builder, initializer, object, given, syntax);
  return object;
}

/** `super().name`, with the method's own object. */
function inherited(builder: Builder, name: string): { method: Shape | undefined; self: Operand } {
  const { definition, variables, aliases } = builder.activation;
  const { enclosingClass, signature } = definition;
  const first = signature[0]?.name ?? "";
  const variable = variables.get(first);
  const shape: Shape | undefined = enclosingClass && { kind: "instance", definition: enclosingClass };
  const self =
    aliases.get(first) ?? (variable ? { value: { kind: "read", place: placeOf(variable) }, shape } : UNKNOWN_OPERAND);
  const bases = enclosingClass ? builder.names.lineage(enclosingClass).classes.slice(1) : [];
  return { method: builder.names.attribute(bases, name), self };
}

/** What is called, and the object if that is a method of which nothing is known. */
function lowerCallee(builder: Builder, node: SyntaxNode | undefined): { callee: Operand; object?: Operand } {
  if (node?.type !== "attribute") return { callee: lowerExpression(builder, node) };
  const written = fieldOf(node, "object");
  if (written?.type === "call" && externalName(builder.resolve(fieldOf(written, "function"))) === "builtins.super") {
    const { method, self } = inherited(builder, lastName(builder.syntax, node));
    return { callee: { value: UNKNOWN, shape: method, receiver: self }, object: self };
  }
  const object = lowerExpression(builder, written);
  const hasMembers = /^(?:external|module|class|instance)$/.test(object.shape?.kind ?? "");
  const callee = hasMembers ? attributeOf(builder, object, node) : UNKNOWN_OPERAND;
  const isModule = object.shape?.kind === "external" || object.shape?.kind === "module";
  return {
    callee: builder.isInHelper ? callee : extended(callee, { syntax: node }),
    object: isModule ? undefined : object,
  };
}

/** The classes and modules by which a configuration may qualify the callee. */
function scopesOf(callee: Shape | undefined, object: Operand | undefined): string[] {
  const own = object?.shape?.kind === "instance" ? [object.shape.definition.name] : [];
  if (callee?.kind !== "function") return [...own, ...externalName(callee).split(".").slice(-2, -1)];
  return [...own, ...callee.definition.scope, moduleName(callee.definition.span.path)];
}

export function lowerCall(builder: Builder, node: SyntaxNode): Operand {
  const written = fieldOf(node, "function");
  const module = builder.resolve(node);
  if (module?.kind === "external") return { value: NONZERO, shape: module };
  const { callee, object } = lowerCallee(builder, written);
  const given = lowerArguments(builder, argumentsOf(node));
  if (!builder.isReachable) return UNKNOWN_OPERAND;
  const { shape } = callee;
  const name = lastName(builder.syntax, written);
  const configured = builder.surroundings.configured.find(name, scopesOf(shape, object));
  if (configured) {
    const values = allOf(given).map((operand) => valueOf(builder, operand));
    return { value: builder.call({ name, callee: { kind: "api", api: configured }, arguments: values }, node).value };
  }
  if (shape?.kind === "function")
    return callFunction(builder, shape.definition, callee.receiver, given, node, callee.value);
  if (shape?.kind === "class") return construct(builder, shape.definition, given, node);
  const known =
    shape?.kind === "external"
      ? (callBindings(builder, callee, given, node) ?? callStandard(builder, shape.name, given, node))
      : undefined;
  const result =
    known ?? callStandardMethod(builder, object, name, given, node) ?? callHiddenCheck(builder, name, given, node);
  if (result) return result;
  // An array over CUDA's memory gives out more views of it, and a variable may hold a closure.
  const isArgument = object?.shape?.kind === "view";
  const holder = isArgument ? [object] : !object && !shape ? [callee] : [];
  return lend(builder, name, [...holder, ...allOf(given)], node, true, isArgument ? undefined : object);
}
