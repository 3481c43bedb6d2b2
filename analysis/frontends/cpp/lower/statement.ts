import { Unreadable } from "../../../base/unreadable";
import { elementOf, placeOf, read, SKIP, UNKNOWN, type Node, type Value, type Variable } from "../../../ir/cfg";
import { isHarmlessLoggerName } from "../../../models/naming";
import { holdsOwnJump } from "../../../syntax/jumps";
import { MARKERS } from "../../../syntax/markers";
import { fieldOf, isStatement, type SyntaxNode } from "../../../syntax/parser";
import { isConstantToken } from "../../../syntax/placed-token";
import { LEAVE } from "../preprocess/grammar-gaps";
import type { Builder } from "./builder";
import { bind, lowerDeclaration } from "./declaration";
import { lowerLocalClass } from "./function";
import {
  addressOf,
  asSubject,
  branchOn,
  lowerCondition,
  lowerExpression,
  operation,
  readOf,
  readVariable,
  type Targets,
  type Typed,
} from "./expression";
import { returnedValue } from "./result";
import { lowerTry } from "./try";
import { isUnresolvedCode, lowerUnresolvedCode } from "./unresolved-code";

export function lowerStatement(builder: Builder, node: SyntaxNode | undefined): void {
  if (!node) return;
  if (node.type === "struct_specifier" || node.type === "class_specifier") return lowerLocalClass(builder, node);
  const { syntax, statements } = builder.cfg;
  const isSpelled = !node.parent || !syntax.token(node.parent.first).macro;
  const entry = isSpelled ? builder.emit(SKIP, node) : undefined;
  if ((node.hasError && node.type !== "compound_statement") || isRunOn(builder, node)) lowerBroken(builder, node);
  else lowerSound(builder, node);
  if (entry) statements.set(node, { entry, exit: builder.emit(SKIP, node) });
}

/** A half-typed word above a call reads as a declaration: `cudaFr`, then `cudaFree(other);`. */
function isRunOn(builder: Builder, node: SyntaxNode): boolean {
  const { syntax, owner } = builder.cfg;
  const declarator = node.type === "declaration" ? fieldOf(node, "declarator") : undefined;
  if (declarator?.first !== node.first + 1 || node.children[0]?.type !== "type_identifier") return false;
  const { startsLine, text: name } = syntax.token(declarator.first);
  // Otherwise it is a declaration that is broken after its type.
  const isStatementByItself = (): boolean =>
    syntax.token(declarator.first + 1).text === "(" ||
    builder.find(name) !== undefined ||
    builder.symbols.global(name, builder.viewpoint.path) !== undefined ||
    (owner !== undefined && builder.symbols.field(owner, name) !== undefined);
  return startsLine && isStatementByItself();
}

/** Whatever a statement that does not parse mentions may be released or kept by it. */
function lowerBroken(builder: Builder, node: SyntaxNode): void {
  const tokens = builder.cfg.syntax.tokensOf(node);
  if (holdsOwnJump(tokens)) throw new Unreadable("it has a syntax error");
  const values: Value[] = [];
  for (const name of new Set(tokens.map(({ text }) => text))) {
    const variable = builder.find(name);
    if (variable) values.push(addressOf(builder, readVariable(builder, variable)).value);
  }
  const self = builder.useSelf();
  builder.emit({ kind: "escape", values: self ? [...values, self] : values, surely: true, isSyntaxError: true }, node);
}

