import { callInAssert } from "./call-in-assert/rule";
import { constructorLeak } from "./constructor-leak/rule";
import { copyableOwner } from "./copyable-owner/rule";
import { doubleRelease } from "./double-release/rule";
import { globalLeak } from "./global-leak/rule";
import { handleTruthiness } from "./handle-truthiness/rule";
import { leakOnError } from "./leak-on-error/rule";
import { leak } from "./leak/rule";
import { memberLeak } from "./member-leak/rule";
import { mismatchedRelease } from "./mismatched-release/rule";
import { needlessConstCast } from "./needless-const-cast/rule";
import { nullErrorString } from "./null-error-string/rule";
import { racyLazyInit } from "./racy-lazy-init/rule";
import { releaseAtExit } from "./release-at-exit/rule";
import { repeatedCall } from "./repeated-call/rule";
import type { Rule } from "./rule";
import { signedSize } from "./signed-size/rule";
import { skippedFunction } from "./skipped-function/rule";
import { staleError } from "./stale-error/rule";
import { stateNotRestored } from "./state-not-restored/rule";
import { stickyAttribute } from "./sticky-attribute/rule";
import { throwInDestructor } from "./throw-in-destructor/rule";
import { uncheckedCall } from "./unchecked-call/rule";
import { uncheckedLaunch } from "./unchecked-launch/rule";
import { unknownCheck } from "./unknown-check/rule";
import { unusedSuppression } from "./unused-suppression/rule";
import { useAfterRelease } from "./use-after-release/rule";
import { wrongStatus } from "./wrong-status/rule";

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
