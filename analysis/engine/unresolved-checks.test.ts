import { describe } from "vitest";
import { casesFor, PATH_RULES, testFindings } from "../../test/support/rule-cases";

describe("a macro out of sight around a condition", () => {
  testFindings(PATH_RULES, {
    ...casesFor(
      ["LIB_UNLIKELY(!host)", "unlikely(host == NULL)", "LIB_PREDICT_FALSE(!host)", "!likely(host)", "IS_NULL(host)"],
      "is read through in %s",
      (isMissing) => `
        int stages(void* source) {
          void* host = malloc(8);
          if (${isMissing}) return -1;
          cudaMemcpy(host, source, 8, kind);
          free(host);
          return 0;
        }`,
    ),

    "keeps two tests in step, and hides no leak": `
      void inStep(bool isLarge) {
        void* block = nullptr;
        if (UNLIKELY(isLarge)) cudaMalloc(&block, 8);
        if (isLarge) cudaFree(block);
      }
      void names(CUresult code) { const char* text; cuGetErrorName(code, &text); if (UNLIKELY(!text)) return; puts(text); }
      int clears() {
        void* block;
        if (UNLIKELY(cudaMalloc(&block, 8) != cudaSuccess)) return -1; // expect: leak-on-error
        if (UNLIKELY(cudaMemset(block, 0, 8) != cudaSuccess)) return -1;
        cudaFree(block);
        return 0;
      }`,
  });
});

describe("a function out of sight that tests a status", () => {
  testFindings(PATH_RULES, {
    "is read by its name": `
      int frees() { void* block; if (succeeded(cudaMalloc(&block, 8))) { cudaFree(block); return 0; } return -1; }
      int nests() { void* block; if (WARN_IF(LIB_FAILED(cudaMalloc(&block, 8)))) return -1; cudaFree(block); return 0; }
      int forgets() {
        void* block;
        if (isOk(cudaMalloc(&block, 8))) return 0; // expect: leak
        return -1;
      }`,

    "gives no leak on a branch that it may never choose": `
      void twoWays() { void* block; if (report(cudaMalloc(&block, 8))) cudaFree(block); else complain(); }
      int converts() {
        void* block;
        Status status = toStatus(cudaMalloc(&block, 8), "no room");
        if (!status.ok()) return -1;
        cudaFree(block);
        return 0;
      }`,

    ...casesFor(
      ["", "struct Verdict { bool bad() const { return text_; } char* text_; };"],
      "makes a check that throws only on failure %s",
      (verdict) => `${verdict}
      #define ENFORCE(call) do { const Verdict& seen = equals((call), cudaSuccess); if (seen.bad()) throw Unmet(); } while (0)
      void once() { void* block; ENFORCE(cudaMalloc(&block, 8)); cudaFree(block); }
      void twice() {
        void* block;
        ENFORCE(cudaMalloc(&block, 8)); // expect: leak-on-error
        ENFORCE(cudaMemset(block, 0, 8));
        cudaFree(block);
      }`,
    ),
  });
});

describe("a status in a class out of sight", () => {
  const WRAPPINGS = [
    "Result made(CALL); if (!made)",
    'lib::Result made{CALL, "what"}; if (made.failed())',
    "Result made = CALL; if (!made)",
    "Result made; made = CALL; if (!made)",
    "auto code = CALL; Result made(code); if (made.code != 0)",
    "cudaError_t code = CALL; lib::Status made(code); if (!made.ok())",
    "Result<void> made(CALL); if (!made)",
    "if (!Result{CALL})",
    "Code made = CALL; if (made)",
  ];

  function checkedBy(wrapping: string): string {
    const checked = (call: string): string => `{ ${wrapping.replace("CALL", call)} return; }`;
    return `
      void frees() { void* block; ${checked("cudaMalloc(&block, 8)")} cudaFree(block); }
      void forgets() { void* block; ${checked("cudaMalloc(&block, 8)")} } // expect: leak
      void clears() {
        void* block;
        ${checked("cudaMalloc(&block, 8)")} // expect: leak-on-error
        ${checked("cudaMemset(block, 0, 8)")}
        cudaFree(block);
      }`;
  }

  testFindings(PATH_RULES, {
    ...casesFor(WRAPPINGS, "tells of the failure in `%s`", (wrapping) => checkedBy(wrapping)),

    "may be a success in a branch that returns, if that works with the handle": `
      void byClass() { void* block; Result made(cudaMalloc(&block, 8)); if (made) { cudaFree(block); return; } complain(); }
      void byCall() { void* block; if (report(cudaMalloc(&block, 8))) { cudaFree(block); return; } complain(); }`,

    ...casesFor(
      ["Result(cudaMalloc(out, 8))", "Result{cudaMalloc(out, 8)}", "cudaMalloc(out, 8)"],
      "reaches the caller from `return %s`",
      (result) => `
        Result make(void** out) { return ${result}; }
        void frees() { void* block; if (!make(&block)) return; cudaFree(block); }
        void forgets() { void* block; if (!make(&block)) return; } // expect: leak`,
    ),
  });
});

