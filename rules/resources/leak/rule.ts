import { verdictsOf } from "../../../analysis/api/database";
import { isMain } from "../../../analysis/api/ir";
import { reportLoss } from "../../common/leaks";
import { repairsFor } from "../../common/repairs";
import type { Rule } from "../../rule";

export const leak: Rule = {
  id: "leak",
  severity: "warning",
  summary: "A resource is lost although nothing failed.",
  readsPython: true,
  check: (context) =>
    verdictsOf(context, "always").map((lost) => ({
      ...reportLoss(context, lost, () => repairsFor(context, lost.resource)),
      // The process ends soon after `main` does.
      severity: isMain(context.facts.cfg) ? "info" : undefined,
    })),
};
