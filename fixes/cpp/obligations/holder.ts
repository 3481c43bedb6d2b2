/** The names under which a fix can reach a resource. */
import { evaluate, resourceAt, type Acquired } from "../../../analysis/api/database";
import {
  memberAt,
  valuesGivenTo,
  variableIn,
  withoutParentheses,
  type Node,
  type Place,
  type Value,
  type Variable,
} from "../../../analysis/api/ir";
import { makesView } from "../../../analysis/api/models";
import { fieldOf, type SyntaxNode, type Type } from "../../../analysis/api/syntax";
import { refuse, unlessRefused } from "../../refusal";
import type { Body } from "../body";
import { argumentsOf, sourceOf, spell, type Phrase } from "./phrase";
import { keyOf, variablesIn } from "./places";
import { isDeduced, mayBeWrapped, wrapsHandle } from "./wrapped";

export interface Holder extends Phrase {
  readonly place: Place;
  readonly key: string;
  /** The node that puts the handle there. */
  readonly fill: Node;
  /** It stands for many places, such as `buffers[i]`. */
  readonly isElement: boolean;
  /** For an element: the array or container that it is directly in. */
  readonly container?: { readonly place: Place; readonly text: string };
}

export function localAt(body: Body, place: Place): Variable | undefined {
  const variable = place.kind === "variable" ? place.variable : undefined;
  return variable?.role === "local" && variable.declaration && variable.cfg === body.cfg ? variable : undefined;
}

export function declaredType(body: Body, place: Place): Type | undefined {
  const { owner } = body.cfg;
  const member = memberAt(place);
  if (owner && member !== undefined) return body.project.symbols.field(owner, member)?.declared.type;
  if (place.kind !== "variable" || !place.variable.type) return undefined;
  const { type, declaration } = place.variable;
  const has = (qualifier: string): boolean =>
    declaration?.children.some((child) => child.type === "type_qualifier" && body.syntax.word(child) === qualifier) ??
    false;
  return { ...type, isConst: type.isConst || has("const"), isVolatile: type.isVolatile || has("volatile") };
}

function hasNamesake(body: Body, variable: Variable): boolean {
  const isNamesake = (other: Variable): boolean =>
    other.name === variable.name &&
    other.declaration?.first !== variable.declaration?.first &&
    body.scopeOf(other) === body.scopeOf(variable);
  return variable.role === "local" && body.locals.some(isNamesake);
}

