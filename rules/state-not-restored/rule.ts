import { isMain } from "../../analysis/flow/main";
import { isPythonGraph } from "../../analysis/python/notes";
import type { ChangeFacts, Exit } from "../../analysis/walk/function-facts";
import type { TraceStep } from "../finding";
import { repairsFor } from "../fixes/repairs";
import type { Report, Rule, RuleContext } from "../rule";
import { calleeOf, capitalize, circumstance, traceOf } from "../story";
import { endsProcess } from "../unseen-control";
import { hasUnseenGuard } from "./unseen-guard";

/** The exits that are to blame for leaving the change in force, the clearest first. */
export function faultyExits({ project, facts: { graph } }: RuleContext, { change, exits }: ChangeFacts): Exit[] {
  const { kind, node } = change;
  const left = isMain(graph) ? [] : exits.filter((exit) => !endsProcess(project, graph, exit));
  const mayHaveGuard = left.length > 0 && !isPythonGraph(graph);
  return mayHaveGuard && kind.shape === "setting" && hasUnseenGuard(project, graph, kind, node) ? [] : left;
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
      planFixes: () => repairsFor(context, facts),
    },
  ];
}

export const stateNotRestored: Rule = {
  id: "state-not-restored",
  severity: "warning",
  summary: "The device, context, stream, capture or capture mode is restored on some exits, but not on all.",
  readsPython: true,
  check: (context) => context.facts.changes.flatMap((facts) => report(context, facts)),
};
