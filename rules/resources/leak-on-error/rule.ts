import { verdictsOf } from "../../../analysis/api/database";
import { reportLoss } from "../../common/leaks";
import { repairsFor } from "../../common/repairs";
import type { Rule } from "../../rule";

export const leakOnError: Rule = {
  id: "leak-on-error",
  severity: "warning",
  summary: "A resource is lost when a later step fails.",
  isMildInTests: true,
  readsPython: true,
  check: (context) =>
    verdictsOf(context, "onError").map((lost) => reportLoss(context, lost, () => repairsFor(context, lost.resource))),
};
