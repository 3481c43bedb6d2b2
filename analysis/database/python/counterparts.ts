/** A wrapper that gives out a handle, beside one that is named for taking it back and does not. */
import type { Acquired } from "../../checkers/resources/resources";
import type { PythonFunction } from "../../frontends/python/definitions";
import type { PythonCfg } from "../../frontends/python/notes";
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
  return siblings.filter((one) => one.parameters.length > 0 && isReleaseOf(one.name, name));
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

/** The function that the callers of this one would give the handle to, in vain. */
export function idleCounterpart(project: Project, cfg: PythonCfg, acquired: Acquired): PythonFunction | undefined {
  const { node, kind, call } = acquired;
  const { definition } = cfg.notes;
  const counterparts = definition.isNested ? [] : counterpartsOf(project, definition);
  if (counterparts.length === 0) return undefined;
  const flows = flowsFrom(project, cfg, node, kind);
  const isLeftToCaller = ({ escapes, holders }: HandleFlow): boolean =>
    escapes.length === 0 && fateOf(project, holders, kind)?.releasers.size === 0;
  // A registration is ended by naming its subject again.
  const paths = call.via === "subject" ? [[]] : flows.flatMap(({ results }) => results.map(({ path }) => path));
  const isIdle =
    paths.length > 0 && counterparts.every((one) => ignores(project, one, kind, paths)) && flows.every(isLeftToCaller);
  return isIdle ? counterparts[0] : undefined;
}
