/** A summary keeps one allocator for a wrapper. Before a fix names that allocator's release, it looks for others. */
import { apiOf, isCall, placeIn, type Cfg, type Node, type Place, type Value } from "../../../analysis/api/ir";
import type { ResourceKind } from "../../../analysis/api/models";
import { keyOf, leavesUnset } from "./places";

/** The place that a call may fill through this argument. */
function targetOf(argument: Value | undefined): Place | undefined {
  if (argument?.kind === "address") return argument.place;
  return argument?.kind === "read" ? { kind: "pointee", pointer: argument, indexed: false } : undefined;
}

function filledBy(node: Node, kind: ResourceKind): Place | undefined {
  const call = apiOf(node)?.acquires.find((one) => one.kind === kind)?.call;
  if (!call || !isCall(node)) return undefined;
  const { result, arguments: values } = node.instruction;
  return call.via === "result"
    ? result && { kind: "variable", variable: result }
    : targetOf(values[call.argument ?? 0]);
}

/** Whether the wrapper may hand out, where it puts memory of this kind, a pointer that comes from anything else. */
export function hasOtherSource(cfg: Cfg | undefined, kind: ResourceKind): boolean {
  const nodes = cfg?.nodes ?? [];
  const holders = new Set(nodes.flatMap((node) => filledBy(node, kind) ?? []).map(keyOf));
  const isHolder = (place: Place | undefined): boolean => place !== undefined && holders.has(keyOf(place));
  const isOwn = (value: Value): boolean =>
    value.kind === "operation" ? value.operands.some(isOwn) : value.kind === "read" && isHolder(placeIn(value));
  const isForeign = (value: Value): boolean => value.kind !== "constant" && !isOwn(value);
  for (const { instruction } of nodes) {
    if (instruction.kind === "assign" && instruction.value.kind === "read" && isOwn(instruction.value))
      holders.add(keyOf(instruction.target));
  }
  const returned = nodes.flatMap(({ instruction }) => (instruction.kind === "return" && instruction.value) || []);
  const fillsOtherwise = (node: Node): boolean => {
    const { instruction } = node;
    if (instruction.kind === "assign")
      return isHolder(instruction.target) && !leavesUnset(node) && isForeign(instruction.value);
    if (instruction.kind !== "call" || filledBy(node, kind)) return false;
    const mayFill = instruction.callee.kind !== "api" || instruction.callee.api.acquires.length > 0;
    return mayFill && instruction.arguments.map(targetOf).some(isHolder);
  };
  const returnsIt = returned.some((value) => value.kind === "read" && isOwn(value));
  return nodes.some(fillsOtherwise) || (returnsIt && returned.some(isForeign));
}
