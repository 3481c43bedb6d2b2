/** The macros of frameworks and test libraries, as definitions that do on failure what theirs do. */
import type { CheckMeaning } from "../base/settings";

/** What the definitions say that C++ cannot. */
export const CHECK_MARKERS = {
  /** `__fails(x)` holds of a status that is not zero, and of a comparison that is false. */
  fails: "__fails",
  /** `__expects(x)` is `x`, which a test expects to hold. */
  expects: "__expects",
  /** `__log()` lets a message be streamed into a check. */
  log: "__log",
  /** `__test_failure()` is a status that is a failure. */
  testFailure: "__test_failure",
} as const;

function define(names: string, definition: string): string[] {
  return names.split(" ").map((name) => `#define ${name}${definition}`);
}

const COMPARISONS = { EQ: "==", NE: "!=", LT: "<", LE: "<=", GT: ">", GE: ">=" };

function comparing(prefix: string, onFailure: string, marker = ""): string[] {
  return Object.entries(COMPARISONS).map(
    ([suffix, operator]) => `#define ${prefix}_${suffix}(a, b) if (!${marker}((a) ${operator} (b))) ${onFailure}`,
  );
}

const GOES_ON = `${CHECK_MARKERS.log}()`;
const THROWS = `throw ${GOES_ON}`;
// These end in a string literal, which code may follow with another.
const THROWS_TEXT = `${THROWS} << ""`;
const RETURNS = `return ${CHECK_MARKERS.testFailure}()`;
const ENDS = `abort(), ${GOES_ON}`;
const CATCHES = `(statement, ...) try { statement; } catch (...) {} ${GOES_ON}`;

/** Those of GoogleTest, Catch2, doctest and Boost.Test. */
export const EXPECT_A_THROW: readonly string[] = [
  ...["EXPECT", "ASSERT"].flatMap((level) => [`${level}_THROW`, `${level}_ANY_THROW`]),
  ...["CHECK", "REQUIRE"].flatMap((level) => [
    ...["", "_AS", "_WITH", "_WITH_AS", "_MATCHES"].map((suffix) => `${level}_THROWS${suffix}`),
    `BOOST_${level}_THROW`,
  ]),
];

