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
