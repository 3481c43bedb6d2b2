/** The fix for a leak or an unrestored state in Python: the plainest form that is sure. */
import type { ChangeFacts, ResourceFacts } from "../../../analysis/walk/function-facts";
import type { Edit, Fix } from "../../finding";
import { verdictsOf } from "../../leaks";
import type { PythonContext } from "../../rule";
import { firstAccepted, refuse, unlessRefused } from "../refusal";
import { releaseBeforeExits, releaseFinally, releaseOnException } from "./add-release";
import { Course } from "./course";
import { resourceDebt, stateDebt, type Debt } from "./debt";
import { moveRelease } from "./move-release";

const FORMS: readonly (readonly [where: string, write: (course: Course) => Edit[]])[] = [
  ["in a finally block", (course) => [moveRelease(course)]],
  ["when an exception passes", releaseOnException],
  ["before the return", releaseBeforeExits],
  ["on every way out", releaseFinally],
];

function debtOf(context: PythonContext, subject: ResourceFacts | ChangeFacts): Debt {
  if ("change" in subject) return stateDebt(context, subject);
  const verdicts = (["unfinished", "always", "onError"] as const).flatMap((kind) => verdictsOf(context, kind));
  return resourceDebt(context, verdicts.find(({ resource }) => resource === subject) ?? refuse("it is not lost"));
}

export function repairInPython(context: PythonContext, subject: ResourceFacts | ChangeFacts): Fix[] {
  const fix = unlessRefused((): Fix => {
    const debt = debtOf(context, subject);
    const course = new Course(context, debt);
    const isState = "change" in subject;
    // With no name for the handle, only a release that is there already can be used.
    return firstAccepted(isState || debt.holder ? FORMS : FORMS.slice(0, 1), ([where, write]) => ({
      title: `${isState ? "Restore" : "Release"} ${debt.noun} ${where}`,
      safety: debt.isSafe ? "safe" : "unsafe",
      edits: write(course),
    }));
  });
  return fix ? [fix] : [];
}
