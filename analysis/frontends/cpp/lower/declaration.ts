import { placeOf, read, UNKNOWN, type Cfg, type Value, type Variable } from "../../../ir/cfg";
import { callBehind, isCalledAtOnce, lambdaHeldBy, variableIn } from "../../../ir/search";
import { isScopeGuardName } from "../../../models/naming";
import { baseName, isWrapper, namedType, readType, type Type } from "../../../syntax/declarators";
import { fieldOf, type SyntaxNode } from "../../../syntax/parser";
import { isNumber, isSmart, type KnownType } from "../resolve/types";
import type { Builder } from "./builder";
import { lowerArguments, valuesOf } from "./call";
import { noteGivenTo } from "./conversion";
import {
  addressOf,
  inferredTypes,
  lowerExpression,
  lowerName,
  noteText,
  operation,
  readVariable,
  type Typed,
} from "./expression";
import { destructorOf, makeValue, pointsToItsDeleter } from "./object";
import { isTuple, itemOf } from "./tuple";

interface Declarator {
  /** The identifier, or a structured binding. */
  readonly name: SyntaxNode;
  readonly type: Type;
  /** The parser reads `Guard guard(a, b)` as a function's declaration; these are its "parameters". */
  readonly parameters: SyntaxNode | undefined;
}

function readDeclarator(builder: Builder, declaration: SyntaxNode, outer: SyntaxNode): Declarator {
  const written = fieldOf(declaration, "type");
  const isLocalClass = fieldOf(written, "body") !== undefined;
  let type = readType(written && !isLocalClass ? builder.cfg.syntax.tokensOf(written) : []);
  let parameters: SyntaxNode | undefined;
  let name = outer;
  while (name.type !== "structured_binding_declarator" && name.children.length > 0) {
    // No name and stars spell a pointer to an array.
    if (name.type === "parenthesized_declarator" && type.isArray) type = namedType("decltype");
    if (name.type === "pointer_declarator") type = { ...type, indirections: type.indirections + 1 };
    if (name.type === "array_declarator") type = { ...type, indirections: type.indirections + 1, isArray: true };
    if (name.type === "reference_declarator") type = { ...type, isReference: true };
    if (name.type === "function_declarator") parameters = fieldOf(name, "parameters");
    name = fieldOf(name, "declarator") ?? (name.children.at(-1) as SyntaxNode);
  }
  return { name, type, parameters };
}

function declare(
  builder: Builder,
  name: SyntaxNode,
  type: Type | undefined,
  declaration: SyntaxNode,
  isReference = false,
): Variable {
  const isStatic = declaration.children.some(
    (child) => child.type === "storage_class_specifier" && /^(?:static|thread_local|extern)$/.test(builder.word(child)),
  );
  const variable = builder.variable(builder.word(name), isStatic ? "static" : "local", type, {
    isReference,
    declaration,
  });
  if (builder.cfg.syntax.token(name.first).isCleanedUp)
    builder.emit({ kind: "escape", values: [{ kind: "address", place: placeOf(variable) }], surely: true }, name);
  return builder.declare(variable);
}

/** One of the names of a structured binding. The entry of a map stands for its value, and for its key too. */
function unpacked(builder: Builder, { value, type }: Typed, at: number, count: number, isEntry: boolean): Value {
  const fields = type?.category === "class" ? (type.outline?.fields.filter(({ isStatic }) => !isStatic) ?? []) : [];
  const name = fields.length === count ? fields[at]?.name : undefined;
  const part = name
    ? read({ kind: "field", object: value, name, owner: builder.types.field(type, name).owner })
    : itemOf(value, at);
  return isEntry && !isTuple(type?.type) ? operation("either", value, part) : part;
}

/** What is written to a reference whose place is not known, such as one that a call gave, has gone there. */
function letGoOfWrites(builder: Builder, variable: Variable, declarator: SyntaxNode): void {
  const { tokens } = builder.cfg.syntax;
  const scope = variable.declaration?.type === "for_range_loop" ? variable.declaration : variable.declaration?.parent;
  let isWritten = false;
  for (let at = declarator.last + 1; at < (scope?.last ?? 0) && !isWritten; at++)
    isWritten = tokens[at]?.text === variable.name && (tokens[at + 1]?.text === "=" || tokens[at - 1]?.text === "&");
  const address: Value = { kind: "address", place: placeOf(variable) };
  if (isWritten) builder.emit({ kind: "escape", values: [address], surely: true }, declarator);
}

