/** Signs that a resource which seems lost on a path that succeeds has an owner after all. A release would break that code. */
import type { Node, Value } from "../../analysis/flow/graph";
import { baseOf, placeIn } from "../../analysis/flow/search";
import { isErrorExit } from "../../analysis/walk/exits";
import type { ResourceFacts } from "../../analysis/walk/function-facts";
import { keyOf, looksLikeRelease, mayLeadTo } from "./debts/places";
import type { ResourceDebt } from "./debts/resource-debt";
import { isUsedAt, type Exit } from "./exits";
import { refuse } from "./refusal";

function isUnblamedSuccess(debt: ResourceDebt, { node }: Exit): boolean {
  const { body, resources } = debt.course;
  const isBlamed = resources.some(({ losses }) => losses.some(({ steps }) => steps.at(-1)?.node === node));
  if (node.instruction.kind !== "return" || isBlamed) return false;
  return debt.moves.some(
    ({ from, after }) => from === node && debt.isOwed(after) && !after.hasFailed && !isErrorExit(body.graph, after),
  );
}

/** `enqueue(&job->link)`: an intrusive list owns the whole object through a part of it. */
function givesAwayPart({ course: { body, holder } }: ResourceDebt, node: Node): boolean {
  const { instruction } = node;
  const isPart = (value: Value): boolean => {
    const object = value.kind === "address" && value.place.kind === "field" ? placeIn(baseOf(value.place)) : undefined;
    return object?.isPointer === true && mayLeadTo(keyOf(object), holder.key);
  };
  if (instruction.kind === "assign") return isPart(instruction.value);
  if (instruction.kind !== "call" || body.facts.resources.some(({ acquired }) => acquired.node === node)) return false;
  return instruction.callee.kind !== "api" && instruction.arguments.some(isPart);
}

/** A mapping or a texture that outlives the function can lead its owner back to what it was made from. */
function livesOnIn(debt: ResourceDebt, { acquired, losses, settledAt }: ResourceFacts): boolean {
  const endsHere = losses.some(({ isError }) => !isError) || [...settledAt].some(looksLikeRelease);
  return !endsHere && !debt.course.fills.has(acquired.node) && isUsedAt(debt, [acquired.node]);
}

/** `isNewRelease`: the finding itself says that a path which succeeds loses it. */
export function requireNoHiddenOwner(debt: ResourceDebt, exits: readonly Exit[], isNewRelease: boolean): void {
  const { body, fills } = debt.course;
  if (!isNewRelease && exits.some((exit) => isUnblamedSuccess(debt, exit)))
    refuse("a return that succeeds seems to lose it too, so its owner is not in sight");
  if (!isNewRelease && !exits.some(({ kind }) => kind === "end")) return;
  if ([...body.after(fills)].some((node) => givesAwayPart(debt, node))) refuse("a part of its object is given away");
  if (body.facts.resources.some((other) => livesOnIn(debt, other))) refuse("something made from it lives on");
}
