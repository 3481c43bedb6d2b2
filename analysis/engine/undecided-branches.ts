/** A path that took a branch which the executor could not decide may be one that no real run takes. */
import type { Cfg, Node } from "../ir/cfg";
import { testsOfKindOfMemory } from "../ir/pointer-queries";
import type { SyntaxNode } from "../syntax/parser";
import { encloses } from "../syntax/tree";
import type { Exit } from "./exits";
import type { State } from "./state";
import { isCallResult, isVolatile, subjectOf, type SymbolicValue } from "./symbolic-values";

export interface UndecidedBranch {
  readonly node: Node;
  /**
   * `unknown`: merging forgot its condition, or it tests a status in a way that cannot be read. The executor does no
   * arithmetic either: `counted` is a test of a number that the function has counted or chosen, and `computed` of one
   * that it has worked out from what it was given. `guessed` tests a variable that an unresolved call may have filled.
   */
  readonly reason: "unknown" | "counted" | "computed" | "guessed";
}

export function noteUnknown(state: State, node: Node): void {
  const last = state.undecided.at(-1);
  if (last?.node !== node || last.reason !== "unknown")
    state.undecided = [...state.undecided, { node, reason: "unknown" }];
}

function isUnknown({ reason }: UndecidedBranch): boolean {
  return reason === "unknown";
}

/** A merged state is as certain as the more certain of its paths. */
export function joinUndecided(
  one: readonly UndecidedBranch[],
  other: readonly UndecidedBranch[],
): readonly UndecidedBranch[] {
  if (one === other || one.length === 0) return one;
  const [own, others] = [one.filter(isUnknown), other.filter(isUnknown)];
  const isOnBoth = ({ node }: UndecidedBranch): boolean =>
    other.some((branch) => branch.node === node && !isUnknown(branch));
  return [
    ...(others.length < own.length ? others : own),
    ...one.filter((branch) => !isUnknown(branch) && isOnBoth(branch)),
  ];
}

function madeBy({ nodes }: Cfg, symbolic: SymbolicValue): Node["instruction"] | undefined {
  return symbolic.kind === "conjured" && symbolic.origin === "value" ? nodes[symbolic.site]?.instruction : undefined;
}

/** The function itself has worked it out, and the executor has not kept up. */
function isCounted(cfg: Cfg, symbolic: SymbolicValue): boolean {
  return (isVolatile(symbolic) && symbolic.kind !== "valueSet") || madeBy(cfg, symbolic)?.kind === "assign";
}

function isGuessed(cfg: Cfg, symbolic: SymbolicValue): boolean {
  const maker = madeBy(cfg, symbolic);
  return maker?.kind === "assign" && maker.isGuess === true;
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
export function noteOpenBranch(cfg: Cfg, state: State, node: Node, condition: SymbolicValue): void {
  if (state.ownedCount === 0 || state.undecided.some((branch) => branch.node === node && !isUnknown(branch))) return;
  const note = (nodes: Iterable<Node>, reason: UndecidedBranch["reason"]): void => {
    state.undecided = [...state.undecided, ...[...nodes].map((test) => ({ node: test, reason }))];
  };
  const alike = testsOfKindOfMemory(cfg);
  // The function chose the kind when it acquired. The first of these tests settles the way of the others.
  if (alike.has(node)) return note(alike, "counted");
  const test =
    condition.kind === "operation" && condition.operator === "!" ? (condition.operands[0] as SymbolicValue) : condition;
  const sides = test.kind === "operation" && /^(?:==|<)$/.test(test.operator) ? test.operands : [subjectOf(test)];
  if (sides.some((side) => isGuessed(cfg, side))) note([node], "guessed");
  else if (sides.some((side) => isCounted(cfg, side)) || isMadeOfNames(test)) note([node], "counted");
  else if (sides.some((side) => isComputed(cfg, side))) note([node], "computed");
}

export function statementOf(syntax: SyntaxNode | undefined): SyntaxNode | undefined {
  return !syntax || /^(?:if|switch|expression)_statement$|^declaration$/.test(syntax.type)
    ? syntax
    : statementOf(syntax.parent);
}

/**
 * Whether a path may exist only because a condition was unknown. That takes such a branch whose statement either names
 * what is at stake, or holds the step by which the path left although nothing failed.
 */
export function restsOnUnknownBranch(
  { syntax }: Cfg,
  undecided: readonly UndecidedBranch[],
  { steps, isError }: Exit,
  concerns: (name: string) => boolean,
): boolean {
  return undecided.filter(isUnknown).some((branch) => {
    const statement = statementOf(branch.node.syntax);
    if (!statement) return true;
    const holdsExit = !isError && steps.some(({ node }) => encloses(statement, node?.syntax));
    return holdsExit || syntax.tokensOf(statement).some(({ text }) => concerns(text));
  });
}
