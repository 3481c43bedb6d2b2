/** Work that is meant for the default stream, as the function orders it with its own. */
import { mayWait, operationsIn, stretchAfter, type Local, type Operation } from "../../../analysis/api/database";
import { isCall, type Node } from "../../../analysis/api/ir";
import type { Source } from "../../common/expressions";
import { isDefaultStream, isOn } from "./streams";

/** The default stream waits for an event, or records one that a stream waits for. */
function ordersByEvents(source: Source, operations: readonly Operation[]): boolean {
  const withEvents = operations.filter(({ api, syntax }) => api.roles?.stream !== undefined && syntax.event);
  const awaited = withEvents.flatMap(({ action, syntax }) => (action === "order" ? source.text(syntax.event) : []));
  return withEvents.some(
    ({ syntax }) => isDefaultStream(source, syntax.stream) && awaited.includes(source.text(syntax.event)),
  );
}

/** The host waits for the stream before it, and for it before the stream gets more work. */
function standsBetweenWaits(source: Source, operations: readonly Operation[], node: Node, stream: Local): boolean {
  const concerns = (other: Node): boolean => isCall(other) && (isOn(stream, other) || mayWait(source, other));
  const earlier = source.cfg.nodes.slice(0, node.index).findLast(concerns);
  const isPlainWait = (other: Node | undefined): boolean =>
    operations.some((operation) => operation.node === other && operation.action === "wait");
  if (!isPlainWait(earlier)) return false;
  const { nodes, barriers } = stretchAfter(node, concerns);
  return (
    [...barriers].every((wait) => isPlainWait(wait) && !isOn(stream, wait)) &&
    !nodes.some(({ instruction }) => instruction.kind === "return")
  );
}

export function isOrderedByHand(source: Source, node: Node, stream: Local): boolean {
  const operations = operationsIn(source);
  return ordersByEvents(source, operations) || standsBetweenWaits(source, operations, node, stream);
}
