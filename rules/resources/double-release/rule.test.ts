import { testFindings } from "../../../test/support/rule-cases";

testFindings(["double-release"], {
  "on one of two paths": `
    void f(bool soon) {
      void* block;
      OR_EXIT(cudaMalloc(&block, 8));
      if (soon) cudaFree(block);
      cudaFree(block); // expect: double-release
    }`,
  "through an alias of a parameter": `
    void f(void* block) { void* same = block; cudaFree(block); cudaFree(same); } // expect: double-release`,
  "at an error label": `
    cudaError_t f(cudaStream_t stream) {
      cudaError_t status;
      int* flags = (int*)malloc(8);
      free(flags);
      OR_GOTO(cudaStreamSynchronize(stream), failed);
      return cudaSuccess;
    failed:
      free(flags); // expect: double-release
      return status;
    }`,
  "among many other ways to an error label": `
    cudaError_t f(int* flags, int* target, bool a, bool b, bool c) {
      cudaError_t status = cudaSuccess;
      ${["a", "b", "c"]
        .map((flag) => `if (${flag}) OR_GOTO(cudaMemset(target, 0, 8), failed);`)
        .join(" ")
        .repeat(6)}
      if (flags) free(flags);
      OR_GOTO(cudaDeviceSynchronize(), failed);
      return status;
    failed:
      if (flags) free(flags); // expect: double-release
      return status;
    }`,
  "through a wrapper that always releases": `
    void drop(void* block) { if (block) cudaFree(block); }
    void f(void* block) { drop(block); cudaFree(block); } // expect: double-release`,
  "a member": `
    struct Pair { void* a; void* b; void clear() { OR_EXIT(cudaFree(a)); OR_EXIT(cudaFree(a)); } }; // expect: double-release`,
  "quiet if the wrapper only may release": `
    void drop(void* block) { if (--users == 0) cudaFree(block); }
    void f(void* block) { drop(block); cudaFree(block); }`,
  "quiet on paths that exclude each other": `
    void f(void* block, bool soon) { if (soon) cudaFree(block); work(); if (!soon) cudaFree(block); }`,
  "quiet under two different conditions": `
    void f(void* block, int mode) { if (mode > 1) cudaFree(block); if (mode < 1) cudaFree(block); }`,
  "quiet if one round of a loop releases it": `
    void f(void* block, int n) { for (int i = 0; i < n; i++) if (i == n - 1) cudaFree(block); }`,
  "quiet after a step along an array": `
    void f(void** at) { cudaFree(*at); ++at; cudaFree(*at); }`,
  "quiet once its struct is cleared": `
    void f(Pool* pool) { cudaFree(pool->block); memset(pool, 0, 8); cudaFree(pool->block); }`,
  "quiet if it is assigned through a tuple": `
    void f(void* block) { cudaFree(block); std::tie(block, size) = make(); cudaFree(block); }`,
  "quiet once it is null": `
    void f(void* block) { cudaFree(block); block = nullptr; cudaFree(block); }`,
  "quiet for the elements of an array": `
    void f(void** blocks, int n) { for (int i = 0; i < n; i++) cudaFree(blocks[i]); cudaFree(blocks[n]); }`,
  "quiet for a new handle in each round": `
    void f(int n) { while (n--) { void* block; OR_EXIT(cudaMalloc(&block, 8)); cudaFree(block); } }`,
  "quiet along a list": `
    void f(Item* item) { while (item) { cudaFree(item->block); item = item->next; } }`,
  "quiet if a callee may have refilled it": `
    void f(Pool* pool) { cudaFree(pool->block); refill(pool); cudaFree(pool->block); }`,
  "quiet where a test expects the error": `
    void f(void* p) { cudaFree(p); EXPECT_EQ(cudaFree(p), cudaErrorInvalidValue); }`,
  "quiet for a counted handle": `
    void f(CUmemGenericAllocationHandle handle) { cuMemRelease(handle); cuMemRelease(handle); }`,
  ...Object.fromEntries(
    ['die("failed");', 'LOG(FATAL) << "failed";', "Py_RETURN_NONE;", "longjmp(start, 1);", "co_return;"].map((exit) => [
      `quiet after ${exit}, which may not come back`,
      `auto clear(void* p) { if (cudaMemset(p, 0, 8)) { cudaFree(p); ${exit} } cudaFree(p); }`,
    ]),
  ),
  "after what only tells of the failure": `
    void clear(void* p) {
      if (cudaMemset(p, 0, 8)) { cudaFree(p); LOG_ERROR("failed"); }
      cudaFree(p); // expect: double-release
    }`,
  "quiet where a macro out of sight decides whether the first runs": `
    void handles(void* p) { ON_ERROR(cudaMemset(p, 0, 8), cudaFree(p)); cudaFree(p); }
    void chooses(void* p) { SECTION("one") { cudaFree(p); } SECTION("other") { cudaFree(p); } }`,
  "after a plain block": `
    void twice(void* p) { use(); { cudaFree(p); } cudaFree(p); } // expect: double-release`,
});
