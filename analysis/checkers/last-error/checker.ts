/** A check of the last error that is a function, as in `cudaMalloc(&p, n); check_error("malloc");`. */
import type { Checker } from "../../engine/checker";
import type { State } from "../../engine/state";
import { canMatter, isOfEarlierRound } from "../../engine/symbolic-values";
import type { TraceEvent } from "../../engine/trace";
import type { Cfg, Node } from "../../ir/cfg";
import { acquisitionsBefore } from "../../ir/last-error";
import { testsResultOf } from "../../ir/origins";
import { isCall } from "../../ir/search";
import { isFailureTestName } from "../../models/naming";
import { isLastErrorReader } from "../../models/usage";
import { disown, held, type Resource } from "../resources/resources";

/** Between a helper and the test of its answer there is at most the variable that holds it. */
const MAX_NODES_TO_TEST = 3;

function readsLastError([first]: readonly TraceEvent[]): boolean {
  return first !== undefined && (first.inner ? readsLastError(first.inner) : isLastErrorReader(first.name));
}

function acquiredJustBefore(cfg: Cfg, state: State, check: Node): Resource[] {
  const calls: readonly Node[] = acquisitionsBefore(cfg, check);
  return held(state).filter(({ handle, acquired }) => !isOfEarlierRound(handle) && calls.includes(acquired.node));
}

/**
 * What the call acquired that a test such as `if (has_failed())` asks about. A helper that is given only literals has
 * nothing but the last error to go by.
 */
function askedAboutBy(cfg: Cfg, state: State, test: Node): Resource[] {
  if (state.ownedCount === 0) return [];
  const helper = cfg.nodes
    .slice(Math.max(0, test.index - MAX_NODES_TO_TEST), test.index)
    .filter(isCall)
    .at(-1);
  if (!helper) return [];
  const { name, receiver, callee, arguments: values } = helper.instruction;
  const isCheck = isFailureTestName(name) && !receiver && /^(?:project|unknown)$/.test(callee.kind);
  if (!isCheck || !values.every(({ kind }) => kind === "constant" || kind === "nonzero")) return [];
  return testsResultOf(cfg, test, helper) ? acquiredJustBefore(cfg, state, helper) : [];
}

export const lastError: Checker = {
  name: "last error",

  /** Where such a check fails, the error is that of the call just before, which has then acquired nothing. */
  apply(state, { context, node, call, symbolicValues }, { outcome }) {
    if (state.ownedCount === 0 || !readsLastError(outcome.cause)) return;
    if (isFailureTestName(call.name) && !symbolicValues.some(canMatter))
      disown(state, acquiredJustBefore(context.cfg, state, node));
  },

  evalBranch({ cfg }, state, node, { handler, whenTrue, whenFalse }) {
    const blamed = handler ? askedAboutBy(cfg, state, node) : [];
    if (!handler || blamed.length === 0) return undefined;
    return [
      { state: disown(state.clone(), blamed), to: handler },
      { state, to: handler === whenTrue ? whenFalse : whenTrue },
    ];
  },
};
