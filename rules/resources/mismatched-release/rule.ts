import {
  fillingsOf,
  lifetimesIn,
  spellingBeside,
  symbolOf,
  writtenCallee,
  type Filling,
  type FunctionContext,
  type Project,
  type RuleContext,
} from "../../../analysis/api/database";
import { apiOf, isCall, pathKey, placeIn, type CallNode, type Cfg, type Place } from "../../../analysis/api/ir";
import { isHostLibrary, isHostMemory } from "../../../analysis/api/models";
import type { Fix } from "../../../fixes/fix";
import { subjectOf } from "../../common/leaks";
import { capitalize } from "../../common/traces";
import type { Check, Report, Rule } from "../../rule";
import { adoptionsIn, type Adoption } from "./default-deleter";
import { fittingRelease, useFittingRelease } from "./fix";
import { renameRelease, unfittingStore } from "./python";

/** What fills the member or global, if nothing that does so fits the call that releases it. */
type FillingSearch<Graph> = (project: Project, cfg: Graph, place: Place, release: CallNode) => Filling | undefined;
type Planner = (context: RuleContext, release: CallNode, filling: Filling) => Fix[];

function releasedPlace(node: CallNode): Place | undefined {
  const releases = apiOf(node)?.releases ?? [];
  const place = releases[0] && placeIn(node.instruction.arguments[releases[0].call.argument]);
  return releases.some(({ kind }) => kind.acquire.some(({ via }) => via === "subject")) ? undefined : place;
}

function unfittingFilling(project: Project, cfg: Cfg, place: Place): Filling | undefined {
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

function report(context: RuleContext, node: CallNode, filling: Filling, plan: Planner): Report[] {
  const { node: source, acquires } = filling;
  const api = apiOf(node);
  const { kind, call } = acquires;
  // Other handles have types of their own, so only a deliberate cast gets them here.
  if (!api || kind.representation !== "memory") return [];
  if (isHostMemory(kind) && isHostLibrary(api.library) && !context.facts.usesCuda) return [];
  const symbol = symbolOf(node.instruction.arguments[api.releases[0]?.call.argument ?? 0]);
  const { project, facts } = context;
  const [own, fitting] = [facts.cfg.nodes.includes(source), fittingRelease(acquires)];
  const from = own && apiOf(source) ? writtenCallee(project, facts.cfg, source) : call.name;
  const needed = spellingBeside(project, facts.cfg, own ? source : node, fitting) ?? fitting;
  return [
    {
      span: node.span,
      symbol,
      message: `${capitalize(kind.noun)} \`${symbol}\` comes from ${from}, so it needs ${needed}, not ${writtenCallee(project, facts.cfg, node)}`,
      trace: [
        { span: source.span, message: `${call.name} acquires it` },
        { span: node.span, message: `${api.name} cannot release it` },
      ],
      planFixes: () => plan(context, node, filling),
    },
  ];
}

function reportAdoption({ facts }: RuleContext, { node, value, owner, filling, release }: Adoption): Report[] {
  const { kind, call } = filling.acquires;
  if (kind.representation !== "memory" || call.via === "subject" || (isHostMemory(kind) && !facts.usesCuda)) return [];
  const symbol = symbolOf(value);
  const subject = subjectOf({ kind, symbol });
  const wrong = release ? `${release.instruction.name} of its deleter` : `delete of a std::${owner} with no deleter`;
  return [
    {
      span: node.span,
      symbol,
      message: `${subject} comes from ${call.name}, so it needs ${fittingRelease(filling.acquires)}, not the ${wrong}`,
      trace: [
        { span: filling.node.span, message: `${call.name} acquires it` },
        { span: node.span, message: `The std::${owner} will ${release ? "give it to its deleter" : "delete it"}` },
        ...(release ? [{ span: release.span, message: `${release.instruction.name} cannot release it` }] : []),
      ],
    },
  ];
}

function checkReleases<Graph extends Cfg>(search: FillingSearch<Graph>, plan: Planner): Check<FunctionContext<Graph>> {
  return (context) => {
    const { project, cfg } = context;
    const { mismatches } = lifetimesIn(project, cfg);
    return cfg.nodes.filter(isCall).flatMap((node) => {
      const acquired = mismatches.find((mismatch) => mismatch.node === node)?.acquired;
      const place = acquired ? undefined : releasedPlace(node);
      const filling = acquired
        ? { node: acquired.node as CallNode, acquires: acquired }
        : place && search(project, cfg, place, node);
      return filling ? report(context, node, filling, plan) : [];
    });
  };
}

function checkAdoptions(context: FunctionContext): Report[] {
  return adoptionsIn(context.project, context.cfg).flatMap((adoption) => reportAdoption(context, adoption));
}

export const mismatchedRelease: Rule = {
  id: "mismatched-release",
  severity: "error",
  summary: "Memory is released by a call that does not fit its allocation.",
  check: (code) => {
    code.in("cpp").functions(checkReleases(unfittingFilling, useFittingRelease));
    code.in("cpp").functions(checkAdoptions);
    code.in("python").functions(checkReleases(unfittingStore, renameRelease));
  },
};
