import { baseName, PRIMITIVES, type Declared } from "../../../syntax/declarators";
import type { FunctionOutline } from "../../../syntax/outline-types";
import type { Typed } from "./expression";

/** Positive where the types are seen to fit, negative where they are seen not to. */
function fit({ type: wanted }: Declared, { value, type: given }: Typed): number {
  const isPointer = value.kind === "address" || given?.category === "pointer";
  if (isPointer && wanted.indirections === 0)
    return wanted.templateArguments.length > 0 || PRIMITIVES.has(baseName(wanted)) ? -3 : -1;
  if (!given) return Number(isPointer);
  const isSameShape = given.type.indirections === wanted.indirections;
  return Number(isSameShape) + (baseName(given.type) === baseName(wanted) ? 2 : 0);
}

/** The definitions that a call may mean. Default arguments may stand in a declaration alone, so too few can fit. */
export function chooseOverloads(outlines: readonly FunctionOutline[], items: readonly Typed[]): FunctionOutline[] {
  const requiredBy = ({ parameters, variadic }: FunctionOutline): number =>
    parameters.filter(({ hasInitializer }) => !hasInitializer).length - Number(variadic);
  const possible = outlines
    .filter(({ parameters, variadic }) => variadic || items.length <= parameters.length)
    .filter((outline) => !outline.enclosingClass || items.length >= requiredBy(outline));
  const scores = possible.map((outline) => {
    const { parameters } = outline;
    const typeScore = items.reduce((sum, item, at) => sum + (parameters[at] ? fit(parameters[at], item) : 0), 0);
    return (items.length < requiredBy(outline) ? -100 : 0) + typeScore;
  });
  const best = Math.max(...scores);
  return possible.filter((_, at) => scores[at] === best);
}
