/** The ways on from a branch. */
import type { Branch, Node } from "../ir/cfg";
import type { Successor } from "./checker";
import { assume, truthOf } from "./constraints";
import type { Context } from "./context";
import { forget, walksKnownList, waitsForOthers } from "./loops";
import { evaluate } from "./memory";
import type { State } from "./state";
import { subjectOf, type SymbolicValue } from "./symbolic-values";
import { noteOpenBranch, noteUnknown } from "./undecided-branches";
import { statusTestIn, wayOfFailure } from "./unresolved-checks";

export function executeBranch(context: Context, state: State, node: Node, branch: Branch): Successor[] {
  return (branch.repeats ? repeatLoop : choose)(context, state, node, branch);
}

function repeatLoop(context: Context, state: State, node: Node, branch: Branch): Successor[] {
  const { whenTrue, whenFalse } = branch;
  const condition = evaluate(state, branch.condition);
  const earlier = truthOf(state, condition);
  forget(state, condition);
  const truth = truthOf(state, condition);
  if (truth === undefined) {
    const successors = fork(state, condition, branch);
    // That it has changed is only a guess, as with the flag in `while (flag && more())`.
    const changed = earlier === undefined ? undefined : earlier ? whenFalse : whenTrue;
    for (const successor of successors) if (successor.to === changed) forget(successor.state, condition);
    return successors;
  }
  if (walksKnownList(condition))
    return [
      { state: state.clone(), to: whenTrue },
      { state, to: whenFalse },
    ];
  const to = truth ? whenTrue : whenFalse;
  const isEndless = to.index <= node.index;
  return isEndless && waitsForOthers(state, branch, node) ? choose(context, state, node, branch) : [{ state, to }];
}

function choose(context: Context, state: State, node: Node, branch: Branch): Successor[] {
  const { whenTrue, whenFalse } = branch;
  const condition = evaluate(state, branch.condition);
  const truth = truthOf(state, condition);
  if (truth !== undefined) return [{ state, to: truth ? whenTrue : whenFalse }];
  const test = statusTestIn(context.cfg, node, condition);
  const onFailure = test && wayOfFailure(context.cfg, node, branch, test);
  if (test && (onFailure === whenTrue || onFailure === whenFalse))
    return fork(state, test.status, { whenTrue: onFailure, whenFalse: onFailure === whenTrue ? whenFalse : whenTrue });
  if (branch.unlikely) return fork(state, condition, branch);
  for (const checker of context.listeners.evalBranch) {
    const successors = checker.evalBranch(context, state, node, branch, condition);
    if (successors) return successors;
  }
  if (test || state.forgotten.has(subjectOf(condition).key)) noteUnknown(state, node);
  if (!context.forSummary) noteOpenBranch(context.cfg, state, node, condition);
  return fork(state, condition, branch);
}

function fork(
  state: State,
  condition: SymbolicValue,
  { whenTrue, whenFalse, unlikely }: Pick<Branch, "whenTrue" | "whenFalse" | "unlikely">,
): Successor[] {
  const truth = truthOf(state, condition);
  if (truth !== undefined) return [{ state, to: truth ? whenTrue : whenFalse }];
  const [takesTrue, takesFalse] = [whenTrue !== unlikely, whenFalse !== unlikely];
  const other = takesTrue && takesFalse ? state.clone() : state;
  const successors: Successor[] = [];
  if (takesTrue && assume(state, condition, true)) successors.push({ state, to: whenTrue });
  if (takesFalse && assume(other, condition, false)) successors.push({ state: other, to: whenFalse });
  return successors;
}
