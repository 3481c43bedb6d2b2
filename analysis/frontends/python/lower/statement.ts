import { NONZERO } from "../../../ir/cfg";
import { FUNCTION_NAME } from "../../../models/python/bindings";
import { namesIn } from "../../../syntax/outline-types";
import { fieldOf, type SyntaxNode } from "../../../syntax/parser";
import { descendantsOf } from "../../../syntax/tree";
import { assignedBy, fieldsOf } from "../tree";
import { NONE_OPERAND, UNKNOWN_OPERAND, type Builder, type Label, type Operand } from "./builder";
import { keep } from "./call";
import { branchOn, lowerCondition, operation } from "./conditions";
import { builtInException, lowerRaise, lowerTry, lowerWith } from "./exceptions";
import { lowerExpression } from "./expression";
import { lowerClosure } from "./function";
import { lowerFor, lowerWhile } from "./loops";
import { valueOf } from "./tuples";
import { bind, bindName, homeOf, operandFor } from "./variables";

export function lowerBlock(builder: Builder, block: SyntaxNode | undefined): void {
  for (const statement of block?.children ?? []) {
    if (!builder.isReachable) return;
    const entry = builder.isInHelper ? undefined : builder.emit({ kind: "skip" }, statement);
    lowerStatement(builder, statement);
    if (entry) builder.cfg.statements.set(statement, { entry, exit: builder.emit({ kind: "skip" }, statement) });
  }
}

function lowerStatement(builder: Builder, node: SyntaxNode): void {
  switch (node.type) {
    case "expression_statement":
      for (const child of node.children) lowerExpression(builder, child);
      return;
    case "return_statement":
      return builder.activation.leave(
        node.children[0] ? lowerExpression(builder, node.children[0]) : NONE_OPERAND,
        node,
      );
    case "raise_statement":
      return lowerRaise(builder, node);
    case "assert_statement":
      return lowerAssert(builder, node);
    case "if_statement":
      return lowerIf(builder, node);
    case "while_statement":
      return lowerWhile(builder, node);
    case "for_statement":
      return lowerFor(builder, node);
    case "break_statement":
    case "continue_statement":
      return lowerJump(builder, node);
    case "try_statement":
      return lowerTry(builder, node);
    case "with_statement":
      return lowerWith(builder, node);
    case "match_statement":
      return lowerMatch(builder, node);
    case "function_definition":
    case "class_definition":
    case "decorated_definition":
      return lowerDefinition(builder, fieldOf(node, "definition") ?? node);
  }
}

function lowerAssert(builder: Builder, node: SyntaxNode): void {
  const [whenTrue, whenFalse] = [builder.label(), builder.label()];
  lowerCondition(builder, node.children[0], { whenTrue, whenFalse, failsIf: false });
  if (builder.place(whenFalse)) {
    lowerExpression(builder, node.children[1]);
    builder.raise(builtInException("AssertionError"), node);
  }
  builder.place(whenTrue);
}

/** A block that raises, or does nothing with CUDA or with a result, looks like the handling of a failure. */
function handlesFailure(builder: Builder, block: SyntaxNode | undefined): boolean {
  if (!block || block.children.at(-1)?.type === "raise_statement") return true;
  const isWork = (name: string): boolean => {
    if (FUNCTION_NAME.test(name)) return !/Error/.test(name);
    const { aliases, variables } = builder.activation;
    const shape = aliases.get(name)?.shape ?? builder.shapes?.get(variables.get(name)?.id ?? "");
    return shape?.kind === "handle" || shape?.kind === "tuple";
  };
  return ![...namesIn(builder.syntax.tokensOf(block))].some(isWork);
}

function lowerIf(builder: Builder, node: SyntaxNode): void {
  const done = builder.label();
  for (const clause of [node, ...fieldsOf(node, "alternative")]) {
    if (clause.type === "else_clause") {
      lowerBlock(builder, fieldOf(clause, "body"));
      break;
    }
    const [whenTrue, whenFalse] = [builder.label(), builder.label()];
    lowerCondition(builder, fieldOf(clause, "condition"), {
      whenTrue,
      whenFalse,
      failsIf: handlesFailure(builder, fieldOf(clause, "consequence")),
    });
    builder.place(whenTrue);
    lowerBlock(builder, fieldOf(clause, "consequence"));
    builder.jump(done);
    builder.place(whenFalse);
  }
  builder.place(done);
}

