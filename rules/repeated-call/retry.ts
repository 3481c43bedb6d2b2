/** Tells a macro that makes its call again by mistake from one that tries it again. */
import { describesStatus } from "../../analysis/catalog/usage";
import type { Node } from "../../analysis/flow/graph";
import { apiOf, isCall, reachable } from "../../analysis/flow/search";
import { LOGGING_NAME } from "../../analysis/walk/call";

function onlyReports(node: Node): boolean {
  if (!isCall(node)) return true;
  const [api, { name }] = [apiOf(node), node.instruction];
  return (
    (api !== undefined && describesStatus(api)) || LOGGING_NAME.test(name) || /^(?:f?puts|fflush|perror|)$/.test(name)
  );
}

/** Whether something that could make the call succeed, such as a wait or a release, may come between two evaluations. */
export function actsBetween(first: Node, later: Node): boolean {
  const between = [...reachable(first.next ?? first, (node) => node === later)];
  return between.some((node) => node !== first && node !== later && !onlyReports(node) && reachable(node).has(later));
}

/** The status is tested or kept, where a mistake only prints it. */
export function isChecked({ instruction }: Node): boolean {
  if (instruction.kind === "call") return instruction.callee.kind === "unknown" && instruction.callee.isCheck === true;
  return instruction.kind === "branch" || instruction.kind === "assign";
}

export function isRetry(first: Node, later: Node): boolean {
  return (isChecked(later) || later.instruction.kind === "return") && actsBetween(first, later);
}
