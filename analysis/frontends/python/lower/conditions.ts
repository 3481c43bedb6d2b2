/** Tests and comparisons. What the shapes decide is decided here, so a check helper leaves only the branch that it takes. */
import { NONZERO, read, UNKNOWN, type Value } from "../../../ir/cfg";
import { fieldOf, type SyntaxNode } from "../../../syntax/parser";
import { ancestorsOf } from "../../../syntax/tree";
import type { NullTest, TupleMisuse } from "../notes";
import { isResult } from "../shapes";
import { argumentsOf, spelling, withoutParentheses } from "../tree";
import type { Builder, Label, Operand } from "./builder";
import { lowerExpression } from "./expression";
import { isFilled, itemOf, itemsOf, valueOf } from "./tuples";
import { homeOf } from "./variables";

export interface Targets {
  readonly whenTrue: Label;
  readonly whenFalse: Label;
  readonly unlikely?: Label;
  readonly repeats?: boolean;
  /** Which outcome of the test looks like the handling of a failure. */
  readonly failsIf?: boolean;
}

const COMPARISONS: Readonly<Record<string, (left: number, right: number) => boolean>> = {
  "==": (left, right) => left === right,
  "<": (left, right) => left < right,
  ">": (left, right) => left > right,
  "<=": (left, right) => left <= right,
  ">=": (left, right) => left >= right,
};

export function constant(value: number | boolean): Value {
  return { kind: "constant", value: Number(value) };
}

export function operation(operator: string, ...operands: Value[]): Value {
  return { kind: "operation", operator, operands };
}

export function negate(value: Value): Value {
  return value.kind === "constant" ? constant(!value.value) : operation("!", value);
}

/** Whether the text of the function, or of its statement, takes the named tuple apart or asks what it is. */
function knowsItIsATuple(builder: Builder, name: SyntaxNode, within: SyntaxNode): boolean {
  if (name.type !== "identifier") return false;
  const { syntax } = builder;
  const words = syntax.tokensOf(within).map(({ text }) => text);
  return words.some(
    (word, at) =>
      word === syntax.word(name) &&
      (words[at + 1] === "[" ||
        (words[at - 1] === "(" && /^(?:isinstance|type|len|hasattr)$/.test(words[at - 2] ?? ""))),
  );
}

/** The status that was meant, where a result tuple stands in its place; else the operand itself. */
export function intendedStatus(
  builder: Builder,
  operand: Operand,
  node: SyntaxNode,
  how: TupleMisuse["how"],
  test: SyntaxNode,
): Operand {
  const { shape, syntax: tuple } = operand;
  if (!isResult(shape)) return operand;
  const { site, definition } = builder.activation;
  const statement = ancestorsOf(node).find(({ type }) => /_statement$/.test(type)) ?? node;
  const region = site ? definition.block : (fieldOf(statement, "condition") ?? statement);
  // `if result and result[0]` guards against a missing tuple, needlessly but rightly.
  const isDeliberate =
    (site !== undefined || how === "tested") && (shape.mayBeNone || knowsItIsATuple(builder, node, region));
  if (isDeliberate) return operand;
  let helper = builder.activation;
  while (helper.caller?.site) helper = helper.caller;
  // A number that is wanted of `cudaGetDeviceCount()` is not its status.
  const givesValue = shape.isOpen ? /Get|Total|Elapsed|Version/.test(shape.origin?.name ?? "") : shape.items.length > 1;
  if (how === "counted" && !givesValue)
    return intendedStatus(builder, operand, node, test.type === "call" ? "converted" : "compared", test);
  if (shape.origin && tuple) {
    const misuse = site ? ({ how: "passed", test: site, to: helper.definition.name } as const) : { how, test };
    builder.cfg.notes.misuses.push({ ...misuse, tuple, origin: shape.origin });
  }
  return itemOf(builder, operand, how === "counted" && !site ? 1 : 0);
}

