/**
 * The executor does no arithmetic, so it takes both ways of a test on a computed number. Code that releases under such a
 * test mostly knows better: it counts how far it has come, or asks again in other words what made it acquire.
 */
import type { Cfg, Node } from "../ir/cfg";
import { testsOfKindOfMemory } from "../ir/pointer-queries";
import { fieldOf, type SyntaxNode } from "../syntax/parser";
import { ancestorsOf, encloses } from "../syntax/tree";
import type { Exit } from "./function-facts";
import { subjectOf } from "./merge";
import type { Acquired, Estimate, State } from "./state";
import { isCallResult, isVolatile, type SymbolicValue } from "./symbolic-values";
import { statementOf } from "./undecided-branches";

function madeBy({ nodes }: Cfg, symbolic: SymbolicValue): Node["instruction"] | undefined {
  return symbolic.kind === "conjured" && symbolic.origin === "value" ? nodes[symbolic.site]?.instruction : undefined;
}

/** The function itself has worked it out, and the executor has not kept up. */
function isLost(cfg: Cfg, symbolic: SymbolicValue): boolean {
  return (isVolatile(symbolic) && symbolic.kind !== "valueSet") || madeBy(cfg, symbolic)?.kind === "assign";
}

function isComputed(cfg: Cfg, symbolic: SymbolicValue): boolean {
  const maker = madeBy(cfg, symbolic);
  return symbolic.kind === "operation"
    ? !isCallResult(symbolic)
    : maker?.kind === "call" && maker.callee.kind === "api";
}

function isMadeOfNames(symbolic: SymbolicValue): boolean {
  if (isCallResult(symbolic)) return false;
  return symbolic.kind === "operation" ? symbolic.operands.every(isMadeOfNames) : symbolic.kind === "named";
}

/** For a branch whose way is open. */
export function noteEstimate(cfg: Cfg, state: State, node: Node, condition: SymbolicValue): void {
  if (state.resources.size === 0 || state.estimates.some((estimate) => estimate.node === node)) return;
  const alike = testsOfKindOfMemory(cfg);
  if (alike.has(node)) {
    // The function chose the kind when it acquired. The first of these tests settles the way of the others.
    state.estimates = [...state.estimates, ...[...alike].map((test) => ({ node: test, isOfOwnCount: true }))];
    return;
  }
  const test =
    condition.kind === "operation" && condition.operator === "!" ? (condition.operands[0] as SymbolicValue) : condition;
  const sides = test.kind === "operation" && /^(?:==|<)$/.test(test.operator) ? test.operands : [subjectOf(test)];
  const isOfOwnCount = sides.some((side) => isLost(cfg, side)) || isMadeOfNames(test);
  if (isOfOwnCount || sides.some((side) => isComputed(cfg, side)))
    state.estimates = [...state.estimates, { node, isOfOwnCount }];
}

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
function asksForRetries({ syntax }: Cfg, { node }: Estimate, statement: SyntaxNode, call: Node): boolean {
  const tested = new Set((node.syntax ? syntax.tokensOf(node.syntax) : []).map(({ text }) => text));
  return ancestorsOf(call.syntax).some((loop) => {
    const test = loop.last + 1 === statement.first ? fieldOf(loop, "condition") : undefined;
    return test !== undefined && syntax.tokensOf(test).some(({ kind, text }) => kind === "name" && tested.has(text));
  });
}

/** Whether the path may have passed by a release, or have left, only because the executor could not work a test out. */
export function restsOnEstimate(
  cfg: Cfg,
  estimates: readonly Estimate[],
  { steps }: Exit,
  { node: call }: Acquired,
  settledAt: ReadonlySet<Node>,
): boolean {
  return estimates.some((estimate) => {
    const statement = statementOf(estimate.node.syntax);
    const holds = (node: Node | undefined): boolean => statement !== undefined && encloses(statement, node?.syntax);
    if (!statement || holds(call)) return false;
    if (steps.some(({ node }) => holds(node)))
      return estimate.isOfOwnCount && asksForRetries(cfg, estimate, statement, call);
    return [...settledAt].some(holds) && (estimate.isOfOwnCount || isConditional(cfg, call));
  });
}