function holderAt(body: Body, place: Place, text: string, fill: Node): Holder {
  const key = keyOf(place);
  const variables = variablesIn({ kind: "read", place });
  if (key.includes("?") || variables.some(({ role }) => role === "temporary")) refuse("its place has no plain name");
  if (place.isWrapper) refuse("it is inside an optional");
  if (variables.some((variable) => hasNamesake(body, variable))) refuse("each side of an #if declares its variable");
  if (/\+\+|--|\w\(/.test(text)) refuse("naming its place has an effect");
  const base = place.kind === "pointee" && place.pointer.kind === "read" ? place.pointer : undefined;
  const name = base && unlessRefused(() => spell(sourceOf(body), base.syntax));
  const container = base && name !== undefined ? { place: base.place, text: name } : undefined;
  return { place, key, text, variables, fill, isElement: key.includes("[]"), container };
}

/** For `&stream` in `for (auto& stream : streams)`. */
function elementBoundTo({ cfg }: Body, address: Value): { place: Place; range: SyntaxNode | undefined } | undefined {
  const variable =
    address.kind === "address" && address.place.kind === "pointee" && !address.place.indexed
      ? variableIn(address.place.pointer)
      : undefined;
  if (!variable?.isReference || variable.declaration?.type !== "for_range_loop") return undefined;
  const [bound, ...others] = valuesGivenTo(cfg, variable);
  return bound?.kind === "address" && others.length === 0
    ? { place: bound.place, range: fieldOf(variable.declaration, "right") }
    : undefined;
}

function pointedToBy(body: Body, value: Value, fill: Node, syntax: SyntaxNode | undefined): Holder {
  const source = sourceOf(body);
  const element = elementBoundTo(body, value);
  if (element) return holderAt(body, element.place, `${spell(source, element.range)}[]`, fill);
  if (value.kind === "address") return holderAt(body, value.place, spell(source, value.syntax), fill);
  if (value.kind === "read")
    return holderAt(body, { kind: "pointee", pointer: value, indexed: false }, `*${spell(source, value.syntax)}`, fill);
  const [array, index] = value.kind === "operation" && value.operator === "+" ? value.operands : [];
  if (array?.kind !== "read" || !index || syntax?.type !== "binary_expression") return refuse("its place has no name");
  const slot = index.kind === "constant" ? index.value : undefined;
  const text = `${spell(source, array.syntax)}[${spell(source, fieldOf(syntax, "right"))}]`;
  return holderAt(body, { kind: "pointee", pointer: array, indexed: true, slot }, text, fill);
}

/** `plan.buffer`, after `prepare(&plan)`. */
function fieldFilledBy(body: Body, fill: Node, argument: Value, name: string): Holder {
  if (argument.kind !== "address" && argument.kind !== "read") return refuse("a callee chose its place");
  const { symbols, files } = body.project;
  const declared = declaredType(body, argument.place);
  const { type, outline } =
    (declared && symbols.resolve(declared, { path: body.layout.path, scope: body.cfg.outline.scope })) ?? {};
  const field = outline && symbols.field(outline, name);
  const text =
    outline && files.text.get(outline.body.path)?.slice(Math.max(0, outline.nameSpan.start - 8), outline.body.end);
  const isOpen = text !== undefined && !/\b(?:class|private|protected)\b/.test(text);
  if (
    !field ||
    !isOpen ||
    field.declared.type.isArray ||
    field.declared.type.indirections > 1 ||
    !type ||
    type.isArray ||
    type.indirections > 1
  )
    refuse("a callee chose its place");
  const place: Place = { kind: "field", object: { kind: "read", place: argument.place }, name, owner: field.owner };
  return holderAt(
    body,
    place,
    `${spell(sourceOf(body), argument.syntax)}${type.indirections > 0 ? "->" : "."}${name}`,
    fill,
  );
}

/** Where the acquiring call itself puts the handle. Undefined if it returns it. */
function givenTo(
  body: Body,
  { node, argument, call, kind, through, isPlacedByCallee, symbol }: Acquired,
): Holder | undefined {
  if (node.instruction.kind !== "call") return undefined;
  const { receiver, callee, arguments: values } = node.instruction;
  if (isPlacedByCallee && argument) return fieldFilledBy(body, node, argument, symbol);
  if (isPlacedByCallee) {
    const { owner } = body.cfg;
    const field = owner && body.project.symbols.field(owner, symbol);
    const place: Place | undefined = receiver && { kind: "field", object: receiver, name: symbol, owner: field?.owner };
    if (!field || !place || memberAt(place) === undefined || field.declared.type.indirections > 1)
      refuse("a callee chose its place");
    return holderAt(body, place, symbol, node);
  }
  if (!argument) return undefined;
  if (call.via === "outArray") refuse("one call acquires several");
  const at = values.indexOf(argument);
  const isByReference =
    argument.kind === "read" &&
    callee.kind === "project" &&
    callee.candidates.every(({ parameters }) => parameters[at]?.type.isReference);
  if (isByReference || (call.via === "subject" && !call.byAddress)) {
    if (argument.kind !== "read") refuse("its place has no name");
    return holderAt(body, argument.place, spell(sourceOf(body), argument.syntax), node);
  }
  const written = argumentsOf(node)[at];
  // A struct may lie in untyped memory, so its cast is a part of its name.
  const isStruct = (call.handle ?? kind).representation === "struct" && through === "api";
  const holder = pointedToBy(
    body,
    isStruct && argument.kind === "read" && written ? { ...argument, syntax: written } : argument,
    node,
    written,
  );
  if (!call.field || through !== "api") return holder;
  const place: Place = {
    kind: "field",
    object: { kind: "read", place: holder.place },
    name: call.field,
    owner: "plain",
  };
  return holderAt(body, place, `${holder.text}.${call.field}`, node);
}

/** The executor takes a view such as a `std::span` for the handle itself, but the release does not. */
function isView(body: Body, { syntax, instruction }: Node, target: Place): boolean {
  const declared = declaredType(body, target);
  if (!declared || !isDeduced(declared)) return wrapsHandle(body.types.know(declared)?.type);
  const tokens = body.syntax.tokensOf(fieldOf(syntax?.parent, "value") ?? syntax ?? body.block);
  return (
    tokens.some(({ text }) => makesView(text)) ||
    (instruction.kind === "assign" && mayBeWrapped(body.project, body.cfg, instruction.value))
  );
}

function assignedBy(body: Body, node: Node, target: Place): Holder {
  const { syntax } = node;
  if (isView(body, node, target)) refuse("it is inside a view");
  if (syntax?.type === "assignment_expression")
    return holderAt(body, target, spell(sourceOf(body), withoutParentheses(fieldOf(syntax, "left") ?? syntax)), node);
  if (target.kind === "variable" && !body.isWritten(target.variable.declaration?.children.at(-1)?.children[0]))
    refuse("a macro declares its variable");
  const name = target.kind === "variable" ? target.variable.name : memberAt(target);
  if (name !== undefined) return holderAt(body, target, name, node);
  // An insertion into a container.
  return target.kind === "pointee" && target.indexed
    ? holderAt(body, target, "", node)
    : refuse("its place has no name");
}

/** The place that first gets the handle, then those that it is copied to. */
export function holdersOf(body: Body, acquired: Acquired): Holder[] {
  // It refuses what a macro keeps to itself, which spares the executor.
  const first = givenTo(body, acquired);
  const holders = new Map(first ? [[first.key, first]] : []);
  for (const { from, before } of acquired.call.via === "subject" ? [] : body.movesAround(acquired.node)) {
    const { instruction } = from;
    if (instruction.kind !== "assign" || instruction.target.owning || holders.has(keyOf(instruction.target))) continue;
    const resource = resourceAt(before, evaluate(before, instruction.value));
    if (resource?.acquired.id !== acquired.id) continue;
    const holder = unlessRefused(() => assignedBy(body, from, instruction.target));
    if (holder) holders.set(holder.key, holder);
  }
  return [...holders.values()];
}
