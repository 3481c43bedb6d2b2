import {
  probeCheck,
  verdictsOf,
  type Exit,
  type FunctionFacts,
  type Project,
  type RuleContext,
  type TraceEvent,
} from "../../../analysis/api/database";
import type { Macro, Span } from "../../../analysis/api/syntax";
import { acquisitionTrace, subjectOf } from "../../common/leaks";
import { traceOf } from "../../common/traces";
import type { TraceStep } from "../../finding";
import type { Report, Rule } from "../../rule";
import { describeChange, faultyExits } from "../../state/state-not-restored/rule";

/** Something that a function leaves behind at these exits. */
interface Fault {
  /** The same in each execution of the function. */
  readonly id: string;
  readonly words: string;
  readonly origin: readonly TraceStep[];
  readonly exits: readonly Exit[];
}

function faultsIn(context: RuleContext): Fault[] {
  const lost = (["always", "onError", "unfinished"] as const).flatMap((kind) => verdictsOf(context, kind));
  const leaks = lost.map(({ resource: { acquired, losses } }) => ({
    id: acquired.id,
    words: `${subjectOf(acquired)} leaks`,
    origin: acquisitionTrace(context, acquired),
    exits: losses,
  }));
  const changes = context.facts.changes.map((facts) => {
    const { fault, step } = describeChange(facts.change);
    return { id: `${facts.change.node.index}`, words: fault, origin: [step], exits: faultyExits(context, facts) };
  });
  return [...leaks, ...changes].filter(({ exits }) => exits.length > 0);
}

/** The unresolved check by which the step leaves, itself or in a callee. */
function checkIn(step: TraceEvent): TraceEvent | undefined {
  if (step.kind === "mayLeave") return step;
  return step.kind === "throws" || step.kind === "fails" ? step.inner?.map(checkIn).findLast(Boolean) : undefined;
}

/** The second execution leaves by an exception. Where none may leave the function, the check can still return. */
function leavingByReturn(facts: FunctionFacts): FunctionFacts {
  const byReturn = <Way extends Exit>(exit: Way): Way =>
    exit.steps.at(-1)?.kind === "mayLeave" ? { ...exit, by: "return" } : exit;
  return {
    ...facts,
    resources: facts.resources.map((resource) => ({ ...resource, losses: resource.losses.map(byReturn) })),
    changes: facts.changes.map((change) => ({ ...change, exits: change.exits.map(byReturn) })),
  };
}

/** Definitions may disagree only on whether the process ends, and then nothing leaks with any of them. */
function mayLeave(project: Project, { path, start }: Span, macro: Macro): boolean {
  const endings = probeCheck(project, path, start, macro)?.endings ?? [];
  return endings.some((ending) => ending !== "terminate" && ending !== "continue");
}

function report(context: RuleContext, { words, origin }: Fault, { steps }: Exit): Report[] {
  const use = steps.findLast(checkIn);
  const check = use && checkIn(use);
  if (!use || !check) return [];
  const { name, span } = check;
  const { candidates } = context.project.macros.choice(span.path, name, span.start);
  if (candidates.length > 0 && !candidates.some((macro) => mayLeave(context.project, span, macro))) return [];
  const mayReturn = check === use && context.project.languageOf(context.facts.cfg).hasPreprocessor;
  const cause = candidates.length > 0 ? "its definitions in reach disagree" : "no definition of it is in reach";
  return [
    {
      span: use.span,
      // Once for each check in a file.
      cause: "",
      symbol: name,
      message: `${words} if \`${name}\` throws${mayReturn ? " or returns" : ""}, and ${cause}; say what it does under "checks" in the configuration`,
      trace: [...origin, ...traceOf(context, steps)],
    },
  ];
}

function check(context: RuleContext): Report[] {
  const { project, facts } = context;
  if (facts.openAtUnknownCheck.length === 0) return [];
  const reported = new Set(faultsIn(context).map(({ id }) => id));
  const assuming = { ...context, facts: leavingByReturn(project.analyseIfChecksThrow(facts.cfg)) };
  return faultsIn(assuming)
    .filter(({ id }) => !reported.has(id))
    .flatMap((fault) => fault.exits.flatMap((exit) => report(assuming, fault, exit)));
}

export const unknownCheck: Rule = {
  id: "unknown-check",
  severity: "warning",
  summary: "A check's definition is not found, and something leaks if it throws or returns.",
  isMildInTests: true,
  isMildInExamples: true,
  check: (code) => code.functions(check),
};
