import {
  fillingsOf,
  lifetimesIn,
  symbolOf,
  type Filling,
  type Project,
  type RuleContext,
} from "../../../analysis/api/database";
import { apiOf, isCall, pathKey, placeIn, type CallNode, type Cfg } from "../../../analysis/api/ir";
import { isHostLibrary, isHostMemory } from "../../../analysis/api/models";
import { isPythonCfg } from "../../../analysis/api/python";
import { subjectOf } from "../../common/leaks";
import { capitalize } from "../../common/traces";
import type { Report, Rule } from "../../rule";
import { adoptionsIn, type Adoption } from "./default-deleter";
import { fittingRelease, useFittingRelease } from "./fix";
import { renameRelease, unfittingStore } from "./python";

/** What fills the member or global that the call releases, if nothing that does so fits the call. */
function unfittingFilling(project: Project, cfg: Cfg, node: CallNode): Filling | undefined {
  const releases = apiOf(node)?.releases ?? [];
  const place = releases[0] && placeIn(node.instruction.arguments[releases[0].call.argument]);
  if (!place || releases.some(({ kind }) => kind.acquire.some(({ via }) => via === "subject"))) return undefined;
  if (isPythonCfg(cfg)) return unfittingStore(project, cfg, place, node);
  const fillings = fillingsOf(project, cfg, place) ?? [];
  const kinds = new Set(fillings.map(({ acquires }) => acquires.kind));
  const fits = (release: CallNode): boolean =>
    apiOf(release)?.releases.some(
      ({ kind, call }) =>
        kinds.has(kind) && pathKey(placeIn(release.instruction.arguments[call.argument])) === pathKey(place),
    ) === true;
  // Code that chooses between two releases knows of another source than the one that was found.
  return kinds.size === 1 && !cfg.nodes.filter(isCall).some(fits) ? fillings[0] : undefined;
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
      planFixes: () => (isPythonCfg(context.facts.cfg) ? renameRelease : useFittingRelease)(context, node, filling),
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
    const { mismatches } = lifetimesIn(project, facts.cfg);
    const byCalls = facts.cfg.nodes.filter(isCall).flatMap((node) => {
      const acquired = mismatches.find((mismatch) => mismatch.node === node)?.acquired;
      const filling = acquired
        ? { node: acquired.node as CallNode, acquires: acquired }
        : unfittingFilling(project, facts.cfg, node);
      return filling ? report(context, node, filling) : [];
    });
    const adoptions = isPythonCfg(facts.cfg) ? [] : adoptionsIn(project, facts.cfg);
    return [...byCalls, ...adoptions.flatMap((adoption) => reportAdoption(context, adoption))];
  },
};
