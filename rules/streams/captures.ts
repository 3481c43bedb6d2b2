import { cudaApiOf, type Cfg, type Node } from "../../analysis/api/ir";

export function captureRole(node: Node): "open" | "close" | undefined {
  const bracket = cudaApiOf(node)?.bracket;
  return bracket?.kind.isCapture ? bracket.role : undefined;
}

/** By the order of the text. What is captured runs only when its graph is launched. */
export function isCaptured({ nodes }: Cfg, { index }: Node): boolean {
  return nodes.slice(0, index).map(captureRole).findLast(Boolean) === "open";
}