function lowerSound(builder: Builder, node: SyntaxNode): void {
  switch (node.type) {
    case "compound_statement":
      return inScope(builder, () => lowerAll(builder, node.children));
    case "expression_statement":
      if (isUnresolvedCode(builder, node)) return lowerUnresolvedCode(builder, node);
      lowerExpression(builder, node.children[0]);
      return builder.endFullExpression();
    case "co_yield_statement":
      builder.emit({ kind: "escape", values: [lowerExpression(builder, node.children[0]).value], surely: false }, node);
      return builder.endFullExpression();
    case "declaration":
      lowerDeclaration(builder, node);
      return builder.endFullExpression();
    case "init_statement":
    case "attributed_statement":
    case "else_clause":
      return lowerStatement(builder, node.children.at(-1));
    case "if_statement":
      return isLogLevelTest(builder, node)
        ? lowerStatement(builder, fieldOf(node, "consequence"))
        : lowerIf(builder, node);
    case "while_statement":
    case "for_statement":
    case "do_statement":
    case "for_range_loop":
      return inScope(builder, () => lowerLoop(builder, node));
    case "switch_statement":
      return inScope(builder, () => lowerSwitch(builder, node));
    case "try_statement":
      return lowerTry(builder, node);
    case "labeled_statement": {
      const label = builder.label(builder.word(node));
      if (label.index < 0) builder.add(label);
      return lowerStatement(builder, node.children[1]);
    }
    case "case_statement":
      throw new Unreadable("it has a case label inside a nested block");

    default:
      return lowerJump(builder, node);
  }
}

function lowerJump(builder: Builder, node: SyntaxNode): void {
  const [operand] = node.children;
  if (node.type === "return_statement" && builder.returnTarget) {
    if (operand) builder.assign(builder.returnTarget.result, lowerExpression(builder, operand).value, node);
    builder.temporaries.length = 0;
    builder.leaveTo(builder.returnTarget);
  } else if (node.type === "return_statement" || node.type === "co_return_statement") {
    const value = operand && returnedValue(builder, operand);
    builder.temporaries.length = 0;
    builder.emit({ kind: "return", value, isExplicit: true }, node);
    builder.leaveTo({ node: builder.returned, depth: 0 });
  } else if (node.type === "throw_statement") {
    builder.emit({ kind: "escape", values: [lowerExpression(builder, operand).value], surely: false }, node);
    builder.temporaries.length = 0;
    builder.emit({ kind: "throw", isRethrow: !operand }, node);
    builder.jump(builder.handler);
  } else if (node.type === "goto_statement" && operand && builder.leaveTarget && builder.word(operand) === LEAVE) {
    builder.leaveTo(builder.leaveTarget);
  } else if (node.type === "goto_statement" && operand) {
    builder.emit({ kind: "goto", label: builder.word(operand) }, node);
    builder.jump(builder.label(builder.word(operand)));
  } else if (node.type === "break_statement" || node.type === "continue_statement") {
    const target = node.type === "break_statement" ? builder.breakTarget : builder.continueTarget;
    if (target) builder.leaveTo(target);
    else builder.emit({ kind: "terminate" }, node);
  }
}

function lowerAll(builder: Builder, nodes: readonly SyntaxNode[]): void {
  for (const node of nodes) lowerStatement(builder, node);
}

function inScope<Result>(builder: Builder, lower: () => Result): Result {
  builder.enterScope();
  const result = lower();
  builder.leaveScope();
  return result;
}

/** GCC's `({ …; value; })`. */
export function lowerStatementExpression(builder: Builder, block: SyntaxNode): Typed {
  const last = block.children.at(-1);
  const hasValue = last?.type === "expression_statement" && !last.hasError;
  return inScope(builder, () => {
    lowerAll(builder, hasValue ? block.children.slice(0, -1) : block.children);
    const result = hasValue ? lowerExpression(builder, last.children[0]) : { value: UNKNOWN };
    return { ...result, value: builder.hold(result.value) };
  });
}

/** The condition of an `if` or `while`, which may declare a variable. */
function lowerClause(builder: Builder, clause: SyntaxNode | undefined, targets: Targets): void {
  if (clause?.type !== "condition_clause") return lowerCondition(builder, clause, targets);
  lowerStatement(builder, fieldOf(clause, "initializer"));
  const test = fieldOf(clause, "value");
  if (test?.type !== "declaration") return lowerCondition(builder, test, targets);
  const variable = lowerDeclaration(builder, test);
  builder.emit(branchOn(variable ? readVariable(builder, variable).value : UNKNOWN, targets), test);
}

