/**
 * The walk does no arithmetic, so it takes both ways of a test on a computed number. Code that releases under such a
 * test mostly knows better: it counts how far it has come, or asks again in other words what made it acquire.
 */
import type { Graph, Node } from "../flow/graph";
import { testsOfKindOfMemory } from "../flow/pointer-queries";
import { fieldOf, type SyntaxNode } from "../syntax/parser";
import { ancestorsOf, encloses } from "../syntax/tree";
import { statementOf } from "./doubt";
import type { Exit } from "./function-facts";
import { subjectOf } from "./merge";
import type { Acquired, Estimate, State } from "./state";
import { isCallResult, isVolatile, type Term } from "./terms";

function madeBy({ nodes }: Graph, term: Term): Node["instruction"] | undefined {
  return term.kind === "fresh" && term.origin === "value" ? nodes[term.site]?.instruction : undefined;
}

/** The function itself has worked it out, and the walk has not kept up. */
function isLost(graph: Graph, term: Term): boolean {
  return (isVolatile(term) && term.kind !== "bag") || madeBy(graph, term)?.kind === "assign";
}

function isComputed(graph: Graph, term: Term): boolean {
  const maker = madeBy(graph, term);
  return term.kind === "operation" ? !isCallResult(term) : maker?.kind === "call" && maker.callee.kind === "api";
}

function isMadeOfNames(term: Term): boolean {
  if (isCallResult(term)) return false;
  return term.kind === "operation" ? term.operands.every(isMadeOfNames) : term.kind === "named";
}

/** For a branch whose way is open. */
export function noteEstimate(graph: Graph, state: State, node: Node, condition: Term): void {
  if (state.resources.size === 0 || state.estimates.some((estimate) => estimate.node === node)) return;
  const alike = testsOfKindOfMemory(graph);
  if (alike.has(node)) {
    // The function chose the kind when it acquired. The first of these tests settles the way of the others.
    state.estimates = [...state.estimates, ...[...alike].map((test) => ({ node: test, isOfOwnCount: true }))];
    return;
  }
  const test =
    condition.kind === "operation" && condition.operator === "!" ? (condition.operands[0] as Term) : condition;
  const sides = test.kind === "operation" && /^(?:==|<)$/.test(test.operator) ? test.operands : [subjectOf(test)];
  const isOfOwnCount = sides.some((side) => isLost(graph, side)) || isMadeOfNames(test);
  if (isOfOwnCount || sides.some((side) => isComputed(graph, side)))
    state.estimates = [...state.estimates, { node, isOfOwnCount }];
}

function isConditional({ syntax }: Graph, { syntax: call }: Node): boolean {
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
function asksForRetries({ syntax }: Graph, { node }: Estimate, statement: SyntaxNode, call: Node): boolean {
  const tested = new Set((node.syntax ? syntax.tokensOf(node.syntax) : []).map(({ text }) => text));
  return ancestorsOf(call.syntax).some((loop) => {
    const test = loop.last + 1 === statement.first ? fieldOf(loop, "condition") : undefined;
    return test !== undefined && syntax.tokensOf(test).some(({ kind, text }) => kind === "name" && tested.has(text));
  });
}

/** Whether the path may have passed by a release, or have left, only because the walk could not work a test out. */
export function restsOnEstimate(
  graph: Graph,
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
      return estimate.isOfOwnCount && asksForRetries(graph, estimate, statement, call);
    return [...settledAt].some(holds) && (estimate.isOfOwnCount || isConditional(graph, call));
  });
}
