import { ownerMadeBy, type ResourceFacts, type RuleContext } from "../../../analysis/api/database";
import { placeIn, type Cfg } from "../../../analysis/api/ir";
import { isHostMemory } from "../../../analysis/api/models";
import { acquisitionTrace, subjectOf } from "../../common/leaks";
import type { Report, Rule } from "../../rule";
import { ownWithUniquePointer } from "./fix";
import { globalLeaksInPython } from "./python";

/** The caller may own what an accessor gives, also where a lambda of the accessor has made it. */
function isReturned(cfg: Cfg | undefined, name: string): boolean {
  return (cfg?.nodes ?? []).some(({ instruction }) => {
    const place = instruction.kind === "return" ? placeIn(instruction.value) : undefined;
    return place?.kind === "global" && place.name === name;
  });
}

function report(context: RuleContext, { acquired, home, losses }: ResourceFacts): Report[] {
  const { project, facts } = context;
  const { cfg } = facts;
  // A function-local static is no declared global: it is kept for the life of the process on purpose.
  if (home?.kind !== "global" || !project.symbols.global(home.name, cfg.outline.span.path)) return [];
  if (isReturned(project.cfg(cfg.outline), home.name)) return [];
  const { node, kind, through } = acquired;
  const owner = node.syntax && ownerMadeBy(project, cfg, node.syntax);
  if ((isHostMemory(kind) && !owner) || through === "inferred" || losses.length > 0) return [];
  if (project.ownership.isReleasedSomewhere(home, cfg.outline)) return [];
  return [
    {
      span: node.span,
      symbol: home.name,
      message: owner
        ? `The ${owner.name} in the global \`${home.name}\` is never deleted, so its destructor releases nothing`
        : `${subjectOf({ ...acquired, symbol: home.name })} is held by a global, and nothing releases it`,
      trace: acquisitionTrace(context, acquired),
      planFixes: () =>
        owner && kind.id === "host-object" ? ownWithUniquePointer({ ...context, path: node.span.path }, home.name) : [],
    },
  ];
}

function check(context: RuleContext): Report[] {
  return context.facts.resources.flatMap((resource) => report(context, resource));
}

export const globalLeak: Rule = {
  id: "global-leak",
  severity: "info",
  summary: "A global owns a resource that nothing releases.",
  check: (code) => {
    code.in("cpp").functions(check);
    code.in("python").functions(globalLeaksInPython);
  },
};