function endsInJump(statement: SyntaxNode | undefined): boolean {
  if (statement?.type === "compound_statement") return endsInJump(statement.children.at(-1));
  return /^(?:return|throw|goto)_statement$/.test(statement?.type ?? "");
}

/** Where both sides of an `#if` declare a name, the code below is lowered with the second's variable. */
function passToNamesakes(builder: Builder, ofFirstSide: readonly Variable[]): void {
  for (const variable of ofFirstSide) {
    const namesake = builder.find(variable.name);
    if (namesake && namesake !== variable) builder.assign(placeOf(namesake), read(placeOf(variable)));
  }
}

function lowerIf(builder: Builder, node: SyntaxNode): void {
  const { syntax } = builder.cfg;
  const [consequence, alternative] = [fieldOf(node, "consequence"), fieldOf(node, "alternative")?.children[0]];
  const isPreprocessor = syntax.token(node.first + 2).text === MARKERS.conditional;
  const lowerSide = (side: SyntaxNode | undefined): void => {
    if (!isPreprocessor) inScope(builder, () => lowerStatement(builder, side));
    else if (side?.type === "compound_statement") lowerAll(builder, side.children);
    else lowerStatement(builder, side);
  };
  const lowerBoth = (): void => {
    const [whenTrue, whenFalse, end] = [builder.node(), builder.node(), builder.node()];
    const isCheck = !alternative && (syntax.token(node.first).macro !== undefined || endsInJump(consequence));
    lowerClause(builder, fieldOf(node, "condition"), { whenTrue, whenFalse, handler: isCheck ? whenTrue : undefined });
    builder.add(whenTrue);
    lowerSide(consequence);
    const declared = isPreprocessor && alternative ? builder.declaredHere() : [];
    const afterTrue = declared.length > 0 ? builder.node() : end;
    builder.jump(afterTrue);
    builder.add(whenFalse);
    lowerSide(alternative);
    if (afterTrue !== end) {
      builder.jump(end);
      builder.add(afterTrue);
      passToNamesakes(builder, declared);
    }
    builder.add(end);
  };
  if (isPreprocessor) lowerBoth();
  else inScope(builder, lowerBoth);
}

function withTargets(builder: Builder, onBreak: Node, onContinue: Node | undefined, lower: () => void): void {
  const { breakTarget, continueTarget, depth } = builder;
  builder.breakTarget = { node: onBreak, depth };
  if (onContinue) builder.continueTarget = { node: onContinue, depth };
  lower();
  builder.breakTarget = breakTarget;
  builder.continueTarget = continueTarget;
}

/** `while (auto item = next())`, whose variable is made and destroyed in each round. */
function lowerDeclaringLoop(builder: Builder, node: SyntaxNode): void {
  const [first, body, leave, done] = [builder.node(), builder.node(), builder.node(), builder.node()];
  const { depth } = builder;
  builder.add(first);
  withTargets(builder, done, first, () =>
    inScope(builder, () => {
      lowerClause(builder, fieldOf(node, "condition"), { whenTrue: body, whenFalse: leave });
      builder.add(leave);
      builder.leaveTo({ node: done, depth });
      builder.add(body);
      lowerStatement(builder, fieldOf(node, "body"));
    }),
  );
  builder.jump(first);
  builder.add(done);
  builder.emit({ kind: "loopEnd", first }, node);
}

