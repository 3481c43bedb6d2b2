import { verdictsOf, type RuleContext } from "../../../analysis/api/database";
import { reportLoss } from "../../common/leaks";
import { repairsFor } from "../../common/repairs";
import type { Report, Rule } from "../../rule";

function check(context: RuleContext): Report[] {
  return verdictsOf(context, "onError").map((lost) =>
    reportLoss(context, lost, () => repairsFor(context, lost.resource)),
  );
}

export const leakOnError: Rule = {
  id: "leak-on-error",
  severity: "warning",
  summary: "A resource is lost when a later step fails.",
  isMildInTests: true,
  isMildInExamples: true,
  check: (code) => code.functions(check),
};
