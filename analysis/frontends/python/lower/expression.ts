import { extended } from "../../../base/collections";
import { NONZERO, NULL, placeOf, read, UNKNOWN, type Value } from "../../../ir/cfg";
import { ARRAY_TYPE, SCALAR_TYPE } from "../../../models/python/standard";
import { fieldOf, type SyntaxNode } from "../../../syntax/parser";
import { CONTAINER, external, externalName, mergeAll } from "../shapes";
import { fieldsOf, lastName, literalText } from "../tree";
import { NONE_OPERAND, TEXT_OPERAND, UNKNOWN_OPERAND, type Builder, type Label, type Operand } from "./builder";
import { borrow, callFunction, lend, lowerCall, useAsText } from "./call";
import {
  branchOn,
  constant,
  intendedStatus,
  isConjunction,
  lowerComparison,
  lowerCondition,
  negate,
  operation,
  truthOf,
} from "./conditions";
import { lowerClosure } from "./function";
import { lowerRounds } from "./loops";
import { addElements, containerOf, elementIn, entryOf, itemOf, itemsOf, noteEntry, tupleOf, valueOf } from "./tuples";
import { bind, fieldPlace, operandFor, readName } from "./variables";

/** A longer string is a message or a program, and is never compared. */
const MAX_NAMED_STRING = 24;

export function lowerExpression(builder: Builder, node: SyntaxNode | undefined): Operand {
  if (!node || !builder.isReachable) return UNKNOWN_OPERAND;
  const operand = lowerByType(builder, node);
  if (operand.shape?.kind === "status" && operand.value.kind === "read") builder.statuses.push(operand.value);
  return builder.isInHelper || node.type === "parenthesized_expression" ? operand : extended(operand, { syntax: node });
}

function lowerByType(builder: Builder, node: SyntaxNode): Operand {
  const [first] = node.children;
  switch (node.type) {
    case "identifier":
      return readName(builder, node);
    case "none":
      return NONE_OPERAND;
    case "true":
    case "false":
      return { value: constant(node.type === "true"), shape: { kind: "number" } };
    case "integer":
      return { value: constant(Number(builder.syntax.word(node).replaceAll("_", ""))), shape: { kind: "number" } };
    case "string":
    case "concatenated_string":
      return lowerString(builder, node);
    case "parenthesized_expression":
    case "await":
      return lowerExpression(builder, first);
    case "attribute":
      return attributeOf(builder, lowerExpression(builder, first), node);
    case "subscript":
      return lowerSubscript(builder, node);
    case "call":
      return lowerCall(builder, node);
    case "tuple":
    case "expression_list":
      return lowerTuple(builder, node);
    case "list":
    case "set":
    case "dictionary":
      return lowerDisplay(builder, node);
    case "list_comprehension":
    case "set_comprehension":
    case "dictionary_comprehension":
    case "generator_expression":
      return lowerComprehension(builder, node);
    case "comparison_operator":
      return { value: lowerComparison(builder, node) };
    case "not_operator":
      return { value: first ? negate(truthOf(builder, lowerExpression(builder, first), first)) : UNKNOWN };
    case "unary_operator": {
      const { value } = lowerExpression(builder, first);
      return {
        value: value.kind === "constant" && builder.syntax.word(node) === "-" ? constant(-value.value) : UNKNOWN,
      };
    }
    case "binary_operator":
      return lowerBinary(builder, node);
    case "boolean_operator":
      return lowerShortCircuit(builder, node);
    case "conditional_expression":
      return lowerChoice(builder, node);
    case "assignment":
    case "named_expression":
    case "augmented_assignment":
      return lowerAssignment(builder, node);
    case "lambda":
      return lowerClosure(builder, node);
    case "yield":
      return lowerYield(builder, node);
    default:
      for (const child of node.children) lowerExpression(builder, child);
      return UNKNOWN_OPERAND;
  }
}

function lowerString(builder: Builder, node: SyntaxNode): Operand {
  for (const child of node.children) lowerExpression(builder, child);
  const text = literalText(builder.syntax, node);
  if (text === "") return { ...TEXT_OPERAND, value: NULL };
  const isName = text !== undefined && text.length <= MAX_NAMED_STRING && /^\w+$/.test(text);
  return isName ? { ...TEXT_OPERAND, value: { kind: "named", name: `"${text}"` } } : TEXT_OPERAND;
}