/** The test is lowered twice, as the first round and the later ones know different things. */
function lowerLoop(builder: Builder, node: SyntaxNode): void {
  const initializer = fieldOf(node, "initializer");
  if (initializer && (isStatement(initializer) || initializer.type === "init_statement"))
    lowerStatement(builder, initializer);
  else lowerExpression(builder, initializer);
  const declarator = fieldOf(node, "declarator");
  const range = declarator && lowerExpression(builder, fieldOf(node, "right"));
  const condition = fieldOf(node, "condition");
  if (fieldOf(condition, "value")?.type === "declaration") return lowerDeclaringLoop(builder, node);
  const [body, again, done] = [builder.node(), builder.node(), builder.node()];
  const test = (targets: Targets): void => {
    if (range) builder.emit(branchOn(UNKNOWN, targets), declarator);
    else lowerClause(builder, condition, targets);
  };
  if (node.type !== "do_statement") test({ whenTrue: body, whenFalse: done, unlikely: done });
  builder.add(body);
  withTargets(builder, done, again, () =>
    inScope(builder, () => {
      if (range)
        bind(builder, node, declarator, readOf(elementOf(range.value), builder.types.inner(range.type), declarator));
      lowerStatement(builder, fieldOf(node, "body"));
    }),
  );
  builder.add(again);
  lowerExpression(builder, fieldOf(node, "update"));
  test({ whenTrue: body, whenFalse: done, repeats: true });
  builder.add(done);
  const runsOnce = node.type === "do_statement" && again.next === done;
  if (!runsOnce) builder.emit({ kind: "loopEnd", first: body }, node);
}

function lowerSwitch(builder: Builder, node: SyntaxNode): void {
  const clause = fieldOf(node, "condition");
  lowerStatement(builder, fieldOf(clause, "initializer"));
  const subject = builder.hold(asSubject(lowerExpression(builder, fieldOf(clause, "value")).value));
  const body = fieldOf(node, "body")?.children ?? [];
  // An `#include` ahead of the first case brings cases of its own.
  const isCase = (item: SyntaxNode): boolean =>
    item.type === "case_statement" || builder.word(item) === MARKERS.included;
  const cases = new Map(body.filter(isCase).map((item) => [item, builder.node()]));
  const done = builder.node();
  const fallback = [...cases].findLast(([item]) => !fieldOf(item, "value"))?.[1];
  const labelled = [...cases].filter(([item]) => fieldOf(item, "value"));
  labelled.forEach(([item, whenTrue], at) => {
    const condition = operation("==", subject, lowerExpression(builder, fieldOf(item, "value")).value);
    const whenFalse = builder.node();
    // With no default, the cases are taken to cover every value that occurs.
    const unlikely = !fallback && at > 0 && at === labelled.length - 1 ? whenFalse : undefined;
    builder.emit({ kind: "branch", condition, whenTrue, whenFalse, unlikely }, item.children[0]);
    builder.add(whenFalse);
  });
  builder.jump(fallback ?? done);
  withTargets(builder, done, undefined, () => {
    for (const item of body) {
      const label = cases.get(item);
      if (label) builder.add(label);
      if (item.type !== "case_statement" || item.hasError) lowerStatement(builder, item);
      else
        lowerAll(
          builder,
          item.children.filter((child) => child.field !== "value"),
        );
    }
  });
  builder.add(done);
}

/**
 * `if (level >= INFO) log(…)` inside a logging macro. Code is full of these, and each would split every path in two
 * although the function's own values have no say in it.
 */
function isLogLevelTest(builder: Builder, statement: SyntaxNode): boolean {
  const { syntax } = builder.cfg;
  const [condition, consequence] = [fieldOf(statement, "condition"), fieldOf(statement, "consequence")];
  if (!condition || fieldOf(statement, "alternative") || !syntax.token(statement.first).macro) return false;
  const only =
    consequence?.type === "compound_statement" && consequence.children.length === 1
      ? consequence.children[0]
      : consequence;
  const call = only?.type === "expression_statement" ? only.children[0] : undefined;
  if (call?.type !== "call_expression" || !isHarmlessLoggerName(builder.word(call))) return false;
  const comesFromFunction = (node: SyntaxNode): boolean => !syntax.tokensOf(node).every(isConstantToken);
  const readsFunctionValue = syntax.tokensOf(condition).some(({ text }) => {
    const variable = builder.find(text);
    return (
      variable !== undefined &&
      (!variable.declaration ||
        comesFromFunction(variable.declaration) ||
        !fieldOf(variable.declaration, "declarator")?.children.length)
    );
  });
  return !comesFromFunction(condition) && !readsFunctionValue;
}
