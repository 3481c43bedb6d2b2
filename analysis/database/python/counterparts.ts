/** A wrapper that gives out a handle, beside one that is named for taking it back and does not. */
import type { Acquired } from "../../checkers/resources/resources";
import { acquires } from "../../engine/summary-types";
import type { PythonFunction } from "../../frontends/python/definitions";
import type { PythonCfg } from "../../frontends/python/notes";
import { successors, type Cfg, type Node, type Variable } from "../../ir/cfg";
import { apiOf, partsOf, placeIn, variableIn } from "../../ir/search";
import { isReleaseOf } from "../../models/python/counterparts";
import type { ResourceKind } from "../../models/types";
import type { Project } from "../project";
import type { AccessPath } from "./access-paths";
import { flowsFrom } from "./acquisitions";
import { HandleFlow } from "./handle-flow";
import { fateOf } from "./holders";
import { isOverridden, methodsOf } from "./teardowns";

function counterpartsOf(project: Project, { name, enclosingClass, locals }: PythonFunction): PythonFunction[] {
  const siblings = enclosingClass
    ? methodsOf(project, enclosingClass)
    : [...locals.module.functions.values()].filter((one) => !one.enclosingClass && !one.isNested);
  const takesHandle = ({ signature, receives }: PythonFunction): boolean => {
    const first = signature[Number(receives !== undefined)];
    return first !== undefined && !first.fallback;
  };
  return siblings.filter((one) => takesHandle(one) && isReleaseOf(one.name, name));
}

/** Whether no handle at those paths in its arguments is released, kept or handed on. */
function ignores(project: Project, release: PythonFunction, kind: ResourceKind, paths: readonly AccessPath[]): boolean {
  const { mentions, specifiers } = release;
  const cfg = project.cfg(release);
  const isAbstract = specifiers.has("abstractmethod") || mentions.has("NotImplementedError");
  if (!cfg || isAbstract || isOverridden(project, release)) return false;
  // It may find the handle by other means than its argument.
  if (kind.release.some(({ name }) => mentions.has(name))) return false;
  const flow = new HandleFlow(project, kind);
  flow.startIn(cfg);
  const optional = release.signature.filter(({ fallback }) => fallback).map(({ name }) => name);
  const takers = cfg.parameters.filter(({ name }, at) => at === 0 || !optional.includes(name));
  for (const parameter of takers) for (const path of paths) flow.hold(parameter, path);
  const { releasers, holders, escapes, results } = flow.run();
  return releasers.size + holders.length + escapes.length + results.length === 0;
}

/** Whether tests of the option alone can lead the function to its end with nothing done. */
function idlesBy({ nodes }: Cfg, option: Variable): boolean {
  const isTest = ({ instruction }: Node): boolean => {
    const read = instruction.kind === "branch" ? partsOf(instruction.condition).filter(placeIn) : [];
    return read.length > 0 && read.every((value) => variableIn(value) === option);
  };
  const test = nodes.find(({ instruction }) => instruction.kind === "branch");
  const actsFirst = nodes
    .slice(0, test?.index)
    .some(({ instruction: one }) => one.kind === "call" && one.callee.kind !== "borrower" && one.arguments.length > 0);
  if (!test || !isTest(test) || actsFirst) return false;
  const ahead = new Set([test]);
  for (const node of ahead) {
    const { instruction } = node;
    if (instruction.kind === "return") return true;
    if (instruction.kind === "skip" || isTest(node)) for (const next of successors(node)) ahead.add(next);
  }
  return false;
}

/** The option of both wrappers, such as a stream, for some value of which the handle is made and not released. */
function optionThatSkips(
  project: Project,
  acquirer: PythonFunction,
  release: PythonFunction,
  kind: ResourceKind,
): string | undefined {
  const cfg = project.cfg(release);
  const outcomes = project.summaryProvider.summary(acquirer)?.outcomes ?? [];
  const alwaysAcquires = outcomes.every((outcome) => outcome.exit !== "success" || acquires(outcome));
  const releases = cfg?.nodes.some((node) => apiOf(node)?.releases.some((row) => row.kind.id === kind.id));
  if (!cfg || !alwaysAcquires || !releases) return undefined;
  const isShared = ({ name }: Variable): boolean => acquirer.parameters.some((one) => one.name === name);
  return cfg.parameters.slice(1).find((option) => isShared(option) && idlesBy(cfg, option))?.name;
}

export interface IdleCounterpart {
  readonly release: PythonFunction;
  /** It does release, but not for every value of this parameter. */
  readonly option?: string;
}

/** The function that the callers of this one would give the handle to, in vain. */
export function idleCounterpart(project: Project, cfg: PythonCfg, acquired: Acquired): IdleCounterpart | undefined {
  const { node, kind, call } = acquired;
  const { definition } = cfg.notes;
  const [release, ...others] = definition.isNested ? [] : counterpartsOf(project, definition);
  if (!release || others.length > 0) return undefined;
  const flows = flowsFrom(project, cfg, node, kind);
  // A registration is ended by naming its subject again.
  const paths = call.via === "subject" ? [[]] : flows.flatMap(({ results }) => results.map(({ path }) => path));
  const option = paths.length > 0 ? optionThatSkips(project, definition, release, kind) : undefined;
  const isIdle = option !== undefined || (paths.length > 0 && ignores(project, release, kind, paths));
  const isLeftToCaller = ({ escapes, holders }: HandleFlow): boolean =>
    escapes.length === 0 && fateOf(project, holders, kind)?.releasers.size === 0;
  return isIdle && flows.every(isLeftToCaller) ? { release, option } : undefined;
}