/** Declares a variable, or a structured binding, with a value that is already lowered. */
export function bind(builder: Builder, declaration: SyntaxNode, declarator: SyntaxNode, initial: Typed): Variable {
  const { name, type } = readDeclarator(builder, declaration, declarator);
  if (name.type === "structured_binding_declarator") {
    const isEntry = declaration.type === "for_range_loop";
    const parts = name.children.map((part) => declare(builder, part, undefined, declaration));
    parts.forEach((part, at) => {
      if (type.isReference) letGoOfWrites(builder, part, declarator);
      builder.assign(placeOf(part), unpacked(builder, initial, at, parts.length, isEntry), declarator);
    });
    return parts[0] ?? builder.temporary();
  }
  const { value } = initial;
  const isReference =
    type.isReference &&
    value.kind === "read" &&
    !(value.place.kind === "variable" && value.place.variable.role === "temporary");
  const variable = declare(builder, name, type, declaration, isReference);
  const isInferred = type.name[0] === "auto" || (type.name[0] === "decltype" && isWrapper(initial.type?.type));
  if (initial.type && isInferred) inferredTypes.set(variable, initial.type);
  if (type.isReference && !isReference) letGoOfWrites(builder, variable, declarator);
  const target = readVariable(builder, variable, name);
  if (!type.isReference) noteGivenTo(builder, target.type, initial, declarator);
  if (target.type?.category === "string") noteText(builder, [value], declarator);
  // What it held in the round before ended with its scope.
  if (isSmart(target.type) && !type.isReference && variable.role === "local" && builder.mayRepeat)
    builder.emit({ kind: "escape", values: [target.value], surely: true }, declarator);
  if (isReference) builder.assign(placeOf(variable), addressOf(builder, initial).value, declarator);
  else if (target.value.kind === "read") builder.assign(target.value.place, value, declarator);
  return variable;
}

/** Returns the last variable declared. */
export function lowerDeclaration(builder: Builder, declaration: SyntaxNode): Variable | undefined {
  let variable: Variable | undefined;
  for (const declarator of declaration.children.filter((child) => child.field === "declarator")) {
    const lambdasBefore = builder.cfg.lambdas.length;
    const { name, type, parameters } = readDeclarator(builder, declaration, declarator);
    const written = fieldOf(declarator.type === "init_declarator" ? declarator : declaration, "value");
    const known = builder.types.know(type);
    const isList = written?.type === "argument_list" || written?.type === "initializer_list";
    let items: Typed[] = [];
    if (isList) items = lowerArguments(builder, written);
    else if (written) items = [lowerExpression(builder, written)];
    else if (parameters) items = parameters.children.map((word) => lowerName(builder, builder.word(word), word));

    if (!written && !parameters && known?.category !== "class" && !isSmart(known)) {
      variable = declare(builder, name, type, declaration);
      if (variable.role !== "local") continue;
      const isScalar = isNumber(known) || (known?.category === "pointer" && !type.isArray);
      builder.emit(
        isScalar ? { kind: "assign", target: placeOf(variable), value: UNKNOWN } : { kind: "create", variable },
        declarator,
      );
      continue;
    }
    const isDirect =
      items.length === 1 && (!isList && !parameters ? true : type.name[0] === "auto" || type.isReference);
    const initial = isDirect ? (items[0] as Typed) : { value: makeValue(builder, known, items, written, declarator) };
    variable = bind(builder, declaration, declarator, initial);
    if (variable.role === "static") {
      // The initializer ran in some earlier call.
      builder.emit({ kind: "escape", values: [initial.value], surely: true }, declarator);
      builder.assign(placeOf(variable), read({ kind: "global", name: variable.id }));
    }
    if (variable.role !== "local" || type.isReference) continue;
    const isPlainLambda = written?.type === "lambda_expression" && !isGuardType(known);
    const guards = isPlainLambda ? [] : builder.cfg.lambdas.slice(lambdasBefore);
    addCleanups(builder, variable, guards, valuesOf(items), declarator);
    // A local class is not in the outline; if it takes values, it is there to release them.
    if (fieldOf(fieldOf(declaration, "type"), "body"))
      builder.emit({ kind: "escape", values: valuesOf(items), surely: true }, declarator);
  }
  return variable;
}

function isGuardType(known: KnownType | undefined): boolean {
  return known?.category === "class" || isScopeGuardName(baseName(known?.type));
}

/** With the arguments of a call such as `make_guard(undo)` in place of its result. */
function throughGuardMakers({ cfg }: Builder, given: readonly Value[]): readonly Value[] {
  return given.flatMap((value) => {
    const maker = cfg.lambdas.length > 0 ? callBehind(cfg, value)?.instruction : undefined;
    return maker && isScopeGuardName(maker.name) ? maker.arguments : value;
  });
}

/** An object that was given a lambda is taken to be a scope guard, which runs it when the scope is left. */
function addCleanups(
  builder: Builder,
  variable: Variable,
  guards: readonly Cfg[],
  given: readonly Value[],
  syntax: SyntaxNode,
): void {
  const { value, type } = readVariable(builder, variable);
  const named =
    type?.category === "pointer" || type?.category === "plain"
      ? []
      : throughGuardMakers(builder, given).filter(namesLambda);
  const actions = guards
    .filter((cfg) => cfg.captures.size > 0 && !isCalledAtOnce(cfg))
    .map((cfg): Value => ({ kind: "closure", cfg }));
  for (const action of [...actions, ...named]) {
    builder.addCleanup({
      name: variable.name,
      callee: { kind: "value", value: action },
      receiver: undefined,
      role: "destructor",
      syntax,
      onlyIf: isSmart(type) && pointsToItsDeleter(given) ? value : undefined,
    });
  }
  const destructor = type?.category === "class" ? destructorOf(builder, type.outline, value, syntax) : undefined;
  if (destructor) builder.addCleanup(destructor);
}

function namesLambda(value: Value): boolean {
  const variable = variableIn(value);
  return variable !== undefined && (lambdaHeldBy(variable)?.captures.size ?? 0) > 0;
}
