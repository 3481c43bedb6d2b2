import { verdictsOf, type RuleContext } from "../../../analysis/api/database";
import { isPythonCfg } from "../../../analysis/api/python";
import { reportLoss } from "../../common/leaks";
import { repairsFor } from "../../common/repairs";
import type { Rule } from "../../rule";

function reasonIn({ facts: { cfg } }: RuleContext): string {
  if (!isPythonCfg(cfg)) return ", because the destructor will not run";
  return cfg.outline.name === "__enter__" ? ", because __exit__ will not run" : ", because no one gets the object";
}

export const constructorLeak: Rule = {
  id: "constructor-leak",
  severity: "warning",
  summary: "A constructor throws after acquiring a member, so the destructor never releases it.",
  readsPython: true,
  check: (context) =>
    verdictsOf(context, "unfinished").map((lost) =>
      reportLoss(context, lost, () => repairsFor(context, lost.resource), reasonIn(context)),
    ),
};
