import { remembering } from "../../../base/remember";
import {
  elementOf,
  NONZERO,
  NULL,
  placeOf,
  placeWith,
  read,
  UNKNOWN,
  type Branch,
  type Node,
  type Place,
  type Value,
  type Variable,
} from "../../../ir/cfg";
import { isAddressType, isEnumerator, isTypeName } from "../../../models/lookup";
import { isFailureName, isOutputStreamName, isSuccessName } from "../../../models/naming";
import { looksLikeMacro } from "../../../models/words";
import { baseName, isWrapper, namedType, readType } from "../../../syntax/declarators";
import { MARKERS } from "../../../syntax/markers";
import { fieldOf, type SyntaxNode } from "../../../syntax/parser";
import { isHandle, isNumber, isOwning, type KnownType } from "../resolve/types";
import type { Builder } from "./builder";
import { emitCall, lowerCall } from "./call";
import { converted, noteGivenTo } from "./conversion";
import { lowerLambda } from "./function";
import { construct, lowerDelete, lowerNew } from "./object";
import { isExtraction, noteReadInto } from "./out-arguments";
import { contentOf } from "./result";
import { lowerStatementExpression } from "./statement";
import { asTested } from "./status";
import { isOwnTuple, isTuple, itemOf } from "./tuple";
import { noteUnionRead } from "./union";

export interface Typed {
  readonly value: Value;
  readonly type?: KnownType | undefined;
  /** C++ makes one such conversion at most, which also ends the search for a constructor. */
  readonly isBeingConverted?: boolean;
  /** It is a braced list, whose type is that of the place where it goes. */
  readonly braced?: { readonly items: readonly Typed[]; readonly list: SyntaxNode };
}

/** A list with more items than this is a table. */
const MAX_ROWS = 8;

const NOTHING: Typed = { value: UNKNOWN };
const LITERALS: Readonly<Record<string, Value>> = {
  null: NULL,
  false: NULL,
  true: { kind: "constant", value: 1 },
  string_literal: NONZERO,
  sizeof_expression: NONZERO,
};

/** The types of `auto` variables, as their initializers gave them. */
export const inferredTypes = new WeakMap<Variable, KnownType>();

export function readOf(place: Place, type: KnownType | undefined, syntax?: SyntaxNode): Typed {
  const traits = {
    owning: isOwning(type),
    isPointer: type?.category === "pointer" && !type.type.isArray,
    isNumber: isNumber(type),
    isObject: type?.outline !== undefined || type?.category === "string",
    isWrapper: isWrapper(type?.type),
  };
  return { value: { kind: "read", place: placeWith(place, traits), syntax }, type };
}

export function readVariable(builder: Builder, variable: Variable, syntax?: SyntaxNode): Typed {
  const own = placeOf(variable);
  const place: Place = variable.isReference ? { kind: "pointee", pointer: read(own), indexed: false } : own;
  return readOf(place, inferredTypes.get(variable) ?? builder.types.know(variable.type), syntax);
}

export function operation(operator: string, ...operands: Value[]): Value {
  return { kind: "operation", operator, operands };
}

/**
 * The executor takes two names for two values. But a name that the code tests against others, as in `kMode == kFast`, is a
 * template argument or a setting, and may equal any of them. A status may get there as a check's argument.
 */
export function asSubject(value: Value): Value {
  return value.kind === "named" && !isFailureName(value.name) ? read({ kind: "global", name: value.name }) : value;
}

export function withoutParentheses(node: SyntaxNode): SyntaxNode {
  const inner = node.type === "parenthesized_expression" ? node.children[0] : undefined;
  return inner && inner.type !== "compound_statement" ? withoutParentheses(inner) : node;
}

function operatorOf(builder: Builder, node: SyntaxNode): string {
  const [first] = node.children;
  return builder.cfg.syntax.token(!first || first.first > node.first ? node.first : first.last + 1).text;
}

