/** `try`, with handlers or with MSVC's `__finally`. */
import { Unreadable } from "../../../base/unreadable";
import { UNKNOWN } from "../../../ir/cfg";
import { fieldOf, type SyntaxNode } from "../../../syntax/parser";
import { descendantsOf } from "../../../syntax/tree";
import { FINALLY, LEAVE } from "../preprocess/grammar-gaps";
import type { Builder } from "./builder";
import { lowerLambda } from "./function";
import { lowerStatement } from "./statement";

export function lowerTry(builder: Builder, node: SyntaxNode): void {
  const clauses = node.children.filter(({ type }) => type === "catch_clause");
  const last = clauses.at(-1);
  if (!last || builder.cfg.syntax.token(last.first + 2).text !== FINALLY)
    return lowerWithHandlers(builder, node, clauses);
  // A `goto` runs no clean-ups.
  if (jumpsOut(builder, node)) throw new Unreadable("a goto leaves a __try block");
  builder.enterScope();
  const callee = { kind: "value", value: { kind: "closure", cfg: lowerLambda(builder, last) } } as const;
  builder.addCleanup({ name: FINALLY, callee, receiver: undefined, role: "destructor", syntax: last });
  if (clauses.length > 1) lowerWithHandlers(builder, node, clauses.slice(0, -1));
  else lowerTried(builder, node);
  builder.leaveScope();
}

function jumpsOut(builder: Builder, node: SyntaxNode): boolean {
  const inner = descendantsOf(node);
  const labels = inner.filter(({ type }) => type === "labeled_statement").map((label) => builder.word(label));
  const isOwn = (label: SyntaxNode): boolean => [LEAVE, ...labels].includes(builder.word(label));
  return inner.some(({ type, children }) => type === "goto_statement" && !children.every(isOwn));
}

function lowerTried(builder: Builder, node: SyntaxNode): void {
  const [outer, target] = [builder.leaveTarget, { node: builder.node(), depth: builder.depth }];
  builder.leaveTarget = target;
  lowerStatement(builder, fieldOf(node, "body"));
  builder.leaveTarget = outer;
  builder.add(target.node);
}

/** Types of exceptions are not followed: any handler may catch, and one of them does. */
function lowerWithHandlers(builder: Builder, node: SyntaxNode, clauses: readonly SyntaxNode[]): void {
  const [outer, dispatch, done] = [builder.handler, builder.node(), builder.node()];
  builder.handler = dispatch;
  lowerTried(builder, node);
  builder.handler = outer;
  builder.jump(done);
  builder.add(dispatch);
  const { role, body } = builder.cfg;
  clauses.forEach((clause, at) => {
    const [whenTrue, whenFalse] = [builder.node({ kind: "catch" }, clause.children[0]), builder.node()];
    if (at < clauses.length - 1) builder.emit({ kind: "branch", condition: UNKNOWN, whenTrue, whenFalse }, clause);
    builder.add(whenTrue);
    lowerStatement(builder, fieldOf(clause, "body"));
    // The handler of a constructor's function-try-block throws again by itself.
    builder.jump(role === "constructor" && node.parent === body ? outer : done);
    builder.add(whenFalse);
  });
  builder.add(done);
}
