import { verdictsOf, type Forgotten, type RuleContext } from "../../../analysis/api/database";
import type { Fix } from "../../../fixes/fix";
import { releaseOnClose } from "../../../fixes/python/member";
import { acquisitionTrace, subjectOf } from "../../common/leaks";
import type { Check, Report, Rule } from "../../rule";
import { releaseInTeardown } from "./fix";

type Planner = (context: RuleContext, forgotten: Forgotten) => Fix[];

function report(context: RuleContext, forgotten: Forgotten, releaser: string, plan: Planner): Report {
  const { resource, owner, field, teardown } = forgotten;
  const { acquired } = resource;
  const reason = teardown
    ? `${teardown.name} does not release it`
    : `${owner.name} has no ${releaser} that releases it`;
  const where = { span: teardown?.nameSpan ?? owner.nameSpan, message: reason.replace(/it$/, `\`${field}\``) };
  return {
    span: acquired.node.span,
    symbol: field,
    message: `${subjectOf({ ...acquired, symbol: field })} is never released: ${reason}`,
    trace: [...acquisitionTrace(context, acquired), where],
    planFixes: () => plan(context, forgotten),
  };
}

/** `releaser` is what the language calls the function that should release a member. */
function checkWith(releaser: string, plan: Planner): Check<RuleContext> {
  return (context) => verdictsOf(context, "forgotten").map((verdict) => report(context, verdict, releaser, plan));
}

export const memberLeak: Rule = {
  id: "member-leak",
  severity: "warning",
  summary: "A member holds a resource that nothing releases.",
  check: (code) => {
    code.in("cpp").functions(checkWith("destructor", releaseInTeardown));
    code.in("python").functions(checkWith("method", releaseOnClose));
  },
};
