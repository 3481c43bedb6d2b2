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
  unusedSuppression,
  unknownCheck,
  skippedFunction,
];
