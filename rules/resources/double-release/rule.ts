import type { RuleContext } from "../../../analysis/api/database";
import { isSecondRelease, lateUsesIn, reportLateUse } from "../../common/late-uses";
import type { Report, Rule } from "../../rule";
import { closedThenDestroyed, danglingMembers, membersAfterReset } from "./members";

function check(context: RuleContext): Report[] {
  return lateUsesIn(context, isSecondRelease).map((use) => reportLateUse(context, use, "released again"));
}

export const doubleRelease: Rule = {
  id: "double-release",
  severity: "error",
  summary: "A resource is released twice.",
  check: (code) => {
    code.functions(check);
    code.in("cpp").functions(danglingMembers);
    code.in("cpp").functions(membersAfterReset);
    code
      .in("cpp")
      .cfgs(closedThenDestroyed, ({ project }, { mentions }) => project.relevance.mayHave("releases", mentions));
  },
};
