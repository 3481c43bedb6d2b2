/** What the leak rules share: each acquisition gets one verdict, however many exits lose it. */
import { isMain } from "../analysis/flow/main";
import { isHostMemory } from "../analysis/catalog/lookup";
import { fieldsOverlapping } from "../analysis/flow/lower-union";
import { holdsUnseenCode } from "../analysis/flow/lower-unseen";
import { isRepetition } from "../analysis/flow/search";
import { perProject } from "../analysis/project/per-project";
import type { Project } from "../analysis/project/project";
import { isPythonClass, isPythonFunction } from "../analysis/python/definitions";
import { isReleasedSomewhere, teardownOf } from "../analysis/python/ownership";
import type { ClassOutline, FunctionOutline } from "../analysis/syntax/outline-types";
import type { FunctionFacts, Loss, ResourceFacts } from "../analysis/walk/function-facts";
import type { Acquired } from "../analysis/walk/state";
import type { Step } from "../analysis/walk/steps";
import type { Fix, TraceStep } from "./finding";
import { isExpectedToAcquireNothing } from "./negative-tests";
import type { Report, RuleContext } from "./rule";
import { capitalize, circumstance, lineOf, traceOf } from "./story";
import { endsProcess } from "./unseen-control";

export interface Lost {
  /** `unfinished`: in a member, when the constructor throws. `always`: although nothing failed. */
  readonly kind: "unfinished" | "always" | "onError";
  readonly resource: ResourceFacts;
  /** The path to tell. */
  readonly loss: Loss;
}

export interface Forgotten {
  readonly kind: "forgotten";
  readonly resource: ResourceFacts;
  readonly owner: ClassOutline;
  readonly field: string;
  /** The destructor, or a C struct's destroy function. */
  readonly teardown: FunctionOutline | undefined;
}

type Verdict = Lost | Forgotten;

function forgotten(project: Project, facts: FunctionFacts, resource: ResourceFacts): Forgotten | undefined {
  const { home, acquired } = resource;
  if (home?.kind !== "field" || acquired.isPlacedByCallee || acquired.through === "learnt") return undefined;
  const { owner, outline } = facts.graph;
  if (isPythonFunction(outline)) {
    if (owner !== home.owner || !isPythonClass(owner) || isReleasedSomewhere(project, home, acquired.kind, outline))
      return undefined;
    return { kind: "forgotten", resource, owner, field: home.name, teardown: teardownOf(project, owner) };
  }
  const isMember = owner !== undefined && project.symbols.lineage(owner).includes(home.owner);
  const teardown = isMember
    ? project.symbols.destructor(home.owner)
    : project.ownership.destroyFunction(home.owner, outline);
  const isReleased = (name: string): boolean => project.ownership.isReleasedSomewhere({ ...home, name }, outline);
  if ((!isMember && !teardown) || [home.name, ...fieldsOverlapping(home.owner, home.name)].some(isReleased))
    return undefined;
  if (teardown && holdsUnseenCode(project.graph(teardown))) return undefined;
  const outcomes = teardown && acquired.kind.livesInContext ? project.knowledge.summary(teardown)?.outcomes : undefined;
  if (outcomes?.some(({ isTeardown }) => isTeardown)) return undefined;
  return { kind: "forgotten", resource, owner: home.owner, field: home.name, teardown };
}

function judge(project: Project, facts: FunctionFacts, resource: ResourceFacts): Verdict | undefined {
  const { acquired } = resource;

  // The call that describes a failure fails again. Making it at all is the fault of `repeated-call`.
  if (resource.losses.length > 0 && isRepetition(facts.graph, acquired.node)) return undefined;
  if (resource.losses.length > 0 && isExpectedToAcquireNothing(facts.graph, acquired.node)) return undefined;
  const through = acquired.call.recovers ? undefined : acquired.kind.acquire.find(({ recovers }) => recovers)?.recovers;
  const isRecoverable =
    facts.resources.some((other) => other.acquired.kind.id === through) &&
    project.ownership.recoversHandles(acquired.kind, facts.graph.outline.span.path);
  const losses = resource.losses.filter(
    (loss) =>
      (!isRecoverable || (loss.isError && acquired.through === "api")) && !endsProcess(project, facts.graph, loss),
  );
  // Retaining into one variable again and again raises the count on purpose.
  if (acquired.call.recovers && losses.some(({ overwrittenAt }) => overwrittenAt === acquired.node)) return undefined;
  const isCuda = !isHostMemory(acquired.kind) && acquired.through !== "learnt";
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
    lost("onError", isMain(facts.graph) ? undefined : losses[0])
  );
}

/** Whether a resource that is never released would still be reported, for a failure, once it has its release. */
export function isLostOnError(project: Project, { graph }: FunctionFacts, { losses }: ResourceFacts): boolean {
  return (
    !isMain(graph) && losses.some((loss) => (loss.isError || loss.sawFailure) && !endsProcess(project, graph, loss))
  );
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

/** "Device memory `inbox`". */
export function subjectOf({ kind, symbol }: Pick<Acquired, "kind" | "symbol">): string {
  return symbol ? `${capitalize(kind.noun)} \`${symbol}\`` : `The ${kind.noun}`;
}

export function acquisitionTrace(context: RuleContext, { node, inner }: Acquired): TraceStep[] {
  const name = node.instruction.kind === "call" ? node.instruction.name : "";
  return traceOf(context, [{ kind: "acquires", span: node.span, name, inner }]);
}

export function reportLoss(
  context: RuleContext,
  { resource: { acquired }, loss, kind }: Lost,
  planFixes: () => readonly Fix[],
  ending = "",
): Report {
  const overwritten = kind === "always" ? loss.overwrittenAt : undefined;
  const overwrite: Step[] = overwritten ? [{ kind: "overwrites", span: overwritten.span, name: "" }] : [];
  const isRepeated = overwritten && overwritten.span.start <= acquired.node.span.start;
  const when = isRepeated
    ? "in each round of the loop"
    : overwritten
      ? `when it is overwritten on line ${lineOf(context.text, overwritten.span)}`
      : circumstance(context, loss);
  return {
    span: acquired.node.span,
    symbol: acquired.symbol,
    message: `${subjectOf(acquired)} leaks ${when}${ending}`,
    trace: [...acquisitionTrace(context, acquired), ...traceOf(context, overwritten ? overwrite : loss.steps)],
    planFixes,
  };
}
