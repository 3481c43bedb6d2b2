/**
 * The executor does no arithmetic, so it takes both ways of a test on a computed number. Code that releases under such a
 * test mostly knows better: it counts how far it has come, or asks again in other words what made it acquire.
 */
import type { Exit } from "../../engine/exits";
import { statementOf, type UndecidedBranch } from "../../engine/undecided-branches";
import type { Cfg, Node } from "../../ir/cfg";
import { fieldOf, type SyntaxNode } from "../../syntax/parser";
import { ancestorsOf, encloses } from "../../syntax/tree";
import type { Acquired } from "./resources";

function isConditional({ syntax }: Cfg, { syntax: call }: Node): boolean {
  return ancestorsOf(call).some(
    (outer) =>
      /^(?:if|switch)_statement$/.test(outer.type) && syntax.isWritten(outer) && !isWithin(outer, "condition", call),
  );
}

function isWithin(statement: SyntaxNode, field: string, inner: SyntaxNode | undefined): boolean {
  const part = fieldOf(statement, field);
  return part !== undefined && encloses(part, inner);
}

/** It follows a loop that tries the call, and asks by that loop's counter whether the tries have run out. */
function asksForRetries({ syntax }: Cfg, { node }: UndecidedBranch, statement: SyntaxNode, call: Node): boolean {
  const tested = new Set((node.syntax ? syntax.tokensOf(node.syntax) : []).map(({ text }) => text));
  return ancestorsOf(call.syntax).some((loop) => {
    const test = loop.last + 1 === statement.first ? fieldOf(loop, "condition") : undefined;
    return test !== undefined && syntax.tokensOf(test).some(({ kind, text }) => kind === "name" && tested.has(text));
  });
}

/** The exit lies on the side that the variable's old value, zero, would not take. */
function needsNewValue({ syntax }: Cfg, statement: SyntaxNode, steps: Exit["steps"]): boolean {
  const test = fieldOf(statement, "condition");
  const words = test
    ? syntax
        .tokensOf(test)
        .map(({ text }) => text)
        .join(" ")
    : "";
  const isTrueOfZero = /^\( (?:!|not) |(?:==|<=) (?:0|false|nullptr|NULL) \)$|< 1 \)$/.test(words);
  return steps.some(({ node }) => isWithin(statement, isTrueOfZero ? "alternative" : "consequence", node?.syntax));
}

/** Whether the path may have passed by a release, or have left, only because the executor could not work a test out. */
export function restsOnArithmetic(
  cfg: Cfg,
  undecided: readonly UndecidedBranch[],
  { steps }: Exit,
  { node: call }: Acquired,
  settledAt: ReadonlySet<Node>,
): boolean {
  return undecided.some((branch) => {
    const statement = statementOf(branch.node.syntax);
    const holds = (node: Node | undefined): boolean => statement !== undefined && encloses(statement, node?.syntax);
    if (branch.reason === "unknown" || !statement || holds(call)) return false;
    if (steps.some(({ node }) => holds(node)))
      return branch.reason === "guessed"
        ? needsNewValue(cfg, statement, steps)
        : branch.reason === "counted" && asksForRetries(cfg, branch, statement, call);
    return [...settledAt].some(holds) && (branch.reason !== "computed" || isConditional(cfg, call));
  });
}