describe("a test of an acquisition", () => {
  testFindings(PATH_RULES, {
    ...casesFor(
      [
        "EXPECT_EQ(cudaMalloc(&block, size), cudaErrorMemoryAllocation)",
        "EXPECT_NE(cudaSuccess, cudaMalloc(&block, size))",
        "EXPECT_FALSE(cudaMalloc(&block, size) == cudaSuccess)",
        "REQUIRE(cudaMalloc(&block, size) != cudaSuccess)",
        "BOOST_CHECK_EQUAL(cudaMalloc(&block, size), cudaErrorMemoryAllocation)",
        "SECURE_CHECK(cudaMalloc(&block, size) != cudaSuccess)",
        "CUSTOM_ASSERT(cudaMalloc(&block, size) != cudaSuccess)",
        "EXECUTOR_CHECK_NE(cudaMalloc(&block, size), cudaSuccess)",
        "EXPECT_THROW(OR_THROW(cudaMalloc(&block, size)), Failure)",
        "REQUIRE_THROWS(OR_THROW(cudaMalloc(&block, size)))",
      ],
      "holds nothing after %s",
      (assertion) => `void refuses(size_t size) { void* block; ${assertion}; }`,
    ),

    ...casesFor(
      [
        "EXPECT_EQ(cudaMalloc(&block, size), cudaSuccess)",
        "EXPECT_TRUE(cudaMalloc(&block, size) == cudaSuccess)",
        "REQUIRE(cudaMalloc(&block, size) == cudaSuccess)",
        "CUDA_CHECK(cudaMalloc(&block, size) != cudaSuccess)",
        "CU_CHECK(cudaMalloc(&block, size) != cudaSuccess)",
        "LIB_CUBLAS_CHECK(cudaMalloc(&block, size) != cudaSuccess)",
        "SECURE_CHECK(cudaMalloc(&block, size) == cudaSuccess)",
        "REQUIRE_NOTHROW(OR_THROW(cudaMalloc(&block, size)))",
      ],
      "holds the memory after %s",
      (assertion) => `void gives(size_t size) { void* block; ${assertion}; } // expect: leak`,
    ),
  });
});

describe("a return after a call out of sight", () => {
  const source = (call: string, mark = ""): string => `
    int clears() {
      void* block;
      if (cudaMalloc(&block, 8)) return 1; ${mark}
      if (cudaMemset(block, 0, 8)) { ${call}; return 1; }
      cudaFree(block);
      return 0;
    }
    int settles() {
      int before;
      cudaGetDevice(&before);
      cudaSetDevice(1); ${mark && "// expect: state-not-restored"}
      if (cudaDeviceSynchronize()) { ${call}; return 1; }
      cudaSetDevice(before);
      return 0;
    }`;

  testFindings(PATH_RULES, {
    ...casesFor(
      ['LOG(FATAL) << "no"', 'errx(1, "no")', 'lib::fatal("no")', 'CHECK(false) << "no"', "raise(SIGABRT)"],
      "is not reached after %s",
      (call) => source(call),
    ),

    ...casesFor(
      ['LOG(ERROR) << "no"', "FATAL_IF(isStrict)", "CHECK(isStrict)", "job.abort()"],
      "is reached after %s",
      (call) => source(call, "// expect: leak-on-error"),
    ),
  });
});

describe("a helper out of sight on the way out", () => {
  testFindings(PATH_RULES, {
    "may undo the change whose value it is given": `
      int settles(bool isQuick) {
        int before;
        cudaGetDevice(&before);
        cudaSetDevice(1);
        if (cudaDeviceSynchronize()) { lib::selectDevice(before); return 1; }
        cudaSetDevice(before);
        return 0;
      }
      int captures(cudaStream_t lane, cudaGraph_t* graph) {
        cudaStreamBeginCapture(lane, mode);
        if (cudaMemsetAsync(block, 0, 8, lane)) { lib::cancelCapture(lane); return 1; }
        cudaStreamEndCapture(lane, graph);
        return 0;
      }
      int reports() {
        int before;
        cudaGetDevice(&before);
        cudaSetDevice(1); // expect: state-not-restored
        if (cudaDeviceSynchronize()) { lib::report(before); return 1; }
        cudaSetDevice(before);
        return 0;
      }`,
  });
});

describe("a framework's macro whose definition is out of sight", () => {
  testFindings(
    PATH_RULES,
    casesFor(
      [
        ["TF_RETURN_IF_ERROR(step())", "leak-on-error"],
        ['OP_REQUIRES(context, size > 0, Invalid("size"))', "leak-on-error"],
        ["OP_REQUIRES_OK(context, step<int, float>())", "leak-on-error"],
        ['TORCH_CHECK_VALUE(size > 0, "size")', "leak-on-error"],
        ["if (size < 0) BOOST_THROW_EXCEPTION(Invalid())", "leak-on-error"],
        ["if (size < 0) Py_RETURN_NONE", "leak"],
      ],
      "leaves in %s",
      (statement, rule) => `
      Result run(Context* context, int size) {
        void* block;
        OR_EXIT(cudaMalloc(&block, 8)); // expect: ${rule}
        ${statement};
        cudaFree(block);
        return done;
      }`,
    ),
  );
});

describe("a well-known check whose definition is out of sight", () => {
  testFindings(PATH_RULES, {
    "needs no semicolon, as its definition may end in a brace": `
      void fill(int size) {
        void* block;
        cudaMalloc(&block, 8); // expect: leak-on-error
        AT_CUDA_CHECK(cudaMemset(block, 0, 8))
        if (size > 8) { TORCH_CHECK(size < 64, "too large") }
        cudaFree(block);
      }`,
  });
});
