import { isHostMemory } from "../../../analysis/catalog/lookup";
import { firstAccepted } from "../refusal";
import type { Course } from "./course";
import type { ReleaseCall } from "./release-call";
import { fromDestructor, fromOwnCode } from "./copied-release";
import { fromCatalog, fromCounterpart } from "./new-release";

/** The spellings to try, the most trustworthy first. */
function releaseCalls(course: Course): (() => ReleaseCall)[] {
  const isNew = isHostMemory(course.acquired.kind) && course.acquired.through === "api";
  return [fromOwnCode, fromDestructor, ...(isNew ? [] : [fromCounterpart]), fromCatalog].map(
    (find) => () => find(course),
  );
}

/** The first spelling that `accept` does not refuse. */
export function chooseRelease(course: Course, accept: (call: ReleaseCall) => void): ReleaseCall {
  return firstAccepted(releaseCalls(course), (find) => {
    const call = find();
    accept(call);
    return call;
  });
}
