/** A check of the last error that is a function, as in `cudaMalloc(&p, n); check_error("malloc");`. */
import { LAST_ERROR_READERS } from "../catalog/usage";
import type { Graph, Node } from "../flow/graph";
import { acquisitionsBefore } from "../flow/last-error";
import { testsResultOf } from "../flow/origins";
import { isCall } from "../flow/search";
import type { CallSite } from "./api-call";
import { canMatter } from "./memory";
import { resourceKey, type Resource, type State } from "./state";
import type { Step } from "./steps";

/** Any other helper may have a call or a launch of its own to check. */
const CHECK_NAME = /check|err|fail|assert|verify|ok$/i;

/** Between a helper and the test of its answer there is at most the variable that holds it. */
const MAX_NODES_TO_TEST = 3;

function readsLastError([first]: readonly Step[]): boolean {
  return first !== undefined && (first.inner ? readsLastError(first.inner) : LAST_ERROR_READERS.has(first.name));
}

function acquiredJustBefore(graph: Graph, state: State, check: Node): Resource[] {
  const calls: readonly Node[] = acquisitionsBefore(graph, check);
  const isOfThisRound = ({ handle }: Resource): boolean => !handle.key.includes("~");
  return state.held().filter((resource) => isOfThisRound(resource) && calls.includes(resource.acquired.node));
}

/** Their calls have failed after all. */
export function disown(state: State, resources: readonly Resource[]): State {
  for (const resource of resources) state.resources.delete(resourceKey(resource));
  return state;
}

/** Where such a check has failed for `cause`, the error is that of the call just before, which has acquired nothing. */
export function blameCallBefore(state: State, { context, node, call, terms }: CallSite, cause: readonly Step[]): void {
  if (state.resources.size === 0 || !CHECK_NAME.test(call.name) || terms.some(canMatter)) return;
  if (readsLastError(cause)) disown(state, acquiredJustBefore(context.graph, state, node));
}

/**
 * What the call acquired that a test such as `if (has_failed())` asks about. A helper that is given only literals has
 * nothing but the last error to go by.
 */
export function askedAboutBy(graph: Graph, state: State, test: Node): Resource[] {
  if (state.resources.size === 0) return [];
  const helper = graph.nodes
    .slice(Math.max(0, test.index - MAX_NODES_TO_TEST), test.index)
    .filter(isCall)
    .at(-1);
  if (!helper) return [];
  const { name, receiver, callee, arguments: values } = helper.instruction;
  const isCheck = CHECK_NAME.test(name) && !receiver && /^(?:project|unknown)$/.test(callee.kind);
  if (!isCheck || !values.every(({ kind }) => kind === "constant" || kind === "nonzero")) return [];
  return testsResultOf(graph, test, helper) ? acquiredJustBefore(graph, state, helper) : [];
}