/** What the checks of libraries that are rarely in a project's tree do on failure. A definition in reach wins. */
export const FRAMEWORK_MACROS = [
  ...define("assert", "(condition) ((condition) ? (void)0 : abort())"),
  ...define(
    "C10_CUDA_CHECK AT_CUDA_CHECK C10_CUDA_DRIVER_CHECK AT_CUDA_DRIVER_CHECK",
    `(call) if ((call) != 0) ${THROWS}`,
  ),
  ...define(
    "AT_CUDNN_CHECK TORCH_CUDABLAS_CHECK TORCH_CUDASPARSE_CHECK TORCH_CUSOLVER_CHECK",
    `(call, ...) if ((call) != 0) ${THROWS}`,
  ),
  ...define(
    "RAFT_CUDA_TRY RAFT_CUBLAS_TRY RAFT_CUSOLVER_TRY RAFT_CUSPARSE_TRY RAFT_NCCL_TRY",
    `(call) if ((call) != 0) ${THROWS}`,
  ),
  ...define("RMM_CUDA_TRY RMM_CUDA_TRY_ALLOC CUDF_CUDA_TRY", `(call, ...) if ((call) != 0) ${THROWS}`),
  ...define("TVM_FFI_CHECK_CUDA_ERROR TVM_FFI_CHECK_SAFE_CALL", `(call) if ((call) != 0) ${THROWS}`),
  ...define(
    "TORCH_CHECK TORCH_INTERNAL_ASSERT RAFT_EXPECTS RMM_EXPECTS CUDF_EXPECTS",
    `(condition, ...) if (!(condition)) ${THROWS}`,
  ),
  ...define("TVM_FFI_ICHECK TVM_FFI_CHECK", `(condition, ...) if (!(condition)) ${THROWS_TEXT}`),
  ...comparing("TVM_FFI_ICHECK", THROWS_TEXT),
  ...define("TVM_FFI_THROW TVM_FFI_LOG_AND_THROW RAFT_FAIL RMM_FAIL CUDF_FAIL AT_ERROR", `(...) ${THROWS}`),
  ...define(
    "TORCH_CHECK_VALUE TORCH_CHECK_TYPE TORCH_CHECK_INDEX TORCH_CHECK_NOT_IMPLEMENTED STD_TORCH_CHECK ORT_ENFORCE",
    `(condition, ...) if (!(condition)) ${THROWS}`,
  ),
  ...define("C10_THROW_ERROR ORT_THROW PADDLE_THROW BOOST_THROW_EXCEPTION", `(...) ${THROWS}`),
  ...define("PADDLE_ENFORCE_GPU_SUCCESS", `(call) if ((call) != 0) ${THROWS}`),
  ...define(
    "TF_RETURN_IF_ERROR ORT_RETURN_IF_ERROR ARROW_RETURN_NOT_OK",
    `(call) if (${CHECK_MARKERS.fails}(call)) ${RETURNS}`,
  ),
  ...define("OP_REQUIRES", `(context, condition, ...) if (!(condition)) ${RETURNS}`),
  ...define("OP_REQUIRES_OK", `(context, ...) if (${CHECK_MARKERS.fails}(__VA_ARGS__)) ${RETURNS}`),
  ...["None", "True", "False"].flatMap((value) => define(`Py_RETURN_${value.toUpperCase()}`, ` return Py_${value}`)),
  ...define("Py_BEGIN_ALLOW_THREADS", " {"),
  ...define("Py_END_ALLOW_THREADS", " }"),
  ...define("Py_BLOCK_THREADS Py_UNBLOCK_THREADS", " ;"),
  ...define("C10_CUDA_KERNEL_LAUNCH_CHECK", `() if (cudaGetLastError() != 0) ${THROWS}`),
  ...define(
    "C10_CUDA_CHECK_WARN RAFT_CUDA_TRY_NO_THROW RAFT_CUBLAS_TRY_NO_THROW",
    `(call) if ((call) != 0) ${GOES_ON}`,
  ),
  ...define("checkCudaErrors RMM_ASSERT_CUDA_SUCCESS", `(call) if ((call) != 0) ${ENDS}`),
  ...define("BOOST_SCOPE_EXIT_END", " ;"),
  ...define("ASSERT_TRUE", `(condition) if (!(condition)) ${RETURNS}`),
  ...define("ASSERT_FALSE", `(condition) if (condition) ${RETURNS}`),
  ...comparing("ASSERT", RETURNS),
  ...define("FAIL GTEST_FAIL GTEST_SKIP", `() ${RETURNS}`),
  ...define("EXPECT_TRUE", `(condition) if (!${CHECK_MARKERS.expects}(condition)) ${GOES_ON}`),
  ...define("EXPECT_FALSE", `(condition) if (!${CHECK_MARKERS.expects}(!(condition))) ${GOES_ON}`),
  ...comparing("EXPECT", GOES_ON, CHECK_MARKERS.expects),
  ...define(EXPECT_A_THROW.join(" "), CATCHES),
  ...define("EXPECT_NO_THROW ASSERT_NO_THROW REQUIRE_NOTHROW CHECK_NOTHROW", CATCHES),
  ...define("BOOST_CHECK_NO_THROW BOOST_REQUIRE_NO_THROW", CATCHES),
];

const ON_FAILURE: Readonly<Record<CheckMeaning, string>> = {
  throw: THROWS,
  return: RETURNS,
  exit: ENDS,
  continue: GOES_ON,
};

/** The parameters of a check and its `if`. One such as `CHECK_EQ` compares its first two arguments. */
function failureTestOf(name: string): string {
  const [, operator] = Object.entries(COMPARISONS).find(([suffix]) => name.endsWith(`_${suffix}`)) ?? [];
  return operator
    ? `(a, b, ...) if (!((a) ${operator} (b)))`
    : `(call, ...) if (${CHECK_MARKERS.fails}(call, ##__VA_ARGS__))`;
}

/** The definition of a check that a configuration names. */
export function definitionOfCheck(name: string, meaning: CheckMeaning): string {
  return `#define ${name}${failureTestOf(name)} ${ON_FAILURE[meaning]}`;
}
