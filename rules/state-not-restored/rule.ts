import { isMain } from "../../analysis/flow/main";
import { isPythonGraph } from "../../analysis/python/notes";
import type { ChangeFacts } from "../../analysis/walk/function-facts";
import { repairsFor } from "../fixes/repairs";
import type { Report, Rule, RuleContext } from "../rule";
import { calleeOf, capitalize, circumstance, traceOf } from "../story";
import { endsProcess } from "../unseen-control";
import { hasUnseenGuard } from "./unseen-guard";

function report(context: RuleContext, facts: ChangeFacts): Report[] {
  const { change, exits, isUndoneByDestructor } = facts;
  const [{ kind, node }, exit] = [change, exits.find((one) => !endsProcess(context.project, context.facts.graph, one))];
  if (!exit) return [];
  const { graph } = context.facts;
  if (kind.shape === "setting" && !isPythonGraph(graph) && hasUnseenGuard(context.project, graph, kind, node))
    return [];
  const [fault, verb] = kind.shape === "setting" ? ["is not restored", "changes"] : ["is left open", "opens"];
  const ending = isUndoneByDestructor ? ", because the destructor will not run" : "";
  return [
    {
      span: node.span,
      symbol: calleeOf(node),
      message: `${capitalize(kind.noun)} ${fault} ${circumstance(context, exit)}${ending}`,
      trace: [{ span: node.span, message: `${calleeOf(node)} ${verb} it` }, ...traceOf(context, exit.steps)],
      planFixes: () => repairsFor(context, facts),
    },
  ];
}

export const stateNotRestored: Rule = {
  id: "state-not-restored",
  severity: "warning",
  summary: "The device, context, stream, capture or capture mode is restored on some exits, but not on all.",
  readsPython: true,
  check: (context) =>
    isMain(context.facts.graph) ? [] : context.facts.changes.flatMap((facts) => report(context, facts)),
};