function lowerJump(builder: Builder, node: SyntaxNode): void {
  const { frames } = builder.activation;
  const at = frames.findLastIndex(({ kind }) => kind === "loop");
  const loop = frames[at];
  if (loop?.kind !== "loop") return;
  builder.unwindTo(at + 1);
  builder.jump(node.type === "break_statement" ? loop.done : loop.again);
}

/** Only patterns that name a value are told apart; any other may or may not match. */
function lowerPattern(builder: Builder, subject: Operand, clause: SyntaxNode, matches: Label, fails: Label): void {
  const [pattern, more] = clause.children.filter(({ type }) => type === "case_pattern");
  const inner = more ? clause : pattern?.children[0];
  const isCapture = inner?.type === "dotted_name" && inner.children.length === 1;
  if (isCapture) bind(builder, inner.children[0], subject, clause);
  if (isCapture || (!inner && pattern && builder.syntax.word(pattern) === "_")) return builder.jump(matches);
  const [head, ...members] = inner?.type === "dotted_name" ? inner.children : [];
  const shape = members.reduce(
    (object, name) => builder.names.member(object, builder.syntax.word(name)),
    builder.resolve(head),
  );
  const wanted = inner?.type === "integer" ? lowerExpression(builder, inner) : shape && operandFor(shape, NONZERO);
  if (wanted)
    return branchOn(
      builder,
      operation("==", valueOf(builder, subject), wanted.value),
      { whenTrue: matches, whenFalse: fails },
      clause,
    );
  const captures = clause.children
    .filter(({ type }) => type === "case_pattern")
    .flatMap(descendantsOf)
    .flatMap(assignedBy);
  // Which part goes to which name is not followed.
  if (captures.length > 0) keep(builder, [subject], clause);
  for (const capture of captures) bind(builder, capture, UNKNOWN_OPERAND, clause);
  builder.fork(matches, fails, clause);
}

function lowerMatch(builder: Builder, node: SyntaxNode): void {
  const subjects = fieldsOf(node, "subject").map((subject) => lowerExpression(builder, subject));
  const done = builder.label();
  for (const clause of fieldOf(node, "body")?.children ?? []) {
    if (!builder.isReachable) break;
    const [matches, whenTrue, whenFalse] = [builder.label(), builder.label(), builder.label()];
    lowerPattern(
      builder,
      subjects.length === 1 ? (subjects[0] as Operand) : UNKNOWN_OPERAND,
      clause,
      matches,
      whenFalse,
    );
    builder.place(matches);
    lowerCondition(builder, fieldOf(clause, "guard")?.children[0], { whenTrue, whenFalse });
    builder.place(whenTrue);
    lowerBlock(builder, fieldOf(clause, "consequence"));
    builder.jump(done);
    builder.place(whenFalse);
  }
  builder.place(done);
}

/** At the top of a module there is nothing to do: `Names` finds what is defined there. */
function lowerDefinition(builder: Builder, node: SyntaxNode): void {
  const { definition } = builder.activation;
  const name = fieldOf(node, "name");
  if (definition.locals.kind === "module" || !name) return;
  if (node.type === "class_definition") {
    const mentioned = namesIn(builder.syntax.tokensOf(node));
    const seen = [...definition.locals.bindings.keys()]
      .filter((word) => mentioned.has(word))
      .map((word): Operand => ({ value: { kind: "address", place: homeOf(builder, word).place } }));
    return keep(builder, seen, name);
  }
  const closure = lowerClosure(builder, node);
  const isDecorated = node.parent?.type === "decorated_definition";
  // A decorator may register it, as `atexit.register` does, or put something else under its name.
  if (isDecorated) keep(builder, [closure], name);
  bindName(builder, builder.syntax.word(name), isDecorated ? UNKNOWN_OPERAND : closure, name);
}
