import { verdictsOf, type Forgotten, type RuleContext } from "../../../analysis/api/database";
import type { Fix } from "../../../fixes/fix";
import { releaseOnClose } from "../../../fixes/python/member";
import { acquisitionTrace, isCommentedOut, subjectOf } from "../../common/leaks";
import { isPlainHostMemory } from "../../common/weight";
import type { Check, Report, Rule } from "../../rule";
import { releaseInTeardown } from "./fix";
import { mayOverwrite, overwrittenMembers } from "./overwritten";

type Planner = (context: RuleContext, forgotten: Forgotten) => Fix[];

function report(context: RuleContext, forgotten: Forgotten, releaser: string, plan: Planner): Report {
  const { resource, owner, field, teardown, hasOtherRelease, droppedAt } = forgotten;
  const { acquired } = resource;
  const subject = subjectOf({ ...acquired, symbol: field });
  const reason = teardown
    ? `${teardown.name} does not release it`
    : `${owner.name} has no ${releaser} that releases it`;
  const where = droppedAt
    ? { span: droppedAt.span, message: `\`${field}\` is emptied with no release` }
    : { span: teardown?.nameSpan ?? owner.nameSpan, message: reason.replace(/it$/, `\`${field}\``) };
  return {
    span: acquired.node.span,
    symbol: field,
    message: droppedAt
      ? `${subject} leaks when ${droppedAt.method.name} empties the attribute`
      : `${subject} ${hasOtherRelease ? "leaks" : "is never released"}: ${reason}`,
    trace: [...acquisitionTrace(context, acquired), where],
    ...(isPlainHostMemory(context, acquired) ? { severity: "info" } : { impact: "high" }),
    // One release mends every place that fills the member.
    cause: owner.name,
    planFixes: () => {
      const text = teardown && context.project.files.text.get(teardown.span.path);
      return text && isCommentedOut(text, teardown, { ...acquired, symbol: field }) ? [] : plan(context, forgotten);
    },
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
  isMildInExamples: true,
  check: (code) => {
    code.in("cpp").functions(checkWith("destructor", releaseInTeardown));
    code.in("cpp").cfgs(overwrittenMembers, mayOverwrite);
    code.in("python").functions(checkWith("method", releaseOnClose));
  },
};
