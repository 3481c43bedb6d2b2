import { describe } from "vitest";
import { casesFor, PATH_RULES, testFindings } from "../../test/support/rule-cases";

/** `test` is true if the call in place of `$` has failed. */
function onlyTheSecondLeaks(before: string, test: string): string {
  return `${before}
    bool grow(void** blocks) {
      void *first, *second;
      if (${test.replace("$", "cudaMalloc(&first, 8)")}) return false; // expect: leak-on-error
      if (${test.replace("$", "cudaMalloc(&second, 8)")}) return false;
      blocks[0] = first;
      blocks[1] = second;
      return true;
    }`;
}

describe("a failed call has acquired nothing", () => {
  testFindings(PATH_RULES, {
    ...casesFor(
      ["APP_ERR_NONE", "APP_ERROR_NONE", "NO_ERROR", "APP_NOERR", "kNoError", "Fault::ErrorNone"],
      "where success is called %s",
      (fine) =>
        onlyTheSecondLeaks(
          `Fault own(cudaError_t code) { return code == cudaSuccess ? ${fine} : APP_ERR_DEVICE; }`,
          `own($) != ${fine}`,
        ),
    ),

    "where its status is translated by a table": onlyTheSecondLeaks(
      `Fault own(cudaError_t code) {
         for (const Row& row : rows) if (row.code == code) return row.fault;
         return APP_ERR_UNKNOWN;
       }`,
      "own($) != APP_OK",
    ),

    "where the project's own function has the name of a well-known check": onlyTheSecondLeaks(
      "bool checkCudaErrors(cudaError_t code, int line) { if (code) report(line); return code != cudaSuccess; }",
      "checkCudaErrors($, 1)",
    ),

    "where a function of that name is out of sight": onlyTheSecondLeaks("", "checkCudaErrors($, 1)"),

    "where it is tried again after one particular failure": `
      cudaError_t reserve(void** out) {
        void* block;
        if (Logged(cudaMalloc(&block, 8)) == cudaErrorMemoryAllocation) {
          trim();
          OR_RETURN(cudaMalloc(&block, 8));
        }
        *out = block;
        return cudaSuccess;
      }`,

    "where Python's lock is given up around it": `
      #define UNLOCKED(call) { cudaError_t code = cudaSuccess; Py_BEGIN_ALLOW_THREADS code = (call); Py_END_ALLOW_THREADS if (code) return NULL; }
      void* make() { void* block; UNLOCKED(cudaMalloc(&block, 8)); return block; }
      void* makeZeroed() {
        void* block;
        UNLOCKED(cudaMalloc(&block, 8)); // expect: leak-on-error
        UNLOCKED(cudaMemset(block, 0, 8));
        return block;
      }`,

    "where it gives a negative descriptor": `
      struct Link {
        int socket; cudaStream_t lane;
        Link() { socket = listenOn(80); if (socket < 0) throw Failure(); cudaStreamCreate(&lane); }
        ~Link() { close(socket); cudaStreamDestroy(lane); }
      };`,
  });
});

describe("a check of the last error", () => {
  testFindings(PATH_RULES, {
    "is that of the acquisition which ends each branch before it": `
      void* make(cudaStream_t lane) {
        void* block;
        if (lane) { cudaMallocAsync(&block, 8, lane); } else { cudaMalloc(&block, 8); }
        OR_THROW(cudaGetLastError());
        return block;
      }`,

    "loses what a branch has acquired before another call": `
      void* make(bool isZeroed) {
        void* block;
        if (isZeroed) {
          cudaMalloc(&block, 8); // expect: leak-on-error
          cudaMemset(block, 0, 8);
        } else {
          cudaMalloc(&block, 8);
        }
        OR_THROW(cudaGetLastError());
        return block;
      }`,
  });
});

