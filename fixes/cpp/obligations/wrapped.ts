/** The executor takes an `optional` or a view for the handle in it. Where a type is deduced, only its source tells which it is. */
import type { Project } from "../../../analysis/api/database";
import {
  callBehind,
  placeIn,
  valuesGivenTo,
  variableIn,
  viewpointOf,
  type Cfg,
  type Value,
} from "../../../analysis/api/ir";
import { makesView } from "../../../analysis/api/models";
import { baseName, isWrapper, type Type } from "../../../analysis/api/syntax";

/** How many copies and calls a value is traced through. Past that, it may be anything. */
const MAX_STEPS = 8;

export function isDeduced(type: Type | undefined): boolean {
  return !type || type.name.length === 0 || (type.indirections === 0 && /^(?:auto|decltype)$/.test(type.name[0] ?? ""));
}

export function wrapsHandle(type: Type | undefined): boolean {
  if (type?.indirections !== 0) return false;
  return type.templateArguments.length > 0 || isWrapper(type) || makesView(baseName(type));
}

/** Whether the value, as the graph's code has it, may be a wrapper around a handle. */
export function mayBeWrapped(project: Project, cfg: Cfg, value: Value, steps = MAX_STEPS): boolean {
  if (steps === 0 || placeIn(value)?.isWrapper) return true;
  const variable = variableIn(value);
  if (!variable) return false;
  if (!isDeduced(variable.type)) return isWrapperType(project, cfg, variable.type as Type);
  const callee = callBehind(cfg, value)?.instruction.callee;
  const givesWrapper = (called: Cfg | undefined): boolean => !called || mayReturnWrapper(project, called, steps - 1);
  if (callee?.kind === "project") return callee.candidates.some((outline) => givesWrapper(project.cfg(outline)));
  if (callee?.kind === "value") return lambdasIn(callee.value).some(givesWrapper);
  return valuesGivenTo(variable.cfg, variable).some((given) => mayBeWrapped(project, variable.cfg, given, steps - 1));
}

function isWrapperType({ symbols }: Project, { outline }: Cfg, type: Type): boolean {
  return wrapsHandle(symbols.resolve(type, viewpointOf(outline)).type);
}

function mayReturnWrapper(project: Project, cfg: Cfg, steps: number): boolean {
  if (!isDeduced(cfg.returnType)) return isWrapperType(project, cfg, cfg.returnType as Type);
  return cfg.nodes.some(
    ({ instruction }) =>
      instruction.kind === "return" && instruction.value && mayBeWrapped(project, cfg, instruction.value, steps),
  );
}

/** What a call of the value runs; undefined stands for what cannot be told. */
function lambdasIn(value: Value): (Cfg | undefined)[] {
  const variable = variableIn(value);
  const given = variable ? valuesGivenTo(variable.cfg, variable) : [value];
  return given.map((one) => (one.kind === "closure" ? one.cfg : undefined));
}
