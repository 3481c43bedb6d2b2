import { isHostLibrary, isHostMemory } from "../../analysis/catalog/lookup";
import type { Graph } from "../../analysis/flow/graph";
import { apiOf, isCall, pathKey, placeIn, type CallNode } from "../../analysis/flow/search";
import { fillingsOf, type Filling } from "../../analysis/project/holders";
import { lifetimesIn } from "../../analysis/project/lifetimes";
import type { Project } from "../../analysis/project/project";
import { isPythonGraph } from "../../analysis/python/notes";
import { symbolOf } from "../../analysis/walk/resources";
import { subjectOf } from "../leaks";
import type { Report, Rule, RuleContext } from "../rule";
import { capitalize } from "../story";
import { adoptionsIn, type Adoption } from "./default-deleter";
import { fittingRelease, useFittingRelease } from "./fix";
import { renameRelease, unfittingStore } from "./python";

/** What fills the member or global that the call releases, if nothing that does so fits the call. */
function unfittingFilling(project: Project, graph: Graph, node: CallNode): Filling | undefined {
  const releases = apiOf(node)?.releases ?? [];
  const place = releases[0] && placeIn(node.instruction.arguments[releases[0].call.argument]);
  if (!place || releases.some(({ kind }) => kind.acquire.some(({ via }) => via === "subject"))) return undefined;
  if (isPythonGraph(graph)) return unfittingStore(project, graph, place, node);
  const fillings = fillingsOf(project, graph, place) ?? [];
  const kinds = new Set(fillings.map(({ acquires }) => acquires.kind));
  const fits = (release: CallNode): boolean =>
    apiOf(release)?.releases.some(
      ({ kind, call }) =>
        kinds.has(kind) && pathKey(placeIn(release.instruction.arguments[call.argument])) === pathKey(place),
    ) === true;
  // Code that chooses between two releases knows of another source than the one in sight.
  return kinds.size === 1 && !graph.nodes.filter(isCall).some(fits) ? fillings[0] : undefined;
}

function report(context: RuleContext, node: CallNode, filling: Filling): Report[] {
  const { node: source, acquires } = filling;
  const api = apiOf(node);
  const { kind, call } = acquires;
  // Other handles have types of their own, so only a deliberate cast gets them here.
  if (!api || kind.representation !== "memory") return [];
  if (isHostMemory(kind) && isHostLibrary(api.library) && !context.facts.usesCuda) return [];
  const symbol = symbolOf(node.instruction.arguments[api.releases[0]?.call.argument ?? 0]);
  return [
    {
      span: node.span,
      symbol,
      message: `${capitalize(kind.noun)} \`${symbol}\` comes from ${call.name}, so it needs ${fittingRelease(acquires)}, not ${api.name}`,
      trace: [
        { span: source.span, message: `${call.name} acquires it` },
        { span: node.span, message: `${api.name} cannot release it` },
      ],
      planFixes: () => (isPythonGraph(context.facts.graph) ? renameRelease : useFittingRelease)(context, node, filling),
    },
  ];
}

function reportAdoption({ facts }: RuleContext, { node, value, owner, filling }: Adoption): Report[] {
  const { kind, call } = filling.acquires;
  if (kind.representation !== "memory" || call.via === "subject" || (isHostMemory(kind) && !facts.usesCuda)) return [];
  const symbol = symbolOf(value);
  const subject = subjectOf({ kind, symbol });
  return [
    {
      span: node.span,
      symbol,
      message: `${subject} comes from ${call.name}, so it needs ${fittingRelease(filling.acquires)}, not the delete of a std::${owner} with no deleter`,
      trace: [
        { span: filling.node.span, message: `${call.name} acquires it` },
        { span: node.span, message: `The std::${owner} will delete it` },
      ],
    },
  ];
}

export const mismatchedRelease: Rule = {
  id: "mismatched-release",
  severity: "error",
  summary: "Memory is released by a call that does not fit its allocation.",
  readsPython: true,
  check: (context) => {
    const { project, facts } = context;
    const { mismatches } = lifetimesIn(project, facts.graph);
    const byCalls = facts.graph.nodes.filter(isCall).flatMap((node) => {
      const acquired = mismatches.find((mismatch) => mismatch.node === node)?.acquired;
      const filling = acquired
        ? { node: acquired.node as CallNode, acquires: acquired }
        : unfittingFilling(project, facts.graph, node);
      return filling ? report(context, node, filling) : [];
    });
    const adoptions = isPythonGraph(facts.graph) ? [] : adoptionsIn(project, facts.graph);
    return [...byCalls, ...adoptions.flatMap((adoption) => reportAdoption(context, adoption))];
  },
};
