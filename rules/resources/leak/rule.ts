import { verdictsOf, type RuleContext } from "../../../analysis/api/database";
import { reportLoss } from "../../common/leaks";
import { repairsFor } from "../../common/repairs";
import type { Report, Rule } from "../../rule";
import { leaksThroughWrappers } from "./python";

function check(context: RuleContext): Report[] {
  return verdictsOf(context, "always").map((lost) =>
    reportLoss(context, lost, () => repairsFor(context, lost.resource)),
  );
}

export const leak: Rule = {
  id: "leak",
  severity: "warning",
  summary: "A resource is lost although nothing failed.",
  isMildInExamples: true,
  check: (code) => {
    code.functions(check);
    code.in("python").functions(leaksThroughWrappers);
  },
};
