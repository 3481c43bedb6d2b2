import { placeOf, UNKNOWN, type Call, type Callee, type Value } from "../../../ir/cfg";
import { statusReadBy } from "../../../ir/last-error";
import { variableIn } from "../../../ir/search";
import { isBorrowingMethod, isKnownBorrower } from "../../../models/borrowers";
import { ENDS_PROCESS, JUMPS_AWAY } from "../../../models/language";
import {
  isOfCLibrary,
  isReachedThrough,
  isTypeName,
  libraryFunction,
  listedFunction,
  type ApiFunction,
} from "../../../models/lookup";
import { isCheckName } from "../../../models/naming";
import { standardFunction } from "../../../models/standard";
import { isLastErrorReader } from "../../../models/usage";
import { looksLikeMacro } from "../../../models/words";
import { endOfGroup } from "../../../syntax/brackets";
import { baseName, namedType, PRIMITIVES, readType, type Type } from "../../../syntax/declarators";
import { MARKERS } from "../../../syntax/markers";
import type { ClassOutline, FunctionOutline } from "../../../syntax/outline-types";
import { fieldOf, type SyntaxNode } from "../../../syntax/parser";
import type { Builder } from "./builder";
import { argumentsFor } from "./conversion";
import {
  isTypeInParentheses,
  lowerExpression,
  lowerName,
  lowerObject,
  withoutParentheses,
  type Typed,
} from "./expression";
import { lowerGuessedCall } from "./guessed-call";
import { impliedArguments } from "./implied-arguments";
import { lowerMacroLambda } from "./lambda";
import { construct, lowerMemberInitializer } from "./object";
import { noteOutArguments, noteReadInto } from "./out-arguments";
import { chooseOverloads } from "./overloads";
import { lowerResultMethod, madeStatus, wrapperGivenBy } from "./result";
import { lowerStandardFunction, lowerStandardMethod } from "./standard";
import { noteThrowingFunction, noteThrowingMethod } from "./throwing";
import { inCallersArm } from "./twins";

export type CallParts = Pick<Call, "name" | "callee" | "arguments"> &
  Partial<Pick<Call, "receiver" | "role" | "callbacks" | "implied">>;

export function emitCall(builder: Builder, parts: CallParts, node: SyntaxNode): Value {
  const result = builder.temporary();
  const { name, callee, receiver, arguments: values, role, callbacks, implied } = parts;
  const onThrow = builder.handler;
  const call = builder.emit(
    { kind: "call", name, callee, receiver, arguments: values, role, callbacks, implied, result, onThrow },
    node,
  );
  if ((callee.kind === "unknown" && !callee.isCheck) || (callee.kind === "borrower" && !callee.isLaunch))
    noteOutArguments(builder, values, node);
  const status = isLastErrorReader(parts.name) ? statusReadBy(builder.cfg, call) : undefined;
  return { kind: "read", place: placeOf(status ?? result), syntax: node };
}

export function lowerArguments(builder: Builder, list: SyntaxNode | undefined): Typed[] {
  return (list?.children ?? []).map((argument) => lowerExpression(builder, argument));
}

export function valuesOf(items: readonly Typed[]): Value[] {
  return items.map(({ value }) => value);
}

/** `a::b<T>::c<U>` as its names, and the template arguments of the last. */
function nameOf(builder: Builder, node: SyntaxNode): Type {
  if (node.type === "identifier" || node.type === "field_identifier") return namedType(builder.word(node));
  const tokens = builder.cfg.syntax.tokensOf(node);
  const name: string[] = [];
  for (let at = 0; at < tokens.length; at = endOfGroup(tokens, at) + 1) {
    const { kind, text } = tokens[at] ?? { text: "" };
    if (kind === "name" && text !== "template") name.push(tokens[at - 1]?.text === "~" ? `~${text}` : text);
  }
  return { ...readType(tokens), name };
}

