/** Tells a macro that makes its call again by mistake from one that tries it again. */
import { apiOf, isCall, reachable, type Node } from "../../../analysis/api/ir";
import { describesStatus, isLoggerName } from "../../../analysis/api/models";
import { ancestorsOf } from "../../../analysis/api/syntax";

function onlyReports(node: Node): boolean {
  if (!isCall(node)) return true;
  const [api, { name }] = [apiOf(node), node.instruction];
  return (api !== undefined && describesStatus(api)) || isLoggerName(name) || /^(?:fflush|)$/.test(name);
}

/** Such as a count of tries. */
function changesState({ instruction }: Node): boolean {
  return instruction.kind === "assign" && instruction.target.kind !== "variable";
}

/** What may run after one evaluation and before the other. */
function between(first: Node, later: Node): Node[] {
  const after = [...reachable(first.next ?? first, (node) => node === later)];
  return after.filter((node) => node !== first && node !== later && reachable(node).has(later));
}

/** The status is tested or kept, where a mistake only prints it. */
function isChecked({ instruction }: Node): boolean {
  if (instruction.kind === "call") return instruction.callee.kind === "unknown" && instruction.callee.isCheck === true;
  return instruction.kind === "branch" || instruction.kind === "assign";
}

/** Something that could make the call succeed, such as a wait or a release, comes before its status is looked at again. */
export function isRetry(first: Node, later: Node): boolean {
  return (isChecked(later) || later.instruction.kind === "return") && !between(first, later).every(onlyReports);
}

/** Nothing suggests that the later evaluation is meant as another try: its status is only printed, thrown or returned. */
export function isSurelyIdle(first: Node, later: Node): boolean {
  const isThrown = ancestorsOf(later.syntax).some(({ type }) => type === "throw_statement");
  return (
    !isChecked(later) &&
    (isThrown || onlyReports(later)) &&
    between(first, later).every((node) => onlyReports(node) && !changesState(node))
  );
}
