/** Gives the search for late uses what it must know of callees. */
import { haveSameItems } from "../base/memo";
import { orUnreadable, readable } from "../base/unreadable";
import { needsAlive, sureReleases, type Callees, type SureRelease } from "../checkers/use-after-release/callees";
import { followLifetimes, type Lifetimes } from "../checkers/use-after-release/lifetimes";
import { atWorst } from "../engine/worst-view";
import type { Cfg } from "../ir/cfg";
import { isCall, pathKey, valuesGivenTo, variableIn, type CallNode } from "../ir/search";
import { isReleaseName } from "../models/naming";
import type { FunctionOutline } from "../syntax/outline-types";
import { perProject } from "./per-project";
import type { Project } from "./project";

/** How many wrappers may lie between a call and the release or use. */
const DEPTH = 2;
const NO_CALLEES: Callees = { releases: () => [], uses: () => false };

function areSameReleases(one: readonly SureRelease[], other: readonly SureRelease[]): boolean {
  const flat = (list: readonly SureRelease[]): unknown[] => list.flatMap(({ argument, api }) => [argument, api]);
  return haveSameItems(flat(one), flat(other));
}

function calleesAt(depth: number): (project: Project) => Callees {
  if (depth === 0) return () => NO_CALLEES;
  const deeper = calleesAt(depth - 1);
  const releases = perProject((project, outline: FunctionOutline) => {
    const mayRelease = outline.parameters.length > 0 && [...outline.mentions].some(isReleaseName);
    const cfg = mayRelease ? project.cfg(outline) : undefined;
    const releasesParameter = (node: CallNode): boolean =>
      node.instruction.arguments.some((value) => variableIn(value)?.role === "parameter") &&
      sureReleases(node, deeper(project)).some(
        ({ argument }) => variableIn(node.instruction.arguments[argument])?.role === "parameter",
      );
    return cfg?.nodes.filter(isCall).some(releasesParameter)
      ? followLifetimes(cfg, project.summaryProvider, deeper(project), true).releases
      : [];
  }, areSameReleases);
  const used = perProject((project, outline: FunctionOutline): boolean[] => {
    const cfg = project.cfg(outline);
    const calls = cfg?.nodes.filter(isCall) ?? [];
    return (cfg?.parameters ?? []).map(
      (parameter) =>
        cfg !== undefined &&
        valuesGivenTo(cfg, parameter).length === 0 &&
        !calls.some(({ instruction }) =>
          instruction.arguments.some((value) => value.kind === "address" && pathKey(value.place) === parameter.id),
        ) &&
        calls.some((node) =>
          node.instruction.arguments.some(
            (value, at) => variableIn(value) === parameter && needsAlive(node, at, deeper(project)),
          ),
        ),
    );
  }, haveSameItems);
  return (project) => ({
    releases: (outline) => releases(project, outline),
    uses: (outline, argument) => used(project, outline)[argument] ?? false,
  });
}

const calleesOf = calleesAt(DEPTH);

const lifetimes = perProject((project, cfg: Cfg) =>
  orUnreadable(() => followLifetimes(cfg, project.summaryProvider, calleesOf(project))),
);

/** Throws `Unreadable`. */
export function lifetimesIn(project: Project, cfg: Cfg): Lifetimes {
  return readable(lifetimes(project, cfg));
}

/** As judging a fix needs them: any call may throw. */
export const lifetimesAtWorstIn = perProject((project, cfg: Cfg) =>
  orUnreadable(() => followLifetimes(cfg, atWorst(project.summaryProvider), calleesOf(project))),
);
