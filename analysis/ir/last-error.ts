import { successors, type Cfg, type Node, type Variable } from "./cfg";
import { apiOf, isCall, isDiscarded, type CallNode } from "./search";

/** How many nodes before a reader its calls are looked for. A few branches of one call each take about as many. */
const MAX_DISTANCE = 64;

function isPassedOver(node: Node): boolean {
  const api = apiOf(node);
  if (api) return api.waitsFor === "device" && api.library.lastError !== undefined;
  return /^(?:skip|create|assign)$/.test(node.instruction.kind);
}

function isAcquisition(node: Node): node is CallNode {
  const api = apiOf(node);
  return isCall(node) && api?.library.lastError !== undefined && api.acquires.length > 0;
}

/** On each way to the node, the last one before it that does anything. */
function eventsBefore(nodes: readonly Node[], reader: Node): Node[] {
  const leading = new Set([reader]);
  const steps: Node[] = [];
  for (const node of nodes.slice(Math.max(0, reader.index - MAX_DISTANCE), reader.index).reverse()) {
    if (!successors(node).some((next) => leading.has(next))) continue;
    if (isPassedOver(node)) leading.add(node);
    else steps.push(node);
  }
  return steps;
}

/** The acquisitions whose failure a reader of the last error would be the first to see. */
export function acquisitionsBefore({ nodes }: Cfg, reader: Node): CallNode[] {
  return eventsBefore(nodes, reader).filter(isAcquisition);
}

/**
 * In `cudaMalloc(&p, n); CHECK(cudaGetLastError());` the check is the allocation's own, so when it leaves there is
 * nothing to release. Gives the result of such a call. Where each branch of an `if` ends in one, they are made to
 * share it.
 */
export function statusReadBy(cfg: Cfg, reader: Node): Variable | undefined {
  const [first, ...others] = acquisitionsBefore(cfg, reader);
  const result = first?.instruction.result;
  for (const call of others.filter(isDiscarded)) (call as Node).instruction = { ...call.instruction, result };
  return result;
}
