import { RUNTIME } from "../catalog/libraries/cuda";
import { successors, type Graph, type Node, type Variable } from "./graph";
import { apiOf, isCall, isDiscarded, type CallNode } from "./search";

/** How many nodes before a reader its calls are looked for. A few branches of one call each take about as many. */
const MAX_DISTANCE = 64;

function isPassedOver(node: Node): boolean {
  return /^(?:skip|create)$/.test(node.instruction.kind) || apiOf(node)?.name === "cudaDeviceSynchronize";
}

function isUncheckedAcquisition(node: Node): node is CallNode {
  const api = apiOf(node);
  return isCall(node) && api?.library === RUNTIME && api.acquires.length > 0 && isDiscarded(node);
}

/** On each way to the last node, the last one before it that does anything. */
function stepsBeforeLast(nodes: readonly Node[]): Node[] {
  const leading = new Set(nodes.slice(-1));
  const steps: Node[] = [];
  for (const node of nodes.slice(-MAX_DISTANCE, -1).reverse()) {
    if (!successors(node).some((next) => leading.has(next))) continue;
    if (isPassedOver(node)) leading.add(node);
    else steps.push(node);
  }
  return steps;
}

/**
 * In `cudaMalloc(&p, n); CHECK(cudaGetLastError());` the check is the allocation's own, so when it leaves there is
 * nothing to release. Gives the result of such a call, for the reader that was just added to the graph. Where each
 * branch of an `if` ends in one, they are made to share it.
 */
export function statusReadBy({ nodes }: Graph): Variable | undefined {
  const calls = stepsBeforeLast(nodes).filter(isUncheckedAcquisition);
  const result = calls[0]?.instruction.result;
  for (const call of calls.slice(1)) (call as Node).instruction = { ...call.instruction, result };
  return result;
}
