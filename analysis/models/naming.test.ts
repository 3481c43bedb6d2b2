import { describe, expect, test } from "vitest";
import * as naming from "./naming";
import { wordsOf } from "./words";

test.each([
  ["getLastCudaError", "get last cuda error"],
  ["CUDAStreamGuard", "cuda stream guard"],
  ["C10_CUDA_CHECK", "c10 cuda check"],
  ["__free_2d", "free 2d"],
])("%s is the words %s", (name, words) => {
  expect(wordsOf(name).join(" ")).toBe(words);
});

describe.each([
  ["isReleaseName", "gpuFree xfree FREE_ALL munmap fclose clean_up tearDown Deallocate", "freeze closest enclosed"],
  ["isUndoName", "setDevice reset_stream popContext EndCapture rollBack", "send append offset populate render"],
  [
    "isLoggerName",
    "LOG_IF VLOG fprintf debugPrint WARN NCCL_INFO trace_call",
    "getDeviceInfo catalog logits fingerprint",
  ],
  [
    "isCheckName",
    "CUDACHECKGOTO gpuErrchk checkCudaErrors cudaSafeCall CUDA_CALL_THROW",
    "saveCheckpoint CHECKSUM try_lock",
  ],
  ["isLockName", "lock_guard pthread_mutex_lock ScopedLock", "clock blockSize"],
  ["isScopeGuardName", "ScopeExit make_guard Cleanup finally Defer", "telescope"],
  ["isDeferralName", "SCOPE_EXIT ON_SCOPE_EXIT DEFER", "BOOST_SCOPE_EXIT_END defer DEFERRED"],
  ["isFatalName", "die LOG_FATAL errx my_abort", "FATAL_IF studied set_err commAbort"],
  ["isThrowingSeverity", "FATAL_THROW THROW", "NO_THROW NOTHROW throw"],
  ["isLastErrorCheckName", "getLastCudaError CHECK_KERNEL KERNEL_LAUNCH_CHECK", "launchKernel checkpointKernel"],
  ["isAssertionName", "REQUIRE DCHECK ASSERT_TRUE BOOST_CHECK_MESSAGE", "CHECK_STATUS latest"],
  ["isGpuName", "CUDA_CHECK CUBLAS_CHECK CU_CHECK NCCLCHECK gpuAssert", "CHECK CURRENT_CHECK"],
  ["asksForFailure", "is_error hasFailed iserr FAILED", "terror error_string"],
  ["isErrorTypeName", "Status cudaError_t NSError", "StatusBar"],
  ["isFailureName", "cudaErrorInvalidValue STATUS_BAD EINVAL kFailed", "error numErrors"],
] as const)("%s", (guess, fitting, others) => {
  test.each(fitting.split(" "))("holds of %s", (name) => expect(naming[guess](name)).toBe(true));
  test.each(others.split(" "))("does not hold of %s", (name) => expect(naming[guess](name)).toBe(false));
});
