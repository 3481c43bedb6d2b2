import { repairsFor } from "../fixes/repairs";
import { reportLoss, verdictsOf } from "../leaks";
import type { Rule } from "../rule";

export const constructorLeak: Rule = {
  id: "constructor-leak",
  severity: "warning",
  summary: "A constructor throws after acquiring a member, so the destructor never releases it.",
  check: (context) =>
    verdictsOf(context, "unfinished").map((lost) =>
      reportLoss(context, lost, () => repairsFor(context, lost.resource), ", because the destructor will not run"),
    ),
};