function noteNullTest(
  builder: Builder,
  node: SyntaxNode,
  { shape, value }: Operand,
  how: NullTest["how"],
  isKept = false,
): void {
  if (builder.isInHelper) return;
  const isInteger = node.type === "call" && spelling(builder.syntax, fieldOf(node, "function") ?? node) === "int";
  const operand = isInteger ? (argumentsOf(node)[0] ?? node) : node;
  builder.cfg.notes.nullTests.push({ how: isInteger ? "integer" : how, operand, shape, value, isKept });
}

/** A value that is zero exactly if the operand is false. */
export function truthOf(builder: Builder, operand: Operand, written: SyntaxNode, isKept = false): Value {
  const node = withoutParentheses(written);
  noteNullTest(builder, node, operand, "truth", isKept);
  const meant = isKept ? operand : intendedStatus(builder, operand, node, "tested", node);
  const { shape, value } = meant;
  if (shape?.kind === "tuple" && !shape.mayBeNone) return constant(shape.items.length > 0);
  return shape?.kind === "container" ? isFilled(meant) : meant.receiver ? NONZERO : value;
}

function isNone(builder: Builder, operand: Operand): Value {
  const { shape } = operand;
  if (shape?.kind === "none") return constant(true);
  const isThere = shape && /^(?:status|tuple|text|number|container)$/.test(shape.kind) && !shape.mayBeNone;
  return isThere ? constant(false) : operation("isNone", valueOf(builder, operand));
}

function isStatus({ shape }: Operand): boolean {
  return shape?.kind === "status";
}

function compare(
  builder: Builder,
  test: SyntaxNode,
  operator: string,
  sides: readonly (readonly [SyntaxNode, Operand])[],
): Value {
  if (/^(?:!=|is not|not in)$/.test(operator))
    return negate(compare(builder, test, operator === "not in" ? "in" : operator === "!=" ? "==" : "is", sides));
  const [left, right] = sides.map(([written, operand], at) => {
    const node = withoutParentheses(written);
    const other = sides[1 - at]?.[1] as Operand;
    const isNumber = other.value.kind === "constant" && !/^(?:none|handle)$/.test(other.shape?.kind ?? "");
    if (other.shape?.kind === "none" && operator !== "in") noteNullTest(builder, node, operand, "none");
    else if (other.shape?.kind === "handle") noteNullTest(builder, node, operand, "integer");
    else if (isNumber && other.value.kind === "constant" && other.value.value === 0)
      noteNullTest(builder, node, operand, "zero");
    const wantsStatus = operator === "in" ? at === 0 && other.items?.some(isStatus) : isStatus(other) || isNumber;
    return wantsStatus
      ? intendedStatus(builder, operand, node, isStatus(other) || other.items ? "compared" : "counted", test)
      : operand;
  }) as [Operand, Operand];
  const choices = operator === "in" && right.items ? itemsOf(builder, right) : undefined;
  if (choices) {
    const tests = choices.map((choice) => operation("==", valueOf(builder, left), valueOf(builder, choice)));
    return tests.length > 0 ? tests.reduce((one, other) => operation("||", one, other)) : constant(false);
  }
  const asked = right.shape?.kind === "none" ? left : left.shape?.kind === "none" ? right : undefined;
  if (asked && /^(?:is|==)$/.test(operator)) return isNone(builder, asked);
  const [first, second] = [valueOf(builder, left), valueOf(builder, right)];
  const plain = operator === "is" ? "==" : operator;
  const fold = COMPARISONS[plain];
  if (fold && first.kind === "constant" && second.kind === "constant") return constant(fold(first.value, second.value));
  return fold ? operation(plain, first, second) : operation("in()", first, second);
}

