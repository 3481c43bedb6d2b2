import { verdictsOf, type RuleContext } from "../../../analysis/api/database";
import { reportLoss } from "../../common/leaks";
import type { Report, Rule } from "../../rule";
import { constructorFixes } from "./fix";

function reasonIn({ project, facts: { cfg } }: RuleContext): string {
  if (project.languageOf(cfg).hasDestructors) {
    const hasDestructor = cfg.owner?.prototypes.some(({ name }) => name.startsWith("~"));
    if (hasDestructor) return ", because the destructor will not run";
  }
  return cfg.outline.name === "__enter__" ? ", because __exit__ will not run" : ", because no one gets the object";
}

function check(context: RuleContext): Report[] {
  return verdictsOf(context, "unfinished").map((lost) =>
    reportLoss(context, lost, () => constructorFixes(context, lost), reasonIn(context)),
  );
}

export const constructorLeak: Rule = {
  id: "constructor-leak",
  severity: "warning",
  summary: "A constructor throws after acquiring a member, so the destructor never releases it.",
  isMildInExamples: true,
  check: (code) => code.functions(check),
};