export function attributeOf(builder: Builder, object: Operand, node: SyntaxNode): Operand {
  const name = lastName(builder.syntax, node);
  const { shape } = object;
  const member = builder.names.member(shape, name);
  if (shape?.kind === "external" || shape?.kind === "module") {
    const isOwn = shape.kind === "module" && builder.cfg.outline.span.path === `${shape.path}.py`;
    return operandFor(
      member,
      read({ kind: "global", name: isOwn || shape.kind === "external" ? name : `${name} ${shape.path}.py` }),
    );
  }
  if (member?.kind === "function") {
    const { definition } = member;
    const isMethod = definition.receives === "instance" && shape?.kind === "instance";
    if (isMethod && definition.specifiers.has("property"))
      return callFunction(builder, definition, object, { positional: [], named: new Map(), isExact: true }, node);
    return { value: NONZERO, shape: member, receiver: isMethod ? object : undefined };
  }
  // The number behind a status or a ctypes pointer, and the address in a pitched pointer.
  if (name === "value" && shape?.kind !== "instance" && shape?.kind !== "struct") {
    const { value, shape: inner } = intendedStatus(builder, object, node.children[0] ?? node, "converted", node);
    return { value, shape: inner?.kind === "status" ? inner : undefined };
  }
  if (name === "ptr" && shape?.kind === "handle") return { value: object.value };
  const value: Value = {
    kind: "read",
    place: fieldPlace(builder, object, name),
    syntax: builder.isInHelper ? undefined : node,
  };
  return shape?.kind === "struct"
    ? { value, shape }
    : shape?.kind === "view"
      ? { value: object.value, shape }
      : operandFor(member, value);
}

function lowerSubscript(builder: Builder, node: SyntaxNode): Operand {
  const keyed = builder.resolve(node);
  if (keyed) return operandFor(keyed, NONZERO);
  const object = lowerExpression(builder, fieldOf(node, "value"));
  const [index, ...others] = fieldsOf(node, "subscript");
  if (index?.type === "slice") {
    const bounds = index.children.map((bound) => lowerExpression(builder, bound).value);
    const [from] = bounds;
    const isTail = bounds.length === 1 && from?.kind === "constant" && builder.syntax.word(index) !== ":";
    const items = isTail ? itemsOf(builder, object)?.slice(from.value) : undefined;
    if (items) return tupleOf(items, object.shape?.kind === "tuple" && object.shape.isOpen);
    return { value: valueOf(builder, object), shape: object.shape?.kind === "tuple" ? CONTAINER : object.shape };
  }
  const key = lowerExpression(builder, index);
  const { value } = key;
  for (const other of others) lowerExpression(builder, other);
  if (object.shape?.kind === "view") return object;
  return value.kind === "constant" ? itemOf(builder, object, value.value) : entryOf(builder, object, key);
}

/** What one entry of a list, set or dictionary puts into it. */
function lowerElements(builder: Builder, node: SyntaxNode): Operand[] {
  if (node.type === "pair") return node.children.map((side) => lowerExpression(builder, side));
  if (!node.type.endsWith("_splat")) return [lowerExpression(builder, node)];
  return [elementIn(lowerExpression(builder, node.children[0]), builder)];
}

function lowerDisplay(builder: Builder, node: SyntaxNode): Operand {
  const entries = node.children.map((child) => lowerElements(builder, child));
  const isInOrder = node.type === "list" && !node.children.some(({ type }) => type.endsWith("_splat"));
  const container = containerOf(builder, entries.flat(), node, isInOrder ? 0 : undefined);
  for (const [key, entry] of entries)
    if (key && entry && !entry.items) noteEntry(builder, container, key, entry.value, node);
  return container;
}

function lowerTuple(builder: Builder, node: SyntaxNode): Operand {
  const items = node.children.flatMap((child) => lowerElements(builder, child));
  return node.children.some(({ type }) => type.endsWith("_splat")) ? containerOf(builder, items, node) : tupleOf(items);
}

function lowerComprehension(builder: Builder, node: SyntaxNode): Operand {
  const [body, ...clauses] = node.children;
  const { variables } = builder.activation;
  const outer = new Map(variables);
  const own: string[] = [];
  const value = builder.newObject(node);
  let elements: Operand[] = [];
  const lowerFrom = (at: number): void => {
    const clause = clauses[at];
    if (!clause) return addElements(builder, value, (elements = body ? lowerElements(builder, body) : []), node);
    if (clause.type === "for_in_clause") {
      const source = lowerExpression(builder, fieldOf(clause, "right"));
      const target = fieldOf(clause, "left") ?? clause;
      for (const { kind, text } of builder.syntax.tokensOf(target)) if (kind === "name") own.push(text);
      for (const name of own)
        if (variables.get(name) === outer.get(name)) variables.set(name, builder.variable(name, "local"));
      return lowerRounds(builder, clause, source, () => lowerFrom(at + 1));
    }
    const [whenTrue, whenFalse] = [builder.label(), builder.label()];
    lowerCondition(builder, clause.children[0], { whenTrue, whenFalse });
    if (builder.place(whenTrue)) lowerFrom(at + 1);
    builder.place(whenFalse);
  };
  lowerFrom(0);
  for (const name of own) {
    const hidden = outer.get(name);
    if (hidden) variables.set(name, hidden);
    else variables.delete(name);
  }
  return { value, shape: CONTAINER, nameIt: (name) => elements.forEach((element) => element.nameIt?.(name)) };
}

