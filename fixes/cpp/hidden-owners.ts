/** Signs that a resource which seems lost on a path that succeeds has an owner after all. A release would break that code. */
import { isErrorExit, type ResourceFacts } from "../../analysis/api/database";
import { baseOf, placeIn, type Node, type Value } from "../../analysis/api/ir";
import { refuse } from "../refusal";
import { isUsedAt, type Exit } from "./exits";
import { keyOf, looksLikeRelease, mayLeadTo } from "./obligations/places";
import type { ResourceObligation } from "./obligations/resource-obligation";

function isUnblamedSuccess(obligation: ResourceObligation, { node }: Exit): boolean {
  const { body, resources } = obligation.ownership;
  const isBlamed = resources.some(({ losses }) => losses.some(({ steps }) => steps.at(-1)?.node === node));
  if (node.instruction.kind !== "return" || isBlamed) return false;
  return obligation.moves.some(
    ({ from, after }) => from === node && obligation.isOwed(after) && !after.hasFailed && !isErrorExit(body.cfg, after),
  );
}

/** `enqueue(&job->link)`: an intrusive list owns the whole object through a part of it. */
function givesAwayPart({ ownership: { body, holder } }: ResourceObligation, node: Node): boolean {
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
function livesOnIn(obligation: ResourceObligation, { acquired, losses, settledAt }: ResourceFacts): boolean {
  const endsHere = losses.some(({ isError }) => !isError) || [...settledAt].some(looksLikeRelease);
  return !endsHere && !obligation.ownership.fills.has(acquired.node) && isUsedAt(obligation, [acquired.node]);
}

/** `isNewRelease`: the finding itself says that a path which succeeds loses it. */
export function requireNoHiddenOwner(
  obligation: ResourceObligation,
  exits: readonly Exit[],
  isNewRelease: boolean,
): void {
  const { body, fills } = obligation.ownership;
  if (!isNewRelease && exits.some((exit) => isUnblamedSuccess(obligation, exit)))
    refuse("a return that succeeds seems to lose it too, so its owner is not in sight");
  if (!isNewRelease && !exits.some(({ kind }) => kind === "end")) return;
  if ([...body.after(fills)].some((node) => givesAwayPart(obligation, node)))
    refuse("a part of its object is given away");
  if (body.facts.resources.some((other) => livesOnIn(obligation, other))) refuse("something made from it lives on");
}
