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

/** `prefix_EQ(a, b, …)` and the like. */
function comparingWithMessage(prefix: string, onFailure: string): string[] {
  return comparing(prefix, onFailure).map((definition) => definition.replace("(a, b)", "(a, b, ...)"));
}

function forEach(prefixes: string, suffix: string): string {
  return prefixes.replace(/\w+/g, (prefix) => prefix + suffix);
}

const THROWS_ON_STATUS = `(call, ...) if ((call) != 0) ${THROWS}`;
const THROWS_UNLESS = `(condition, ...) if (!(condition)) ${THROWS}`;

/** Other code has macros of these names too, so they count only in a file that includes one of the framework's headers. */
const BY_HEADER: readonly (readonly [header: RegExp, definitions: readonly string[]])[] = [
  [
    /^opencv2\//,
    [
      ...define("cudaSafeCall cuSafeCall", THROWS_ON_STATUS),
      // A positive status of NPP's is a warning.
      ...define("nppSafeCall", `(call) if ((call) < 0) ${THROWS}`),
    ],
  ],
  [/^caffe2\//, define(forEach("CUDA CUBLAS CURAND CUDNN HIP", "_ENFORCE"), THROWS_ON_STATUS)],
  [
    /^(?:core\/providers|contrib_ops|onnxruntime)[/_]/,
    [
      ...define(forEach("CUDA CUBLAS CUDNN CUSPARSE CURAND CUFFT NCCL HIP", "_CALL_THROW"), THROWS_ON_STATUS),
      ...define(
        forEach("CUDA CUBLAS CUDNN CUSPARSE CURAND CUFFT NCCL HIP", "_RETURN_IF_ERROR"),
        `(call) if ((call) != 0) ${RETURNS}`,
      ),
    ],
  ],
  [
    /(?:^|\/)(?:catch2?|doctest)[/._]/,
    [
      ...define("REQUIRE", `(...) if (!(__VA_ARGS__)) ${THROWS}`),
      ...define("REQUIRE_FALSE", `(...) if (__VA_ARGS__) ${THROWS}`),
      ...define("CHECK", `(...) if (!${CHECK_MARKERS.expects}(__VA_ARGS__)) ${GOES_ON}`),
      ...define("CHECK_FALSE", `(...) if (!${CHECK_MARKERS.expects}(!(__VA_ARGS__))) ${GOES_ON}`),
    ],
  ],
];

/** By the name of such a macro. */
export const FRAMEWORK_HEADERS: ReadonlyMap<string, RegExp> = new Map(
  BY_HEADER.flatMap(([header, definitions]) => definitions.map((text) => [text.split(/[ (]/)[1] ?? "", header])),
);

/** What the checks of libraries that are rarely in a project's tree do on failure. A definition in reach wins. */
export const FRAMEWORK_MACROS = [
  ...define("assert", "(condition) ((condition) ? (void)0 : abort())"),
  ...BY_HEADER.flatMap(([, definitions]) => definitions),
  ...["CUDA", "HIP"].flatMap((runtime) => {
    const lastError = `${runtime.toLowerCase()}GetLastError()`;
    return [
      ...define(`C10_${runtime}_KERNEL_LAUNCH_CHECK`, `() if (${lastError} != 0) ${THROWS}`),
      ...define(`C10_${runtime}_ERROR_HANDLED`, "(call) call"),
      ...define(`C10_${runtime}_IGNORE_ERROR C10_${runtime}_CHECK_WARN`, `(call) if ((call) != 0) (void)${lastError}`),
      ...define(`C10_${runtime}_CLEAR_ERROR`, `() (void)${lastError}`),
    ];
  }),
  ...define("C10_HIP_CHECK CV_CUDEV_SAFE_CALL", THROWS_ON_STATUS),
  ...define("CV_Assert CAFFE_ENFORCE CAFFE_ENFORCE_WITH_CALLER PD_CHECK", THROWS_UNLESS),
  ...define("CV_Error CV_Error_ CAFFE_THROW PD_THROW", `(...) ${THROWS}`),
  ...["CAFFE_ENFORCE", "PADDLE_ENFORCE"].flatMap((prefix) => comparingWithMessage(prefix, THROWS)),
  ...define("PADDLE_ENFORCE_NOT_NULL", THROWS_UNLESS),
  ...comparingWithMessage("TVM_FFI_CHECK", THROWS_TEXT),
  ...define("TVM_FFI_CHECK_NOTNULL TVM_FFI_ICHECK_NOTNULL", `(pointer, ...) ((pointer) ? (pointer) : ${THROWS})`),
  ...define("TVM_FFI_CHECK_CUBIN_LAUNCHER_CUDA_ERROR", THROWS_ON_STATUS),
  ...define("ORT_THROW_IF_ERROR", `(call) if (${CHECK_MARKERS.fails}(call)) ${THROWS}`),
  ...define("ORT_RETURN_IF", `(condition, ...) if (condition) ${RETURNS}`),
  ...define("ORT_RETURN_IF_NOT TF_RET_CHECK", `(condition, ...) if (!(condition)) ${RETURNS}`),
  ...define("CubDebug HipcubDebug", "(call) (call)"),
  ...define("CubDebugExit", `(call) if ((call) != 0) ${ENDS}`),
  ...define("HIP_KERNEL_NAME", "(...) (__VA_ARGS__)"),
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
  ...define("RAFT_CUDA_TRY_NO_THROW RAFT_CUBLAS_TRY_NO_THROW", `(call) if ((call) != 0) ${GOES_ON}`),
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