/** Emits the side effects of an expression, and returns what is left of it. */
export function lowerExpression(builder: Builder, node: SyntaxNode | undefined): Typed {
  if (!node) return NOTHING;
  const part = (field: string): Typed => lowerExpression(builder, fieldOf(node, field));
  switch (node.type) {
    case "identifier":
    case "type_identifier":
      return lowerName(builder, builder.word(node), node);
    case "qualified_identifier":
      return { value: nonLocal(builder.cfg.syntax.token(node.last).text, true) };
    case "this": {
      const { owner } = builder.cfg;
      const type = owner && builder.types.pointerTo(builder.types.ofClass(owner, namedType(owner.name)));
      return { value: builder.useSelf() ?? read({ kind: "global", name: "this" }), type };
    }
    case "number_literal": {
      const text = builder.cfg.syntax.tokensOf(node).reduce((digits, token) => digits + token.text, "");
      const value = Number(text.replace(/'|(?<=[\d.])[uUlL]+$|(?<=\.\d*)f$/g, ""));
      return { value: Number.isNaN(value) ? UNKNOWN : { kind: "constant", value } };
    }
    case "parenthesized_expression":
      return lowerExpression(builder, node.children[0]);
    case "compound_statement":
      return lowerStatementExpression(builder, node);
    case "comma_expression":
      part("left");
      return part("right");
    case "cast_expression":
      return { value: part("value").value, type: typeOf(builder, fieldOf(node, "type")) };
    case "field_expression":
      return lowerField(builder, node);
    case "subscript_expression": {
      const array = part("argument");
      const { value: index, type } = lowerExpression(builder, fieldOf(node, "indices")?.children[0]);
      const isInMap = isHandle(type) || /map$/.test(array.type?.type.name.at(-1) ?? "");
      const isKey = index.kind === "read" && !index.place.isNumber && isInMap;
      if (isKey) builder.emit({ kind: "escape", values: [index], surely: false }, node);
      const slot = index.kind === "constant" ? index.value : undefined;
      return readOf(
        { kind: "pointee", pointer: array.value, indexed: true, slot },
        builder.types.inner(array.type),
        node,
      );
    }
    case "pointer_expression":
      return builder.word(node) === "&"
        ? addressOf(builder, part("argument"))
        : dereference(builder, part("argument"), node);
    case "unary_expression":
      return { value: operation(builder.word(node).replace("not", "!"), part("argument").value) };
    case "binary_expression":
      return lowerBinary(builder, node);
    case "conditional_expression":
      return lowerChoice(builder, node);
    case "assignment_expression":
      return lowerAssignment(builder, node);
    case "update_expression": {
      const target = part("argument");
      const isPostfix = node.children[0]?.first === node.first;
      const before = isPostfix ? builder.hold(target.value) : target.value;
      if (target.value.kind === "read") {
        builder.assign(target.value.place, operation(operatorOf(builder, node), target.value), node);
      }
      return { ...target, value: before };
    }
    case "call_expression":
      return lowerCall(builder, node);
    case "new_expression":
      return lowerNew(builder, node);
    case "delete_expression":
      return lowerDelete(builder, node);
    case "lambda_expression":
      return { value: { kind: "closure", cfg: lowerLambda(builder, node) } };
    case "initializer_list":
      return isRowOfTable(builder, node) ? NOTHING : construct(builder, undefined, node, node);
    case "initializer_pair":
      return part("value");
    case "compound_literal_expression":
      return construct(builder, typeOf(builder, fieldOf(node, "type")), fieldOf(node, "value"), node);
    case "co_await_expression":
    case "fold_expression":
      for (const operand of node.children) lowerExpression(builder, operand);
      return NOTHING;
    case "parameter_pack_expansion":
      return part("pattern");
    default:
      return { value: LITERALS[node.type] ?? UNKNOWN };
  }
}

/** Literals within an outer list hold no handle. Generated tables have thousands of such rows. */
function isRowOfTable({ cfg }: Builder, list: SyntaxNode): boolean {
  const isInTable = list.parent?.type === "initializer_list" && list.parent.children.length > MAX_ROWS;
  return isInTable && cfg.syntax.tokensOf(list).every(({ kind }) => kind !== "name");
}

export function typeOf(builder: Builder, node: SyntaxNode | undefined): KnownType | undefined {
  return node && builder.types.know(readType(builder.cfg.syntax.tokensOf(node)));
}

export function addressOf(builder: Builder, { value, type }: Typed): Typed {
  const address: Value = value.kind === "read" ? { ...value, kind: "address" } : value;
  return { value: address, type: builder.types.pointerTo(type) };
}

function dereference(builder: Builder, pointer: Typed, node: SyntaxNode): Typed {
  const place: Place = { kind: "pointee", pointer: pointer.value, indexed: false };
  return contentOf(builder, pointer) ?? readOf(place, builder.types.inner(pointer.type), node);
}

/** Undefined if the name does not look like a constant's. */
const constantNamed = remembering((name): Value | undefined => {
  if (name === "NULL" || isSuccessName(name)) return NULL;
  const isConstant = looksLikeMacro(name) || /^k[A-Z]/.test(name) || isFailureName(name);
  return !name.startsWith(MARKERS.setting) && (isConstant || isEnumerator(name)) ? { kind: "named", name } : undefined;
});

function nonLocal(name: string, isQualified: boolean): Value {
  return (
    constantNamed(name) ??
    (isQualified && /^[A-Z]/.test(name) ? { kind: "named", name } : read({ kind: "global", name }))
  );
}

export function lowerName(builder: Builder, name: string, node: SyntaxNode): Typed {
  const variable = builder.find(name);
  if (variable) return readVariable(builder, variable, node);
  const { owner } = builder.cfg;
  const field = owner && builder.symbols.field(owner, name);
  const self = field && !field.declared.isStatic ? builder.useSelf() : undefined;
  if (self) {
    const member = builder.types.member(owner, name);
    const place = { kind: "field", object: self, name, owner: member.owner } as const;
    noteUnionRead(builder, place, node);
    const isReference = field?.declared.type.isReference;
    return readOf(isReference ? { kind: "pointee", pointer: read(place), indexed: false } : place, member.type, node);
  }
  const global = field?.declared ?? builder.symbols.global(name, builder.viewpoint.path);
  if (global && !(global.type.isConst && global.type.indirections === 0)) {
    return readOf({ kind: "global", name }, builder.types.know(global.type), node);
  }
  const value = nonLocal(name, false);
  return { value: value.kind === "read" ? { ...value, syntax: node } : value };
}

/** The object of `x.f` or `x->f`. */
export function lowerObject(builder: Builder, access: SyntaxNode): Typed {
  const object = lowerExpression(builder, fieldOf(access, "argument"));
  return operatorOf(builder, access) === "->"
    ? { value: object.value, type: builder.types.inner(object.type) }
    : object;
}

function lowerField(builder: Builder, node: SyntaxNode): Typed {
  const object = lowerObject(builder, node);
  const name = builder.cfg.syntax.token(node.last).text;
  // A pair holds its parts as elements, and an entry of a map stands for its value, as `map[key]` does.
  if (name === "first" || name === "second") {
    const isArrow = operatorOf(builder, node) === "->";
    if (!isArrow && isTuple(object.type?.type) && isOwnTuple(object.value))
      return { value: itemOf(object.value, Number(name === "second")) };
    return isArrow
      ? readOf({ kind: "pointee", pointer: object.value, indexed: true }, undefined, node)
      : { value: operation("either", object.value, read(elementOf(object.value))) };
  }
  const { owner, type } = builder.types.field(object.type, name);
  const place = { kind: "field", object: object.value, name, owner } as const;
  noteUnionRead(builder, place, node);
  return readOf(place, type, node);
}

function hasSideEffects(node: SyntaxNode): boolean {
  return /^(?:call|assignment|update|new|delete)_expression$/.test(node.type) || node.children.some(hasSideEffects);
}

function logicalOperator(builder: Builder, node: SyntaxNode): "&&" | "||" | undefined {
  const operator = node.type === "binary_expression" ? operatorOf(builder, node) : "";
  return operator === "&&" || operator === "and" ? "&&" : operator === "||" || operator === "or" ? "||" : undefined;
}

function lowerBinary(builder: Builder, node: SyntaxNode): Typed {
  const [leftNode, rightNode] = [fieldOf(node, "left"), fieldOf(node, "right")];
  const logical = logicalOperator(builder, node);
  if (logical && rightNode && hasSideEffects(rightNode)) {
    return choose(
      builder,
      node,
      () => ({ value: { kind: "constant", value: 1 } }),
      () => ({ value: NULL }),
    );
  }
  const operator = logical ?? operatorOf(builder, node);
  const [left, right] = [lowerExpression(builder, leftNode), lowerExpression(builder, rightNode)];
  // The parser cannot tell the cast in `(Handle)&x` or `(Handle)*p` from arithmetic.
  if ((operator === "&" || operator === "*") && leftNode && isCastOf(builder, leftNode, right)) {
    return operator === "&" ? addressOf(builder, right) : dereference(builder, right, node);
  }
  if (operator === ">>" && isExtraction(builder, node, left)) {
    noteReadInto(builder, right, node);
    return { value: UNKNOWN, type: left.type };
  }
  if (operator === "<<" || operator === "+") noteText(builder, [left.value, right.value], node);
  if (operator === "<<") noteOverloaded(builder, left, right, node);
  if (operator === ">>" || operator === "<<" || operator === "/" || operator === "^") noteEncoded(builder, left, node);
  if (operator === "<" || operator === ">=")
    return { value: operation(operator, left.value, asBound(builder, right, rightNode, left)), type: left.type };
  if (operator === ">" || operator === "<=")
    return { value: operation(operator, asBound(builder, left, leftNode, right), right.value), type: left.type };
  const isTestOfName = (operator === "==" || operator === "!=") && right.value.kind === "named";
  const subject = isTestOfName ? asSubject(left.value) : left.value;
  return { value: operation(operator, subject, right.value), type: operator === "<<" ? undefined : left.type };
}

/** The executor takes numbers to be whole, and so "below one" for zero. That would leave no room for a rate or a share. */
function asBound({ cfg }: Builder, { value }: Typed, node: SyntaxNode | undefined, other: Typed): Value {
  if (value.kind !== "constant" || value.value !== 1 || !node) return value;
  const isReal =
    /^(?:float|double)$/.test(baseName(other.type?.type)) || cfg.syntax.token(node.last).text.includes(".");
  return isReal ? { kind: "constant", value: 1 - Number.EPSILON } : value;
}

/** No arithmetic takes a pointer on the right of `&` or `*`. */
function isCastOf(builder: Builder, left: SyntaxNode, { type }: Typed): boolean {
  return (
    (left.type === "parenthesized_expression" && type?.category === "pointer") || isTypeInParentheses(builder, left)
  );
}

export function isTypeInParentheses(builder: Builder, node: SyntaxNode): boolean {
  const inner = node.type === "parenthesized_expression" ? node.children[0] : undefined;
  if (inner?.type !== "identifier" || builder.find(builder.word(inner))) return false;
  const name = builder.word(inner);
  return isTypeName(name) || builder.types.know(namedType(name))?.type.name[0] !== name;
}

/** Streaming or concatenating a C string reads it, as a call would. */
export function noteText(builder: Builder, values: readonly Value[], node: SyntaxNode): void {
  const strings = values.filter((value) => {
    if (value.kind !== "read") return false;
    if (value.place.kind !== "variable") return value.place.kind === "field";
    const { type, role } = value.place.variable;
    return role === "temporary" || /^(?:char|auto)$/.test(type?.name[0] ?? "");
  });
  if (strings.length > 0) emitCall(builder, { name: "", callee: { kind: "borrower" }, arguments: strings }, node);
}

/** The executor cannot follow an address through a shift or a division, but the code may undo it. */
function noteEncoded(builder: Builder, { value, type }: Typed, node: SyntaxNode): void {
  if (type?.category !== "plain") return;
  let base: Value | undefined = value;
  while (base?.kind === "operation" && base.operator === "+") base = base.operands[0];
  if (base?.kind === "read" && (base.place.isPointer || isAddressType(baseName(type.type))))
    builder.emit({ kind: "escape", values: [base], surely: false }, node);
}

/** As in `queue << buffer`. A stream only prints the handle. */
function noteOverloaded(builder: Builder, { type }: Typed, operand: Typed, node: SyntaxNode): void {
  const isObject = type?.category === "class" || type?.category === "foreign";
  if (isObject && isHandle(operand.type) && !isOutputStreamName(baseName(type.type)))
    builder.emit({ kind: "escape", values: [operand.value], surely: false }, node);
}

function choose(builder: Builder, condition: SyntaxNode | undefined, ...sides: [() => Typed, () => Typed]): Typed {
  const result = placeOf(builder.temporary());
  const [whenTrue, whenFalse, end] = [builder.node(), builder.node(), builder.node()];
  lowerCondition(builder, condition, { whenTrue, whenFalse });
  const types = sides.map((side, index) => {
    builder.add(index === 0 ? whenTrue : whenFalse);
    const earlier = builder.temporaries.splice(0);
    const { value, type } = side();
    builder.assign(result, value);
    builder.endFullExpression();
    builder.temporaries.push(...earlier);
    builder.jump(end);
    return type;
  });
  builder.add(end);
  return { value: read(result), type: types[0] ?? types[1] };
}

function lowerChoice(builder: Builder, node: SyntaxNode): Typed {
  const condition = fieldOf(node, "condition");
  const side = (field: string) => (): Typed => lowerExpression(builder, fieldOf(node, field) ?? condition);
  const chosen = choose(builder, condition, side("consequence"), side("alternative"));
  return chosen.value.kind === "read" ? { ...chosen, value: { ...chosen.value, syntax: node } } : chosen;
}

function lowerAssignment(builder: Builder, node: SyntaxNode): Typed {
  const given = lowerExpression(builder, fieldOf(node, "right"));
  const target = lowerExpression(builder, fieldOf(node, "left"));
  const operator = operatorOf(builder, node).slice(0, -1);
  // What is assigned to an object has found its owner as it is.
  const right = given.braced || !isOwning(target.type) ? converted(builder, given, target.type, node) : given;
  if (operator) noteOverloaded(builder, target, right, node);
  else noteGivenTo(builder, target.type, right, node);
  if (target.type?.category === "string") noteText(builder, [right.value], node);
  // What a call gives, such as a reference or a `std::tie`, may stand for any place.
  const isResult =
    target.value.kind === "read" &&
    target.value.place.kind === "variable" &&
    target.value.place.variable.role === "temporary";
  if (target.value.kind !== "read" || isResult)
    builder.emit({ kind: "escape", values: [right.value], surely: false }, node);
  else
    builder.assign(target.value.place, operator ? operation(operator, target.value, right.value) : right.value, node);
  return target;
}

export type Targets = Omit<Branch, "kind" | "condition">;

export function branchOn(condition: Value, { whenTrue, whenFalse, unlikely, handler, repeats }: Targets): Branch {
  return { kind: "branch", condition, whenTrue, whenFalse, unlikely, handler, repeats };
}

export function lowerCondition(builder: Builder, written: SyntaxNode | undefined, targets: Targets): void {
  if (!written) return builder.jump(targets.whenTrue);
  const node = withoutParentheses(written);
  const logical = logicalOperator(builder, node);
  if (logical) {
    const middle: Node = builder.node();
    const first = logical === "&&" ? { ...targets, whenTrue: middle } : { ...targets, whenFalse: middle };
    lowerCondition(builder, fieldOf(node, "left"), first);
    builder.add(middle);
    lowerCondition(builder, fieldOf(node, "right"), targets);
  } else if (node.type === "unary_expression" && builder.word(node) === "!") {
    lowerCondition(builder, node.children[0], { ...targets, whenTrue: targets.whenFalse, whenFalse: targets.whenTrue });
  } else {
    const tested = lowerExpression(builder, node);
    const value = isWrapper(tested.type?.type)
      ? operation("!", operation("isNone", tested.value))
      : asTested(tested, targets);
    builder.temporaries.length = 0;
    if (value.kind === "constant") builder.jump(value.value ? targets.whenTrue : targets.whenFalse);
    else builder.emit(branchOn(value, targets), node);
  }
}
