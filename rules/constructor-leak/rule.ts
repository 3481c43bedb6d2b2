import { reportLoss, verdictsOf } from "../leaks";
import type { Rule } from "../rule";

export const constructorLeak: Rule = {
  id: "constructor-leak",
  severity: "warning",
  summary: "A constructor throws after acquiring a member, so the destructor never releases it.",
  check: (context) =>
    verdictsOf(context, "unfinished").map((lost) =>
      reportLoss(context, lost, [], ", because the destructor will not run"),
    ),
};
