import type { RuleContext } from "../../../analysis/api/database";
import { isSecondRelease, lateUsesIn, reportLateUse } from "../../common/late-uses";
import type { Report, Rule } from "../../rule";

function check(context: RuleContext): Report[] {
  return lateUsesIn(context, (use) => !isSecondRelease(use)).map((use) => reportLateUse(context, use, "used"));
}

export const useAfterRelease: Rule = {
  id: "use-after-release",
  severity: "error",
  summary: "A resource is used after it was released.",
  check: (code) => code.functions(check),
};
