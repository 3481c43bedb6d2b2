/** Each acquisition gets one verdict, however many exits lose it. The leak rules and their fixes share it. */
import type { FunctionFacts } from "../checkers/function-facts";
import type { Home, Loss, ResourceFacts } from "../checkers/resources/losses";
import type { Acquired } from "../checkers/resources/resources";
import { lastEnding } from "../engine/exits";
import type { Cfg, Value } from "../ir/cfg";
import { isMain } from "../ir/main";
import { isRepetition, placeIn, variableIn } from "../ir/search";
import { symbolOf } from "../ir/symbol-names";
import { isHostMemory } from "../models/lookup";
import { fieldOf } from "../syntax/parser";
import { ancestorsOf } from "../syntax/tree";
import { isAlwaysGivenAddress } from "./call-sites";
import type { RuleContext } from "./contexts";
import type { UnreleasedMember } from "./front-end";
import { perProject } from "./per-project";
import type { Project } from "./project";
import { endsProcess } from "./unresolved-control";

export interface Lost {
  /** `unfinished`: in a member, when the constructor throws. `always`: although nothing failed. */
  readonly kind: "unfinished" | "always" | "onError";
  readonly resource: ResourceFacts;
  /** The path to tell. */
  readonly loss: Loss;
}

export interface Forgotten extends UnreleasedMember {
  readonly kind: "forgotten";
  readonly resource: ResourceFacts;
}

type Verdict = Lost | Forgotten;

function isFieldAddress(value: Value): boolean {
  return value.kind === "address" && value.place.kind === "field";
}

/**
 * The field of a C struct that the acquisition goes straight into, and that the function does not name again. Wherever
 * copies of the struct go, whoever releases it must name that field.
 */
function fieldFilledBy(cfg: Cfg, { node, argument, through, kind }: Acquired): Home | undefined {
  // A wrapper may put the handle in a second field too, and the release may name that one.
  const given = node.instruction.kind === "call" ? node.instruction.arguments : [];
  if (through !== "api" && given.filter(isFieldAddress).length > 1) return undefined;
  // Host memory may come from an arena, which is released whole.
  if (isHostMemory(kind)) return undefined;
  const next = node.next?.instruction;
  const place = argument ? placeIn(argument) : next?.kind === "assign" ? next.target : undefined;
  const owner = place?.kind === "field" && typeof place.owner === "object" ? place.owner : undefined;
  if (place?.kind !== "field" || !owner || owner.prototypes.length > 0 || place.owning) return undefined;
  const isNamedOnce = cfg.syntax.tokens.filter(({ text }) => text === place.name).length === 1;
  return isNamedOnce ? { kind: "field", name: place.name, owner } : undefined;
}

function forgotten(project: Project, facts: FunctionFacts, resource: ResourceFacts): Forgotten | undefined {
  const { acquired } = resource;
  const home = resource.home ?? (resource.losses.length === 0 ? fieldFilledBy(facts.cfg, acquired) : undefined);
  if (home?.kind === "global" || acquired.through === "inferred") return undefined;
  const { cfg } = facts;
  const member = project.frontEnd(cfg.outline.span.path).unreleasedMember(cfg, resource, home);
  return member && { kind: "forgotten", resource, ...member };
}

/** It is stored under `if (out)`, just before the path ends, and no caller leaves `out` out. */
function lacksOnlyAnOutput(project: Project, cfg: Cfg, { symbol }: Acquired, { isError, steps }: Loss): boolean {
  const isUsual = !isError && (steps.at(-1)?.kind === "ends" || steps.at(-1)?.node === lastEnding(cfg));
  return (
    isUsual &&
    cfg.nodes.some(({ instruction, syntax }) => {
      if (
        instruction.kind !== "assign" ||
        instruction.target.kind !== "pointee" ||
        symbolOf(instruction.value) !== symbol
      )
        return false;
      const output = variableIn(instruction.target.pointer);
      const tests = ancestorsOf(syntax).flatMap((outer) => fieldOf(outer, "condition") ?? []);
      const words = tests
        .flatMap((test) => cfg.syntax.tokensOf(test))
        .map(({ text }) => text)
        .join("");
      const asksForIt = output && new RegExp(`^\\(${output.name}(?:!=(?:nullptr|NULL|0))?\\)$`).test(words);
      return asksForIt && isAlwaysGivenAddress(project, cfg, cfg.parameters.indexOf(output));
    })
  );
}

function judge(project: Project, facts: FunctionFacts, resource: ResourceFacts): Verdict | undefined {
  const { acquired } = resource;
  const frontEnd = project.frontEnd(facts.cfg.outline.span.path);

  // The call that describes a failure fails again. Making it at all is the fault of `repeated-call`.
  if (resource.losses.length > 0 && isRepetition(facts.cfg, acquired.node)) return undefined;
  if (resource.losses.length > 0 && frontEnd.isExpectedToAcquireNothing(facts.cfg, acquired.node)) return undefined;
  const through = acquired.call.recovers ? undefined : acquired.kind.acquire.find(({ recovers }) => recovers)?.recovers;
  const isRecoverable =
    facts.resources.some((other) => other.acquired.kind.id === through) &&
    project.ownership.recoversHandles(acquired.kind, facts.cfg.outline.span.path);
  const losses = resource.losses.filter(
    (loss) =>
      (!isRecoverable || (loss.isError && acquired.through === "api")) &&
      !endsProcess(project, facts.cfg, loss) &&
      !lacksOnlyAnOutput(project, facts.cfg, acquired, loss),
  );
  // Retaining into one variable again and again raises the count on purpose.
  if (acquired.call.recovers && losses.some(({ overwrittenAt }) => overwrittenAt === acquired.node)) return undefined;
  const isCuda = !isHostMemory(acquired.kind) && acquired.through !== "inferred";
  if (!isCuda && !facts.usesCuda) return undefined;
  const lost = (kind: Lost["kind"], loss: Loss | undefined): Lost | undefined => loss && { kind, resource, loss };
  return (
    (isRecoverable ? undefined : forgotten(project, facts, resource)) ??
    lost(
      "unfinished",
      losses.find((loss) => loss.isInUnfinishedObject),
    ) ??
    lost(
      "always",
      losses.find((loss) => !loss.isError && !loss.sawFailure),
    ) ??
    lost("onError", isMain(facts.cfg) ? undefined : losses[0])
  );
}

/** Whether a resource that is never released would still be reported, for a failure, once it has its release. */
export function isLostOnError(project: Project, { cfg }: FunctionFacts, { losses }: ResourceFacts): boolean {
  return !isMain(cfg) && losses.some((loss) => (loss.isError || loss.sawFailure) && !endsProcess(project, cfg, loss));
}

const allVerdicts = perProject((project, facts: FunctionFacts) =>
  facts.resources.flatMap((resource) => judge(project, facts, resource) ?? []),
);

export function verdictsOf<Kind extends Verdict["kind"]>(
  { project, facts }: RuleContext,
  kind: Kind,
): (Verdict & { kind: Kind })[] {
  return allVerdicts(project, facts).filter((verdict): verdict is Verdict & { kind: Kind } => verdict.kind === kind);
}
