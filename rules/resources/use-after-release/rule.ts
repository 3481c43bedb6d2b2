import { isSecondRelease, lateUsesIn, reportLateUse } from "../../common/late-uses";
import type { Rule } from "../../rule";

export const useAfterRelease: Rule = {
  id: "use-after-release",
  severity: "error",
  summary: "A resource is used after it was released.",
  readsPython: true,
  check: (context) =>
    lateUsesIn(context, (use) => !isSecondRelease(use)).map((use) => reportLateUse(context, use, "used")),
};
