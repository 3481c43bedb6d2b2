import { describe, it } from "vitest";
import { expectPaths } from "../../test/support/leak-rules";

/** `test` is true if the call in place of `$` has failed. */
function expectOnlyTheSecondToLeak(before: string, test: string): Promise<void> {
  return expectPaths(`${before}
    bool grow(void** blocks) {
      void *first, *second;
      if (${test.replace("$", "cudaMalloc(&first, 8)")}) return false; // expect: leak-on-error
      if (${test.replace("$", "cudaMalloc(&second, 8)")}) return false;
      blocks[0] = first;
      blocks[1] = second;
      return true;
    }`);
}

describe("a failed call has acquired nothing", () => {
  it.each(["APP_ERR_NONE", "APP_ERROR_NONE", "NO_ERROR", "APP_NOERR", "kNoError", "Fault::ErrorNone"])(
    "where success is called %s",
    (fine) =>
      expectOnlyTheSecondToLeak(
        `Fault own(cudaError_t code) { return code == cudaSuccess ? ${fine} : APP_ERR_DEVICE; }`,
        `own($) != ${fine}`,
      ),
  );

  it("where its status is translated by a table", () =>
    expectOnlyTheSecondToLeak(
      `Fault own(cudaError_t code) {
         for (const Row& row : rows) if (row.code == code) return row.fault;
         return APP_ERR_UNKNOWN;
       }`,
      "own($) != APP_OK",
    ));

  it("where the project's own function has the name of a well-known check", () =>
    expectOnlyTheSecondToLeak(
      "bool checkCudaErrors(cudaError_t code, int line) { if (code) report(line); return code != cudaSuccess; }",
      "checkCudaErrors($, 1)",
    ));

  it("where a function of that name is out of sight", () => expectOnlyTheSecondToLeak("", "checkCudaErrors($, 1)"));

  it("where it is tried again after one particular failure", () =>
    expectPaths(`
      cudaError_t reserve(void** out) {
        void* block;
        if (Logged(cudaMalloc(&block, 8)) == cudaErrorMemoryAllocation) {
          trim();
          OR_RETURN(cudaMalloc(&block, 8));
        }
        *out = block;
        return cudaSuccess;
      }`));

  it("where Python's lock is given up around it", () =>
    expectPaths(`
      #define UNLOCKED(call) { cudaError_t code = cudaSuccess; Py_BEGIN_ALLOW_THREADS code = (call); Py_END_ALLOW_THREADS if (code) return NULL; }
      void* make() { void* block; UNLOCKED(cudaMalloc(&block, 8)); return block; }
      void* makeZeroed() {
        void* block;
        UNLOCKED(cudaMalloc(&block, 8)); // expect: leak-on-error
        UNLOCKED(cudaMemset(block, 0, 8));
        return block;
      }`));

  it("where it gives a negative descriptor", () =>
    expectPaths(`
      struct Link {
        int socket; cudaStream_t lane;
        Link() { socket = listenOn(80); if (socket < 0) throw Failure(); cudaStreamCreate(&lane); }
        ~Link() { close(socket); cudaStreamDestroy(lane); }
      };`));
});

describe("a check of the last error", () => {
  it("is that of the acquisition which ends each branch before it", () =>
    expectPaths(`
      void* make(cudaStream_t lane) {
        void* block;
        if (lane) { cudaMallocAsync(&block, 8, lane); } else { cudaMalloc(&block, 8); }
        OR_THROW(cudaGetLastError());
        return block;
      }`));

  it("loses what a branch has acquired before another call", () =>
    expectPaths(`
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
      }`));
});

describe("a lambda with a name", () => {
  const use = (maker: string, mark: string): Promise<void> =>
    expectPaths(`
      template <class F> auto ${maker}(F&& action) { return Holder<F>{std::forward<F>(action)}; }
      bool run() {
        void* block;
        if (cudaMalloc(&block, 8)) return false; ${mark}
        auto undo = [&] { return cudaFree(block) == cudaSuccess; };
        auto held = ${maker}(undo);
        if (cudaMemset(block, 0, 8)) return false;
        held.dismiss();
        return undo();
      }`);

  it("runs on the way out once a guard is made of it", () => use("failure_guard", ""));
  it("does not where something else is", () => use("describe", "// expect: leak-on-error"));
});

describe("a wrapper with a convention of its own has acquired nothing where its caller gives up", () => {
  it.each([
    ["a string that is empty on success", "std::string", 'if (code) return describe(code); return ""', "!told.empty()"],
    ["a count that is negative on failure", "long", "if (code) return -1; return size", "told < 0"],
    ["a negated status", "int", "return -code", "told"],
  ])("%s", (_, type, ending, failed) =>
    expectPaths(`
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
      }`),
  );
});

describe("outcomes that are gathered", () => {
  it.each([
    ["int errors = 0", "errors += cudaMalloc(&block, 8)", "errors"],
    ["bool fine = true", "fine &= cudaMalloc(&block, 8) == cudaSuccess", "!fine"],
  ])("still tell of the one call in `%s; %s`", (declaration, call, failed) =>
    expectPaths(`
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
      }`),
  );
});

describe("a pointer that is null on success", () => {
  it.each([
    ["BackendError*", "new BackendError()"],
    ["OpStatus*", "new OpStatus()"],
    ["const char*", '"no memory"'],
  ])("tells of an error where a function that gives %s returns one", (type, failure) =>
    expectPaths(`
      ${type} measure(bool isBusy) {
        void* block;
        cudaMalloc(&block, 8); // expect: leak-on-error
        if (isBusy) return ${failure};
        cudaFree(block);
        return nullptr;
      }`),
  );
});

describe("a check of the last error is that of the acquisition before it", () => {
  it("past an assignment", () =>
    expectPaths(`
      cudaError_t grow(void** out, size_t* size) {
        void* block;
        cudaMalloc(&block, 8);
        *size = 8;
        OR_RETURN(cudaGetLastError());
        *out = block;
        return cudaSuccess;
      }`));

  it("in a helper, which answers for no earlier one", () =>
    expectPaths(`
      void checkLast(const char* what) { OR_THROW(cudaGetLastError()); }
      void grow(void** blocks) {
        void *first, *second;
        cudaMalloc(&first, 8); // expect: leak-on-error
        checkLast("first");
        cudaMalloc(&second, 8);
        checkLast("second");
        blocks[0] = first;
        blocks[1] = second;
      }`));

  it("in a helper that gives the answer", () =>
    expectPaths(`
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
      }`));
});