describe("a lambda with a name", () => {
  const use = (maker: string, mark: string): string =>
    `
      template <class F> auto ${maker}(F&& action) { return Holder<F>{std::forward<F>(action)}; }
      bool run() {
        void* block;
        if (cudaMalloc(&block, 8)) return false; ${mark}
        auto undo = [&] { return cudaFree(block) == cudaSuccess; };
        auto held = ${maker}(undo);
        if (cudaMemset(block, 0, 8)) return false;
        held.dismiss();
        return undo();
      }`;

  testFindings(PATH_RULES, {
    "runs on the way out once a guard is made of it": use("failure_guard", ""),
    "does not where something else is": use("describe", "// expect: leak-on-error"),
  });
});

describe("a wrapper with a convention of its own has acquired nothing where its caller gives up", () => {
  testFindings(
    PATH_RULES,
    casesFor(
      [
        [
          "a string that is empty on success",
          "std::string",
          'if (code) return describe(code); return ""',
          "!told.empty()",
        ],
        ["a count that is negative on failure", "long", "if (code) return -1; return size", "told < 0"],
        ["a negated status", "int", "return -code", "told"],
      ],
      "%s",
      (_, type, ending, failed) => `
      ${type} reserve(void** out, long size) { cudaError_t code = cudaMalloc(out, size); ${ending}; }
      void* make(long size) {
        void* block;
        ${type} told = reserve(&block, size);
        if (${failed}) return nullptr;
        return block;
      }
      void* makeSmall(long size, bool isLarge) {
        void* block;
        ${type} told = reserve(&block, size); // expect: leak-on-error
        if (${failed}) return nullptr;
        if (isLarge) return nullptr;
        return block;
      }`,
    ),
  );
});

describe("outcomes that are gathered", () => {
  testFindings(
    PATH_RULES,
    casesFor(
      [
        ["int errors = 0", "errors += cudaMalloc(&block, 8)", "errors"],
        ["bool fine = true", "fine &= cudaMalloc(&block, 8) == cudaSuccess", "!fine"],
      ],
      "still tell of the one call in `%s; %s`",
      (declaration, call, failed) => `
      void* make() {
        void* block;
        ${declaration};
        ${call};
        if (${failed}) return nullptr;
        return block;
      }
      void* makeOrRefuse(bool isWanted) {
        void* block;
        ${declaration};
        ${call}; // expect: leak-on-error
        if (${failed} || !isWanted) return nullptr;
        return block;
      }`,
    ),
  );
});

describe("a pointer that is null on success", () => {
  testFindings(
    PATH_RULES,
    casesFor(
      [
        ["BackendError*", "new BackendError()"],
        ["OpStatus*", "new OpStatus()"],
        ["const char*", '"no memory"'],
      ],
      "tells of an error where a function that gives %s returns one",
      (type, failure) => `
      ${type} measure(bool isBusy) {
        void* block;
        cudaMalloc(&block, 8); // expect: leak-on-error
        if (isBusy) return ${failure};
        cudaFree(block);
        return nullptr;
      }`,
    ),
  );
});

describe("a check of the last error is that of the acquisition before it", () => {
  testFindings(PATH_RULES, {
    "past an assignment": `
      cudaError_t grow(void** out, size_t* size) {
        void* block;
        cudaMalloc(&block, 8);
        *size = 8;
        OR_RETURN(cudaGetLastError());
        *out = block;
        return cudaSuccess;
      }`,

    "in a helper, which answers for no earlier one": `
      void checkLast(const char* what) { OR_THROW(cudaGetLastError()); }
      void grow(void** blocks) {
        void *first, *second;
        cudaMalloc(&first, 8); // expect: leak-on-error
        checkLast("first");
        cudaMalloc(&second, 8);
        checkLast("second");
        blocks[0] = first;
        blocks[1] = second;
      }`,

    "in a helper that gives the answer": `
      bool hasFailed() { return cudaGetLastError() != cudaSuccess; }
      bool grow(void** blocks) {
        void *first, *second;
        cudaMalloc(&first, 8); // expect: leak-on-error
        if (hasFailed()) return false;
        cudaMalloc(&second, 8);
        if (hasFailed()) return false;
        blocks[0] = first;
        blocks[1] = second;
        return true;
      }`,
  });
});
