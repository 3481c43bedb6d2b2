import { endsProcess, type ChangeFacts, type Exit, type RuleContext } from "../../../analysis/api/database";
import { isMain } from "../../../analysis/api/ir";
import { causeAcrossBuilds } from "../../common/leaks";
import { repairsFor } from "../../common/repairs";
import { calleeOf, capitalize, circumstance, traceOf } from "../../common/traces";
import { weighExit } from "../../common/weight";
import type { TraceStep } from "../../finding";
import type { Report, Rule } from "../../rule";
import { hasUnresolvedGuard } from "./unresolved-guard";

/** The exits that are to blame for leaving the change in force, the clearest first. */
export function faultyExits({ project, facts: { cfg } }: RuleContext, { change, exits }: ChangeFacts): Exit[] {
  const { kind, node } = change;
  const left = isMain(cfg) ? [] : exits.filter((exit) => !endsProcess(project, cfg, exit));
  const mayHaveGuard = left.length > 0 && project.languageOf(cfg).hasDestructors;
  return mayHaveGuard && kind.shape === "setting" && hasUnresolvedGuard(project, cfg, kind, node) ? [] : left;
}

/** "The current device is not restored", and the step that changes it. */
export function describeChange({ kind, node }: ChangeFacts["change"]): { fault: string; step: TraceStep } {
  const [fault, verb] = kind.shape === "setting" ? ["is not restored", "changes"] : ["is left open", "opens"];
  return {
    fault: `${capitalize(kind.noun)} ${fault}`,
    step: { span: node.span, message: `${calleeOf(node)} ${verb} it` },
  };
}

function report(context: RuleContext, facts: ChangeFacts): Report[] {
  const { change, isUndoneByDestructor } = facts;
  const [exit] = faultyExits(context, facts);
  if (!exit) return [];
  const { fault, step } = describeChange(change);
  const ending = isUndoneByDestructor ? ", because the destructor will not run" : "";
  return [
    {
      span: change.node.span,
      symbol: calleeOf(change.node),
      message: `${fault} ${circumstance(context, exit)}${ending}`,
      trace: [step, ...traceOf(context, exit.steps)],
      ...weighExit(context, change.node, exit),
      cause: causeAcrossBuilds(
        context,
        change.node,
        context.facts.changes.flatMap(({ change: other }) => (other.kind === change.kind ? other.node : [])),
      ),
      planFixes: () => repairsFor(context, facts),
    },
  ];
}

function check(context: RuleContext): Report[] {
  return context.facts.changes.flatMap((facts) => report(context, facts));
}

export const stateNotRestored: Rule = {
  id: "state-not-restored",
  severity: "warning",
  summary: "The device, context, stream, capture or capture mode is restored on some exits, but not on all.",
  isMildInExamples: true,
  check: (code) => code.functions(check),
};
