/** Which call a tested value comes from, by the order of the text. */
import { flatMap } from "../base/collections";
import type { Cfg, Node, Value, Variable } from "./cfg";
import { partsOf, variableIn } from "./search";

/** How many nodes before a test its call is looked for. Code tests a result at once, or after a line of logging. */
const MAX_DISTANCE = 60;

function variablesIn(values: readonly (Value | undefined)[]): Variable[] {
  return flatMap(flatMap(values, partsOf), (part) => variableIn(part) ?? []);
}

/**
 * Whether the branch looks at what the call gave, be it through other calls, and at no result that came about without
 * it. Numbers that it is combined with do not count.
 */
export function testsResultOf({ nodes }: Cfg, test: Node, call: Node): boolean {
  if (test.instruction.kind !== "branch" || call.instruction.kind !== "call" || !call.instruction.result) return false;
  if (test.index < call.index || test.index - call.index > MAX_DISTANCE) return false;
  const derived = new Set([call.instruction.result]);
  const foreign = new Set<Variable>();
  for (const { instruction } of nodes.slice(Math.max(0, call.index - MAX_DISTANCE), test.index)) {
    if (instruction === call.instruction || (instruction.kind !== "call" && instruction.kind !== "assign")) continue;
    const isCall = instruction.kind === "call";
    const target = isCall ? instruction.result : instruction.target.kind === "variable" && instruction.target.variable;
    if (!target) continue;
    const sources = variablesIn(isCall ? [instruction.receiver, ...instruction.arguments] : [instruction.value]);
    const isDerived = sources.some((source) => derived.has(source));
    const isForeign = isCall ? !isDerived : sources.some((source) => foreign.has(source));
    if (isDerived) derived.add(target);
    else derived.delete(target);
    if (isForeign) foreign.add(target);
    else foreign.delete(target);
  }
  const tested = variablesIn([test.instruction.condition]);
  return tested.some((variable) => derived.has(variable)) && !tested.some((variable) => foreign.has(variable));
}
