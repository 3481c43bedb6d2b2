/** The fix for a leak or an unrestored state in Python: the plainest form that is sure. */
import { verdictsOf, type ChangeFacts, type PythonContext, type ResourceFacts } from "../../analysis/api/database";
import type { Edit, Fix } from "../fix";
import { firstAccepted, refuse, unlessRefused } from "../refusal";
import { releaseBeforeExits, releaseFinally, releaseOnException } from "./add-release";
import { moveRelease } from "./move-release";
import { resourceObligation, stateObligation, type PythonObligation } from "./obligation";
import { OwnershipRange } from "./ownership-range";

const FORMS: readonly (readonly [where: string, write: (ownership: OwnershipRange) => Edit[]])[] = [
  ["in a finally block", (ownership) => [moveRelease(ownership)]],
  ["when an exception passes", releaseOnException],
  ["before the return", releaseBeforeExits],
  ["on every way out", releaseFinally],
];

function obligationOf(context: PythonContext, subject: ResourceFacts | ChangeFacts): PythonObligation {
  if ("change" in subject) return stateObligation(context, subject);
  const verdicts = (["unfinished", "always", "onError"] as const).flatMap((kind) => verdictsOf(context, kind));
  return resourceObligation(context, verdicts.find(({ resource }) => resource === subject) ?? refuse("it is not lost"));
}

export function repairInPython(context: PythonContext, subject: ResourceFacts | ChangeFacts): Fix[] {
  const fix = unlessRefused((): Fix => {
    const obligation = obligationOf(context, subject);
    const ownership = new OwnershipRange(context, obligation);
    const isState = "change" in subject;
    // With no name for the handle, only a release that is there already can be used.
    return firstAccepted(isState || obligation.holder ? FORMS : FORMS.slice(0, 1), ([where, write]) => ({
      title: `${isState ? "Restore" : "Release"} ${obligation.noun} ${where}`,
      safety: obligation.isSafe ? "safe" : "unsafe",
      edits: write(ownership),
    }));
  });
  return fix ? [fix] : [];
}
