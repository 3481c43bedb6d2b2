/** The walk takes an `optional` or a view for the handle in it. Where a type is deduced, only its source tells which it is. */
import type { Graph, Value } from "../../../analysis/flow/graph";
import { MAKES_VIEW } from "../../../analysis/flow/lower-standard";
import { callBehind, placeIn, valuesGivenTo, variableIn } from "../../../analysis/flow/search";
import { isWrapper } from "../../../analysis/flow/types";
import type { Project } from "../../../analysis/project/project";
import { viewpointOf } from "../../../analysis/project/symbols";
import { baseName, type Type } from "../../../analysis/syntax/declarators";

/** How many copies and calls a value is traced through. Past that, it may be anything. */
const MAX_STEPS = 8;

export function isDeduced(type: Type | undefined): boolean {
  return !type || type.name.length === 0 || (type.indirections === 0 && /^(?:auto|decltype)$/.test(type.name[0] ?? ""));
}

export function wrapsHandle(type: Type | undefined): boolean {
  if (type?.indirections !== 0) return false;
  return type.templateArguments.length > 0 || isWrapper(type) || MAKES_VIEW.test(baseName(type));
}

/** Whether the value, as the graph's code has it, may be a wrapper around a handle. */
export function mayBeWrapped(project: Project, graph: Graph, value: Value, steps = MAX_STEPS): boolean {
  if (steps === 0 || placeIn(value)?.isWrapper) return true;
  const variable = variableIn(value);
  if (!variable) return false;
  if (!isDeduced(variable.type)) return isWrapperType(project, graph, variable.type as Type);
  const callee = callBehind(graph, value)?.instruction.callee;
  const givesWrapper = (called: Graph | undefined): boolean => !called || mayReturnWrapper(project, called, steps - 1);
  if (callee?.kind === "project") return callee.candidates.some((outline) => givesWrapper(project.graph(outline)));
  if (callee?.kind === "value") return lambdasIn(callee.value).some(givesWrapper);
  return valuesGivenTo(variable.graph, variable).some((given) =>
    mayBeWrapped(project, variable.graph, given, steps - 1),
  );
}

function isWrapperType({ symbols }: Project, { outline }: Graph, type: Type): boolean {
  return wrapsHandle(symbols.resolve(type, viewpointOf(outline)).type);
}

function mayReturnWrapper(project: Project, graph: Graph, steps: number): boolean {
  if (!isDeduced(graph.returnType)) return isWrapperType(project, graph, graph.returnType as Type);
  return graph.nodes.some(
    ({ instruction }) =>
      instruction.kind === "return" && instruction.value && mayBeWrapped(project, graph, instruction.value, steps),
  );
}

/** What a call of the value runs; undefined stands for what cannot be told. */
function lambdasIn(value: Value): (Graph | undefined)[] {
  const variable = variableIn(value);
  const given = variable ? valuesGivenTo(variable.graph, variable) : [value];
  return given.map((one) => (one.kind === "closure" ? one.graph : undefined));
}