export function lowerComparison(builder: Builder, node: SyntaxNode): Value {
  const { syntax } = builder;
  // `"name" in locals()` asks whether the assignment was reached.
  const [, asked, negation] = /^["'](\w+)["'](not\s*)?inlocals\(\)$/.exec(spelling(syntax, node)) ?? [];
  if (asked) return (negation ? negate : (value: Value): Value => value)(read(homeOf(builder, asked).place));
  const sides = node.children.map((child) => {
    // `status in [A, B]` lists choices as a tuple does.
    const isChoice = /^(?:list|set)$/.test(child.type) && child.children.every(({ type }) => type === "attribute");
    return [child, lowerExpression(builder, isChoice ? { ...child, type: "tuple" } : child)] as const;
  });
  const tests = node.children.slice(1).map((right, at) => {
    const between = syntax.tokens.slice((node.children[at] as SyntaxNode).last + 1, right.first);
    const operator = between.map(({ text }) => text.replace(/[\s\\]+/g, " ")).join(" ");
    return compare(builder, node, operator, sides.slice(at, at + 2));
  });
  return tests.length > 0 ? tests.reduce((one, other) => operation("&&", one, other)) : UNKNOWN;
}

export function isConjunction(builder: Builder, node: SyntaxNode): boolean {
  return builder.syntax.token((fieldOf(node, "left")?.last ?? 0) + 1).text === "and";
}

export function branchOn(builder: Builder, condition: Value, targets: Targets, syntax: SyntaxNode): void {
  const { whenTrue, whenFalse, unlikely, repeats } = targets;
  if (condition.kind === "constant" && !repeats) return builder.jump(condition.value ? whenTrue : whenFalse);
  const sideOf = (label: Label, truth: boolean): Label["node"] =>
    condition.kind === "constant" && Boolean(condition.value) !== truth ? label.node : builder.reach(label);
  const sides = { whenTrue: sideOf(whenTrue, true), whenFalse: sideOf(whenFalse, false) };
  const isSide = unlikely === whenTrue || unlikely === whenFalse;
  builder.emit({ kind: "branch", condition, ...sides, repeats, unlikely: isSide ? unlikely.node : undefined }, syntax);
}

/** Whether the executor can tell from the value what it says of these statuses. */
function isReadable(value: Value, statuses: readonly Value[]): boolean {
  if (value.kind === "operation")
    return !value.operator.endsWith("()") && value.operands.every((part) => isReadable(part, statuses));
  return value.kind === "constant" || value.kind === "named" || statuses.includes(value);
}

/** A test of a status that cannot be read, such as `status not in GOOD`, is taken to ask whether it is a failure. */
function lowerTest(builder: Builder, node: SyntaxNode, targets: Targets): void {
  const before = builder.statuses.length;
  const condition = truthOf(builder, lowerExpression(builder, node), node);
  const statuses = builder.statuses.slice(before);
  const asksForType = /^(?:isinstance|hasattr)$/.test(builder.syntax.word(node));
  const [status] = statuses;
  if (!status || targets.failsIf === undefined || asksForType || isReadable(condition, statuses))
    return branchOn(builder, condition, targets, node);
  branchOn(builder, targets.failsIf ? status : negate(status), targets, node);
}

export function lowerCondition(builder: Builder, written: SyntaxNode | undefined, targets: Targets): void {
  if (!written || !builder.isReachable) return;
  const node = withoutParentheses(written);
  if (node.type === "not_operator")
    return lowerCondition(builder, node.children[0], {
      ...targets,
      whenTrue: targets.whenFalse,
      whenFalse: targets.whenTrue,
      failsIf: targets.failsIf === undefined ? undefined : !targets.failsIf,
    });
  if (node.type !== "boolean_operator") return lowerTest(builder, node, targets);
  const second = builder.label();
  lowerCondition(builder, fieldOf(node, "left"), {
    ...targets,
    [isConjunction(builder, node) ? "whenTrue" : "whenFalse"]: second,
  });
  builder.place(second);
  lowerCondition(builder, fieldOf(node, "right"), targets);
}