export function lowerCall(builder: Builder, node: SyntaxNode): Typed {
  const [written, list] = [fieldOf(node, "function"), fieldOf(node, "arguments")];
  if (!written) return { value: UNKNOWN };
  if (isTypeInParentheses(builder, written)) return lowerExpression(builder, list?.children[0]);
  let target = withoutParentheses(written);
  if (target.type === "pointer_expression") target = withoutParentheses(target.children[0] ?? target);
  const launch = list?.children[0];
  if (launch && builder.word(launch) === MARKERS.launch) {
    const values = [...lowerArguments(builder, fieldOf(launch, "arguments"))];
    for (const argument of list.children.slice(1)) values.push(lowerExpression(builder, argument));
    const callee: Callee = { kind: "borrower", isLaunch: true };
    return { value: emitCall(builder, { name: builder.word(target), callee, arguments: valuesOf(values) }, node) };
  }
  if (list && target.type === "identifier" && libraryFunction(builder.word(target))?.isLaunchMacro)
    return lowerLaunchMacro(builder, list, node);
  if (target.type === "field_expression") return lowerMethodCall(builder, target, list, node);
  if (/^(?:identifier|qualified_identifier|template_function|primitive_type)$/.test(target.type)) {
    const spelled = nameOf(builder, target);
    const lowered = lowerNamedCall(builder, spelled, list, node);
    if (list?.children.length) noteThrowingFunction(builder, spelled.name, node);
    return lowered;
  }
  const inPlace = target.type === "lambda_expression" ? lowerMacroLambda(builder, target) : undefined;
  return inPlace ?? callValue(builder, "", lowerExpression(builder, target), list, node);
}

/** The kernel may stand in parentheses, or in a macro that shields the commas of its template arguments. */
function lowerLaunchMacro(builder: Builder, { children: [kernel, ...rest] }: SyntaxNode, node: SyntaxNode): Typed {
  const words = kernel ? builder.cfg.syntax.tokensOf(kernel) : [];
  const name = words.find(({ kind }, at) => kind === "name" && words[at + 1]?.text !== "(")?.text ?? "";
  const values = rest.map((argument) => lowerExpression(builder, argument).value);
  return { value: emitCall(builder, { name, callee: { kind: "borrower", isLaunch: true }, arguments: values }, node) };
}

function callValue(
  builder: Builder,
  name: string,
  target: Typed,
  list: SyntaxNode | undefined,
  node: SyntaxNode,
): Typed {
  const items = lowerArguments(builder, list);
  const functor = target.type?.category === "class" ? target.type.outline : undefined;
  const call = functor && callMethod(builder, functor, "operator()", target.value, items, node);
  const callee: Callee = { kind: "value", value: target.value };
  if (call) return call;
  const value = emitCall(builder, { name, callee, arguments: valuesOf(items) }, node);
  return { value, type: wrapperGivenBy(builder, target.value) };
}

/** Defined as `name(...)`, as a fallback for a runtime that lacks the function is. */
function takesAnything({ variadic, parameters }: FunctionOutline): boolean {
  return variadic && parameters.every(({ name }) => name === "");
}

function reached(api: ApiFunction | undefined, qualifiers: readonly string[]): ApiFunction | undefined {
  return api && isReachedThrough(api, qualifiers) ? api : undefined;
}

