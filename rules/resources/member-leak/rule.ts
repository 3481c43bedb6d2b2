import { verdictsOf, type Forgotten, type RuleContext } from "../../../analysis/api/database";
import { isPythonClass } from "../../../analysis/api/python";
import { releaseOnClose } from "../../../fixes/python/member";
import { acquisitionTrace, subjectOf } from "../../common/leaks";
import type { Report, Rule } from "../../rule";
import { releaseInTeardown } from "./fix";

function report(context: RuleContext, forgotten: Forgotten): Report {
  const { resource, owner, field, teardown } = forgotten;
  const { acquired } = resource;
  const reason = teardown
    ? `${teardown.name} does not release it`
    : `${owner.name} has no ${isPythonClass(owner) ? "method" : "destructor"} that releases it`;
  const where = { span: teardown?.nameSpan ?? owner.nameSpan, message: reason.replace(/it$/, `\`${field}\``) };
  return {
    span: acquired.node.span,
    symbol: field,
    message: `${subjectOf({ ...acquired, symbol: field })} is never released: ${reason}`,
    trace: [...acquisitionTrace(context, acquired), where],
    planFixes: () => (isPythonClass(owner) ? releaseOnClose : releaseInTeardown)(context, forgotten),
  };
}

export const memberLeak: Rule = {
  id: "member-leak",
  severity: "warning",
  summary: "A member holds a resource that nothing releases.",
  readsPython: true,
  check: (context) => verdictsOf(context, "forgotten").map((verdict) => report(context, verdict)),
};