function lowerBinary(builder: Builder, node: SyntaxNode): Operand {
  const [leftNode = node, rightNode = node] = [fieldOf(node, "left"), fieldOf(node, "right")];
  const operator = builder.syntax.token(leftNode.last + 1).text.replace("=", "");
  const [left, right] = [lowerExpression(builder, leftNode), lowerExpression(builder, rightNode)];
  if (operator === "*" && SCALAR_TYPE.test(externalName(left.shape))) return operandFor(external(ARRAY_TYPE), NONZERO);
  const isSequence = ({ shape }: Operand): boolean => shape?.kind === "container" || shape?.kind === "tuple";
  if (
    (operator === "+" || operator === "|") &&
    node.type === "augmented_assignment" &&
    isSequence(right) &&
    !left.items &&
    left.shape?.kind !== "tuple"
  ) {
    addElements(builder, left.value, [elementIn(right, builder)], node);
    return left;
  }
  if ([left, right].some(isSequence) && left.shape?.kind !== "text")
    return containerOf(
      builder,
      [left, right].map((side) => elementIn(side, builder)),
      node,
    );
  if ([left, right].some(({ shape }) => shape?.kind === "text")) {
    if (operator === "+") for (const side of [left, right]) useAsText(builder, side, "+", node);
    return TEXT_OPERAND;
  }
  // The pointer comes first, as that is where the executor looks for it.
  const isPointerLast =
    operator === "+" &&
    (right.shape?.kind === "handle" || rightNode.type === "call") &&
    left.shape?.kind !== "handle" &&
    leftNode.type !== "call";
  const sides = (isPointerLast ? [right, left] : [left, right]).map((side) => valueOf(builder, side));
  // Rounding an address up, as in `(address + 255) // 256 * 256`, stays inside its buffer.
  if (/^(?:\/\/|\*|<<|>>)$/.test(operator) && left.value.kind === "operation")
    return { value: operation("+", left.value, UNKNOWN) };
  return { value: /^[-+*%&|]$/.test(operator) ? operation(operator, ...sides) : UNKNOWN };
}

/** One operand for those that several paths give. Each path has jumped to its label. */
export function joinPaths(
  builder: Builder,
  paths: readonly (readonly [Label, Operand])[],
  syntax: SyntaxNode,
): Operand {
  const taken = paths.filter(([label]) => label.shapes);
  const [only, second] = taken;
  for (const [label] of paths) if (!label.shapes) builder.place(label);
  if (!only) return UNKNOWN_OPERAND;
  if (!second) return builder.place(only[0]) ? only[1] : UNKNOWN_OPERAND;
  const [place, done] = [placeOf(builder.temporary()), builder.label()];
  for (const [label, operand] of taken) {
    builder.place(label);
    builder.assign(place, valueOf(builder, operand), syntax);
    builder.jump(done);
  }
  builder.place(done);
  const shape = mergeAll(taken.map(([, operand]) => (operand.receiver ? undefined : operand.shape)));
  return { value: read(place), shape, nameIt: (name) => taken.forEach(([, operand]) => operand.nameIt?.(name)) };
}

function lowerPath(builder: Builder, start: Label, node: SyntaxNode | undefined): [Label, Operand] {
  const end = builder.label();
  builder.place(start);
  const operand = lowerExpression(builder, node);
  builder.jump(end);
  return [end, operand];
}

function lowerChoice(builder: Builder, node: SyntaxNode): Operand {
  const [chosen, condition, other] = node.children;
  const [whenTrue, whenFalse] = [builder.label(), builder.label()];
  lowerCondition(builder, condition, { whenTrue, whenFalse });
  return joinPaths(builder, [lowerPath(builder, whenTrue, chosen), lowerPath(builder, whenFalse, other)], node);
}

function lowerShortCircuit(builder: Builder, node: SyntaxNode): Operand {
  const leftNode = fieldOf(node, "left") ?? node;
  const left = lowerExpression(builder, leftNode);
  const [settled, onward] = [builder.label(), builder.label()];
  const targets = isConjunction(builder, node)
    ? { whenTrue: onward, whenFalse: settled }
    : { whenTrue: settled, whenFalse: onward };
  branchOn(builder, truthOf(builder, left, leftNode, true), targets, leftNode);
  return joinPaths(builder, [lowerPath(builder, onward, fieldOf(node, "right")), [settled, left]], node);
}

function lowerAssignment(builder: Builder, node: SyntaxNode): Operand {
  const target = fieldOf(node, "left") ?? fieldOf(node, "name");
  const source = fieldOf(node, "right") ?? fieldOf(node, "value");
  if (!source) return UNKNOWN_OPERAND;
  const operand = node.type === "augmented_assignment" ? lowerBinary(builder, node) : lowerExpression(builder, source);
  bind(builder, target, operand, node);
  return operand;
}

/**
 * Whoever takes the value may keep it, except from a context manager or a fixture, which is there to clean up. Only a
 * context manager has exceptions thrown into it as a matter of course.
 */
function lowerYield(builder: Builder, node: SyntaxNode): Operand {
  const given = [lowerExpression(builder, node.children[0])];
  const { specifiers } = builder.activation.definition;
  const isManager = specifiers.has("contextmanager") || specifiers.has("asynccontextmanager");
  if (isManager || specifiers.has("fixture")) borrow(builder, "yield", given, node);
  else lend(builder, "yield", given, node, false);
  if (isManager) builder.mayRaise(node);
  return UNKNOWN_OPERAND;
}
