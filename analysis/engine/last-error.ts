/** A check of the last error that is a function, as in `cudaMalloc(&p, n); check_error("malloc");`. */
import type { Cfg, Node } from "../ir/cfg";
import { acquisitionsBefore } from "../ir/last-error";
import { testsResultOf } from "../ir/origins";
import { isCall } from "../ir/search";
import { LAST_ERROR_READERS } from "../models/usage";
import type { CallSite } from "./call-site";
import { resourceKey, type Resource, type State } from "./state";
import { canMatter } from "./symbolic-values";
import type { TraceEvent } from "./trace";

/** Any other helper may have a call or a launch of its own to check. */
const CHECK_NAME = /check|err|fail|assert|verify|ok$/i;

/** Between a helper and the test of its answer there is at most the variable that holds it. */
const MAX_NODES_TO_TEST = 3;

function readsLastError([first]: readonly TraceEvent[]): boolean {
  return first !== undefined && (first.inner ? readsLastError(first.inner) : LAST_ERROR_READERS.has(first.name));
}

function acquiredJustBefore(cfg: Cfg, state: State, check: Node): Resource[] {
  const calls: readonly Node[] = acquisitionsBefore(cfg, check);
  const isOfThisRound = ({ handle }: Resource): boolean => !handle.key.includes("~");
  return state.held().filter((resource) => isOfThisRound(resource) && calls.includes(resource.acquired.node));
}

/** Their calls have failed after all. */
export function disown(state: State, resources: readonly Resource[]): State {
  for (const resource of resources) state.resources.delete(resourceKey(resource));
  return state;
}

/** Where such a check has failed for `cause`, the error is that of the call just before, which has acquired nothing. */
export function blameCallBefore(
  state: State,
  { context, node, call, symbolicValues }: CallSite,
  cause: readonly TraceEvent[],
): void {
  if (state.resources.size === 0 || !CHECK_NAME.test(call.name) || symbolicValues.some(canMatter)) return;
  if (readsLastError(cause)) disown(state, acquiredJustBefore(context.cfg, state, node));
}

/**
 * What the call acquired that a test such as `if (has_failed())` asks about. A helper that is given only literals has
 * nothing but the last error to go by.
 */
export function askedAboutBy(cfg: Cfg, state: State, test: Node): Resource[] {
  if (state.resources.size === 0) return [];
  const helper = cfg.nodes
    .slice(Math.max(0, test.index - MAX_NODES_TO_TEST), test.index)
    .filter(isCall)
    .at(-1);
  if (!helper) return [];
  const { name, receiver, callee, arguments: values } = helper.instruction;
  const isCheck = CHECK_NAME.test(name) && !receiver && /^(?:project|unknown)$/.test(callee.kind);
  if (!isCheck || !values.every(({ kind }) => kind === "constant" || kind === "nonzero")) return [];
  return testsResultOf(cfg, test, helper) ? acquiredJustBefore(cfg, state, helper) : [];
}
