import { isHostMemory } from "../../../analysis/api/models";
import { firstAccepted } from "../../refusal";
import { fromDestructor, fromOwnCode } from "./copied-release";
import { fromCatalog, fromCounterpart } from "./new-release";
import type { OwnershipRange } from "./ownership-range";
import type { ReleaseCall } from "./release-call";

/** The spellings to try, the most trustworthy first. */
function releaseCalls(ownership: OwnershipRange): (() => ReleaseCall)[] {
  const isNew = isHostMemory(ownership.acquired.kind) && ownership.acquired.through === "api";
  return [fromOwnCode, fromDestructor, ...(isNew ? [] : [fromCounterpart]), fromCatalog].map(
    (find) => () => find(ownership),
  );
}

/** The first spelling that `accept` does not refuse. */
export function chooseRelease(ownership: OwnershipRange, accept: (call: ReleaseCall) => void): ReleaseCall {
  return firstAccepted(releaseCalls(ownership), (find) => {
    const call = find();
    accept(call);
    return call;
  });
}
