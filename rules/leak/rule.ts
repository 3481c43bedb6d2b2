import { isMain } from "../../analysis/flow/main";
import { repairsFor } from "../fixes/repairs";
import { reportLoss, verdictsOf } from "../leaks";
import type { Rule } from "../rule";

export const leak: Rule = {
  id: "leak",
  severity: "warning",
  summary: "A resource is lost although nothing failed.",
  readsPython: true,
  check: (context) =>
    verdictsOf(context, "always").map((lost) => ({
      ...reportLoss(context, lost, () => repairsFor(context, lost.resource)),
      // The process ends soon after `main` does.
      severity: isMain(context.facts.graph) ? "info" : undefined,
    })),
};