function lowerNamedCall(builder: Builder, spelled: Type, list: SyntaxNode | undefined, node: SyntaxNode): Typed {
  const name = spelled.name.at(-1) ?? "";
  const qualifiers = spelled.name.slice(0, -1);
  const { symbols, viewpoint, cfg } = builder;
  const call = (callee: Callee, items = lowerArguments(builder, list)): Typed => ({
    value: emitCall(
      builder,
      { name: callee.kind === "api" ? callee.api.name : name, callee, arguments: valuesOf(items) },
      node,
    ),
  });

  const configured = symbols.configured.find(name, qualifiers.length > 0 ? qualifiers : viewpoint.scope);
  if (configured && !builder.find(name))
    return callConfigured(builder, configured, lowerArguments(builder, list), node);
  const listed = reached(listedFunction(name), qualifiers);
  const ownMethod = qualifiers.length === 0 && cfg.owner && name !== cfg.owner.name && symbols.method(cfg.owner, name);
  const isShadowed = ownMethod && builder.word(node) !== "::";
  const isOwnFunction = isOfCLibrary(listed) && qualifiers.length > 0 && qualifiers[0] !== "std";
  if (listed?.returnsOutput && !isShadowed) {
    lowerArguments(builder, list);
    const place = placeOf(builder.temporary());
    call({ kind: "api", api: listed }, [{ value: { kind: "address", place } }]);
    return { value: { kind: "read", place, syntax: node } };
  }
  if (listed && !isShadowed && !isOwnFunction) return call({ kind: "api", api: listed });
  if (qualifiers.length === 0 && (builder.find(name) || (cfg.owner && symbols.field(cfg.owner, name)))) {
    return callValue(builder, name, lowerName(builder, name, node), list, node);
  }
  const endsPath = ENDS_PROCESS.has(name) || JUMPS_AWAY.has(name);
  if (!isShadowed && (endsPath || symbols.prototypes(name, viewpoint.path).some(neverReturns))) {
    call({ kind: "borrower" });
    builder.emit({ kind: "terminate" }, node);
    return { value: UNKNOWN };
  }
  const standard = isShadowed ? undefined : lowerStandardFunction(builder, spelled, list, node);
  if (standard) return standard;

  const type = builder.types.know(spelled);
  const isType = PRIMITIVES.has(name) || isTypeName(name) || name === "Status" || type?.type.name.at(-1) !== name;
  if (!isShadowed && type && (isType || (type.category !== "foreign" && type.category !== "plain"))) {
    return construct(builder, type, list, node);
  }
  const items = lowerArguments(builder, list);
  if (standardFunction(name) === "readLine" && items[1]) noteReadInto(builder, items[1], node);
  const status = madeStatus(builder, name, qualifiers);
  if (status) return { value: status };
  const scope = isShadowed ? cfg.owner : qualifiers.length > 0 ? builder.types.named(qualifiers)?.outline : undefined;
  if (scope) {
    const isOwnLineage = cfg.owner && symbols.lineage(cfg.owner).includes(scope);
    const method = callMethod(builder, scope, name, isOwnLineage ? builder.useSelf() : undefined, items, node);
    if (method) return method;
  }
  const candidates = inCallersArm(builder, chooseOverloads(symbols.functions(name, qualifiers, viewpoint), items));
  const api = reached(libraryFunction(name), qualifiers);
  const isStub =
    api !== undefined &&
    candidates.some(
      (outline) =>
        api.library.isListedWhole ??
        (takesAnything(outline) || symbols.implementsLibrary(outline.span.path, api.library)),
    );
  if (candidates.length > 0 && !isStub)
    return callProject(builder, { name, callbacks: functionsNamedIn(builder, list) }, candidates, items, node);
  const guessed = lowerGuessedCall(builder, name, items, node);
  if (guessed) return guessed;
  const wrapsCall = list?.children[0] !== undefined && withoutParentheses(list.children[0]).type === "call_expression";
  const isStatement = /^(?:expression_statement|binary_expression)$/.test(node.parent?.type ?? "");
  const isCheck = isStatement && items.length > 0 && (isCheckName(name) || (looksLikeMacro(name) && wrapsCall));
  if (api && !(isCheck && items.length === 1)) return call({ kind: "api", api }, items);
  return call({ kind: "unknown", isCheck, onlyBorrows: isKnownBorrower(name) }, items);
}

function callConfigured(builder: Builder, api: ApiFunction, items: readonly Typed[], node: SyntaxNode): Typed {
  const values = items.map(({ value, type }, at): Value => {
    // No declaration tells whether it takes a reference. A pointer to the handle is mostly a parameter, handed on.
    const isOut = api.acquires.some(({ call }) => call.argument === at);
    const isPointer = variableIn(value)?.role === "parameter" || (type?.type.indirections ?? 0) > 1;
    return isOut && !isPointer && value.kind === "read" ? { ...value, kind: "address" } : value;
  });
  return { value: emitCall(builder, { name: api.name, callee: { kind: "api", api }, arguments: values }, node) };
}

