import { isPythonGraph } from "../../analysis/python/notes";
import { repairsFor } from "../fixes/repairs";
import { reportLoss, verdictsOf } from "../leaks";
import type { Rule, RuleContext } from "../rule";

function reasonIn({ facts: { graph } }: RuleContext): string {
  if (!isPythonGraph(graph)) return ", because the destructor will not run";
  return graph.outline.name === "__enter__" ? ", because __exit__ will not run" : ", because no one gets the object";
}

export const constructorLeak: Rule = {
  id: "constructor-leak",
  severity: "warning",
  summary: "A constructor throws after acquiring a member, so the destructor never releases it.",
  readsPython: true,
  check: (context) =>
    verdictsOf(context, "unfinished").map((lost) =>
      reportLoss(context, lost, () => repairsFor(context, lost.resource), reasonIn(context)),
    ),
};
