import { sizeOverflow } from "./arguments/size-overflow/rule";
import { uninitialisedHandle } from "./arguments/uninitialised-handle/rule";
import { wrongArgument } from "./arguments/wrong-argument/rule";
import { wrongByteCount } from "./arguments/wrong-byte-count/rule";
import { wrongMemorySpace } from "./arguments/wrong-memory-space/rule";
import { skippedFunction } from "./coverage/skipped-function/rule";
import { unknownCheck } from "./coverage/unknown-check/rule";
import { unusedSuppression } from "./coverage/unused-suppression/rule";
import { callInAssert } from "./errors/call-in-assert/rule";
import { nullErrorString } from "./errors/null-error-string/rule";
import { repeatedCall } from "./errors/repeated-call/rule";
import { staleError } from "./errors/stale-error/rule";
import { throwInDestructor } from "./errors/throw-in-destructor/rule";
import { uncheckedCall } from "./errors/unchecked-call/rule";
import { uncheckedLaunch } from "./errors/unchecked-launch/rule";
import { wrongStatus } from "./errors/wrong-status/rule";
import { emptyLaunch } from "./launches/empty-launch/rule";
import { invalidLaunch } from "./launches/invalid-launch/rule";
import { oversizedLaunch } from "./launches/oversized-launch/rule";
import { constructorLeak } from "./resources/constructor-leak/rule";
import { copyableOwner } from "./resources/copyable-owner/rule";
import { doubleRelease } from "./resources/double-release/rule";
import { globalLeak } from "./resources/global-leak/rule";
import { leakOnError } from "./resources/leak-on-error/rule";
import { leak } from "./resources/leak/rule";
import { memberLeak } from "./resources/member-leak/rule";
import { mismatchedRelease } from "./resources/mismatched-release/rule";
import { releaseAtExit } from "./resources/release-at-exit/rule";
import { useAfterRelease } from "./resources/use-after-release/rule";
import type { Rule } from "./rule";
import { racyLazyInit } from "./state/racy-lazy-init/rule";
import { stateNotRestored } from "./state/state-not-restored/rule";
import { stickyAttribute } from "./state/sticky-attribute/rule";
import { bufferInFlight } from "./streams/buffer-in-flight/rule";
import { illegalInCapture } from "./streams/illegal-in-capture/rule";
import { readBeforeSync } from "./streams/read-before-sync/rule";
import { streamIgnored } from "./streams/stream-ignored/rule";
import { wrongDevice } from "./streams/wrong-device/rule";
import { handleTruthiness } from "./types/handle-truthiness/rule";
import { needlessConstCast } from "./types/needless-const-cast/rule";
import { signedSize } from "./types/signed-size/rule";

export const RULES: readonly Rule[] = [
  leak,
  leakOnError,
  constructorLeak,
  memberLeak,
  globalLeak,
  stateNotRestored,
  nullErrorString,
  racyLazyInit,
  doubleRelease,
  useAfterRelease,
  mismatchedRelease,
  wrongStatus,
  throwInDestructor,
  releaseAtExit,
  copyableOwner,
  uncheckedCall,
  uncheckedLaunch,
  staleError,
  callInAssert,
  repeatedCall,
  stickyAttribute,
  needlessConstCast,
  signedSize,
  handleTruthiness,
  streamIgnored,
  wrongDevice,
  readBeforeSync,
  bufferInFlight,
  illegalInCapture,
  wrongByteCount,
  sizeOverflow,
  wrongMemorySpace,
  wrongArgument,
  invalidLaunch,
  oversizedLaunch,
  emptyLaunch,
  uninitialisedHandle,
  unusedSuppression,
  unknownCheck,
  skippedFunction,
];

const selections = new Map<string, readonly Rule[]>();

/** The same list for the same ids, as results are cached by it. */
export function rulesNamed(ids: ReadonlySet<string>): readonly Rule[] {
  const rules = RULES.filter(({ id }) => ids.has(id));
  const key = rules.map(({ id }) => id).join();
  if (!selections.has(key)) selections.set(key, rules.length === RULES.length ? RULES : rules);
  return selections.get(key) ?? rules;
}