function functionsNamedIn(builder: Builder, list: SyntaxNode | undefined): FunctionOutline[] {
  const names = (list?.children ?? [])
    .filter(({ type }) => type === "identifier" || type === "template_function")
    .map((node) => builder.word(node));

  return names
    .filter((name) => !builder.find(name))
    .flatMap((name) => builder.symbols.functions(name, [], builder.viewpoint));
}

function neverReturns({ specifiers }: { readonly specifiers: ReadonlySet<string> }): boolean {
  return [...specifiers].some((specifier) => /no_?return/i.test(specifier));
}

export function callProject(
  builder: Builder,
  parts: Omit<CallParts, "callee" | "arguments">,
  candidates: readonly FunctionOutline[],
  items: readonly Typed[],
  node: SyntaxNode,
): Typed {
  const values = argumentsFor(builder, candidates, items, node);
  const [first] = candidates;
  const implied = first && impliedArguments(builder, first, items.length, node);
  const callee = { kind: "project", candidates } as const;
  const value = emitCall(builder, { callee, arguments: values, implied, ...parts }, node);
  if (candidates.every(neverReturns)) builder.emit({ kind: "terminate" }, node);
  return { value, type: first && builder.types.know(first.returnType, { path: first.span.path, scope: first.scope }) };
}

/** Undefined if the class has no such method. */
function callMethod(
  builder: Builder,
  outline: ClassOutline,
  name: string,
  receiver: Value | undefined,
  items: readonly Typed[],
  node: SyntaxNode,
): Typed | undefined {
  const method = builder.symbols.method(outline, name);
  if (!method) return undefined;
  // An override that is unresolved may do anything.
  const isVirtual = method.prototypes.some(({ specifiers: has }) => has.has("virtual") && !has.has("final"));
  const candidates = isVirtual
    ? []
    : inCallersArm(builder, chooseOverloads(builder.symbols.definitions(method.owner, name), items));
  if (candidates.length > 0) return callProject(builder, { name, receiver }, candidates, items, node);
  return { value: emitCall(builder, unresolvedMethod(name, receiver, items), node) };
}

function unresolvedMethod(name: string, receiver: Value | undefined, items: readonly Typed[]): CallParts {
  const onlyBorrows = isBorrowingMethod(
    name,
    items.map(({ type }) => baseName(type?.type)),
  );
  return { name, callee: { kind: "unknown", onlyBorrows }, receiver, arguments: valuesOf(items) };
}

function lowerMethodCall(builder: Builder, access: SyntaxNode, list: SyntaxNode | undefined, node: SyntaxNode): Typed {
  const member = fieldOf(access, "field");
  const name = (member && nameOf(builder, member).name.at(-1)) ?? "";
  if (builder.word(access) === MARKERS.initialize && fieldOf(access, "argument")?.type === "identifier") {
    return lowerMemberInitializer(builder, name, list, node);
  }
  const object = lowerObject(builder, access);
  const items = lowerArguments(builder, list);
  const lowered = callOnObject(builder, object, name, items, node);
  noteThrowingMethod(builder, object.type, name, node);
  return lowered;
}

function callOnObject(builder: Builder, object: Typed, name: string, items: readonly Typed[], node: SyntaxNode): Typed {
  const scopes = [object.type, builder.types.inner(object.type)].map((known) => baseName(known?.type));
  const configured = builder.symbols.configured.find(name, scopes);
  if (configured) return callConfigured(builder, configured, items, node);
  const ofResult = lowerResultMethod(builder, object, name, items.length > 0);
  if (ofResult) return ofResult;
  const outline = object.type?.category === "class" ? object.type.outline : undefined;
  const known = outline
    ? callMethod(builder, outline, name, object.value, items, node)
    : lowerStandardMethod(builder, object, name, items, node);
  if (known) return known;
  // A table of function pointers: `api->cuMemAlloc(…)`.
  const found = reached(libraryFunction(name), []);
  const api = isOfCLibrary(found) ? undefined : found;
  const parts: CallParts = api
    ? { name: api.name, callee: { kind: "api", api }, arguments: valuesOf(items) }
    : unresolvedMethod(name, object.value, items);
  return { value: emitCall(builder, parts, node) };
}
