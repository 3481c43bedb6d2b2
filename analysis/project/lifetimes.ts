/** Gives the search for late uses what it must know of callees. */
import type { Graph } from "../flow/graph";
import { isCall, pathKey, valuesGivenTo, variableIn, type CallNode } from "../flow/search";
import { haveSameItems } from "../memo";
import type { FunctionOutline } from "../syntax/outline-types";
import { orUnreadable, readable } from "../syntax/unreadable";
import { RELEASING_NAME } from "../walk/call";
import {
  followLifetimes,
  needsAlive,
  sureReleases,
  type Callees,
  type Lifetimes,
  type SureRelease,
} from "../walk/lifetimes";
import { atWorst } from "../walk/worst-view";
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
    const mayRelease = outline.parameters.length > 0 && [...outline.mentions].some((name) => RELEASING_NAME.test(name));
    const graph = mayRelease ? project.graph(outline) : undefined;
    const releasesParameter = (node: CallNode): boolean =>
      node.instruction.arguments.some((value) => variableIn(value)?.role === "parameter") &&
      sureReleases(node, deeper(project)).some(
        ({ argument }) => variableIn(node.instruction.arguments[argument])?.role === "parameter",
      );
    return graph?.nodes.filter(isCall).some(releasesParameter)
      ? followLifetimes(graph, project.knowledge, deeper(project), true).releases
      : [];
  }, areSameReleases);
  const used = perProject((project, outline: FunctionOutline): boolean[] => {
    const graph = project.graph(outline);
    const calls = graph?.nodes.filter(isCall) ?? [];
    return (graph?.parameters ?? []).map(
      (parameter) =>
        graph !== undefined &&
        valuesGivenTo(graph, parameter).length === 0 &&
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

const lifetimes = perProject((project, graph: Graph) =>
  orUnreadable(() => followLifetimes(graph, project.knowledge, calleesOf(project))),
);

/** Throws `Unreadable`. */
export function lifetimesIn(project: Project, graph: Graph): Lifetimes {
  return readable(lifetimes(project, graph));
}

/** As judging a fix needs them: any call may throw. */
export const lifetimesAtWorstIn = perProject((project, graph: Graph) =>
  orUnreadable(() => followLifetimes(graph, atWorst(project.knowledge), calleesOf(project))),
);
