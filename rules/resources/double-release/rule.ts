import { isSecondRelease, lateUsesIn, reportLateUse } from "../../common/late-uses";
import type { Rule } from "../../rule";

export const doubleRelease: Rule = {
  id: "double-release",
  severity: "error",
  summary: "A resource is released twice.",
  readsPython: true,
  check: (context) => lateUsesIn(context, isSecondRelease).map((use) => reportLateUse(context, use, "released again")),
};
