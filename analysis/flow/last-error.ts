import { RUNTIME } from "../catalog/libraries/cuda";
import type { SyntaxNode } from "../syntax/parser";
import { ancestorsOf } from "../syntax/tree";
import type { Graph, Node, Variable } from "./graph";
import { apiOf, isCall, isDiscarded } from "./search";

function isPassedOver(node: Node): boolean {
  return /^(?:skip|create)$/.test(node.instruction.kind) || apiOf(node)?.name === "cudaDeviceSynchronize";
}

/**
 * In `cudaMalloc(&p, n); CHECK(cudaGetLastError());` the check is the allocation's own, so when it leaves there is
 * nothing to release. Gives the result of such a call, for the reader that was just added to the graph.
 */
export function statusReadBy({ nodes }: Graph, reader: SyntaxNode): Variable | undefined {
  const call = nodes.findLast((node, at) => at < nodes.length - 1 && !isPassedOver(node));
  const api = call && apiOf(call);
  if (!call || !isCall(call) || api?.library !== RUNTIME || !isDiscarded(call)) return undefined;
  const isAlwaysBefore = ancestorsOf(reader).some(
    (outer) => outer.type === "compound_statement" && outer === call.syntax?.parent?.parent,
  );
  return isAlwaysBefore && api.acquires.length > 0 ? call.instruction.result : undefined;
}
