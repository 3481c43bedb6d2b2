import { describe, expect, it } from "vitest";
import { checkSources } from "../../../test/support/in-memory";
import { CHECKS } from "../../../test/support/marked";
import { casesFor, PATH_RULES, testFindings } from "../../../test/support/rule-cases";

const upload = (check: string, mark = ""): string => `
  cudaError_t upload(const char* bytes) {
    void* staging;
    ${check}(cudaMalloc(&staging, 8));  ${mark}
    ${check}(cudaMemcpy(staging, bytes, 8, cudaMemcpyDefault));
    return cudaFree(staging);
  }`;

describe("leak-on-error", () => {
  testFindings(PATH_RULES, {
    ...casesFor(["OR_THROW", "OR_RETURN"], "reports what %s leaves behind", (check) =>
      upload(check, "// expect: leak-on-error"),
    ),

    ...casesFor(["OR_EXIT", "OR_LOG", "UNDEFINED_CHECK"], "is quiet under %s", (check) => upload(check)),
  });

  it("names the variable, the failing call and the way out", async () => {
    const [finding] = await checkSources({ "a.cu": `#include "checks.h"${upload("OR_THROW")}`, "checks.h": CHECKS });
    expect(finding?.message).toBe("Device memory `staging` leaks if the cudaMemcpy on line 5 throws");
    expect(finding?.trace.map(({ message }) => message)).toEqual([
      "cudaMalloc acquires it",
      "cudaMemcpy fails",
      "OR_THROW throws",
    ]);
  });

  it("is a hint under a test folder", async () => {
    const findings = await checkSources({
      "tests/a.cu": `#include "checks.h"${upload("OR_THROW")}`,
      "checks.h": CHECKS,
    });
    expect(findings).toMatchObject([{ rule: "leak-on-error", severity: "hint" }]);
  });

  testFindings(PATH_RULES, {
    "takes a failed call to have acquired nothing, and ignores a failed release": `
      void two() {
        void *first, *second;
        OR_THROW(cudaMalloc(&first, 1));
        if (cudaMalloc(&second, 1) != cudaSuccess) { cudaFree(first); return; }
        OR_THROW(cudaFree(first));
        OR_THROW(cudaFree(second));
      }`,

    "follows a ladder of labels": `
      cudaError_t ladder() {
        cudaError_t status;
        void *a, *b, *c;
        OR_GOTO(cudaMalloc(&a, 1), none);
        OR_GOTO(cudaMalloc(&b, 1), free_a);  // expect: leak-on-error
        OR_GOTO(cudaMalloc(&c, 1), free_a);
        cudaFree(c);
        cudaFree(b);
      free_a:
        cudaFree(a);
      none:
        return status;
      }`,

    "follows a status that decides the clean-up": `
      cudaError_t make(void** result) {
        cudaError_t status;
        void* block = nullptr;
        OR_GOTO(cudaMalloc(&block, 1), done);
        OR_GOTO(cudaMemset(block, 0, 1), done);
        *result = block;
      done:
        if (status != cudaSuccess) cudaFree(block);
        return status;
      }`,

    "follows try and catch": `
      void rethrows() {
        void* p;
        OR_THROW(cudaMalloc(&p, 1));
        try { OR_THROW(cudaMemset(p, 0, 1)); } catch (...) { cudaFree(p); throw; }
        cudaFree(p);
      }
      void swallows() {
        try {
          void* p;
          OR_THROW(cudaMalloc(&p, 1));  // expect: leak-on-error
          OR_THROW(cudaMemset(p, 0, 1));
          cudaFree(p);
        } catch (const Failure&) {}
      }`,

    "sees what earlier rounds of a loop made": `
      void fill(std::vector<cudaStream_t>& pool, int count) {
        std::vector<cudaStream_t> made(count);
        for (auto& stream : made) OR_THROW(cudaStreamCreate(&stream));  // expect: leak-on-error
        pool = made;
      }
      cudaError_t undone(cudaStream_t* pool, int count) {
        cudaStream_t made[8];
        for (int i = 0; i < count; ++i) {
          if (cudaStreamCreate(&made[i]) == cudaSuccess) continue;
          for (int j = 0; j < i; ++j) cudaStreamDestroy(made[j]);
          return cudaErrorUnknown;
        }
        for (int i = 0; i < count; ++i) pool[i] = made[i];
        return cudaSuccess;
      }`,

    "sees the fields of a heap struct that is not yet published": `
      struct Link { void* ring; cudaStream_t stream; };
      cudaError_t connect(Link** result) {
        Link* link = (Link*)calloc(1, sizeof(Link));
        if (cudaMalloc(&link->ring, 64)) { free(link); return cudaErrorUnknown; }  // expect: leak-on-error
        if (cudaStreamCreate(&link->stream)) { free(link); return cudaErrorUnknown; }
        *result = link;
        return cudaSuccess;
      }
      cudaError_t published(Link** result) {
        Link* link = *result = new Link;
        OR_RETURN(cudaMalloc(&link->ring, 64));
        return cudaStreamCreate(&link->stream);
      }`,

    "does not count bad_alloc or a function out of sight as a throw": `void quiet() { void* p; cudaMalloc(&p, 1); std::vector<int> big(1 << 30); elsewhere(); cudaFree(p); }`,

    "knows that a test's ASSERT returns and its EXPECT does not": `
      TEST(Copy, Asserts) {
        void* p;
        ASSERT_EQ(cudaMalloc(&p, 1), cudaSuccess);  // expect: leak-on-error
        ASSERT_EQ(answer(), 42) << "wrong";
        cudaFree(p);
      }
      TEST(Copy, Expects) {
        void* p;
        ASSERT_EQ(cudaMalloc(&p, 1), cudaSuccess);
        EXPECT_EQ(answer(), 42) << "wrong";
        cudaFree(p);
      }`,

    "takes a check of the last error right after an acquisition to be that call's own": `
      #define CHECK_LAST() { cudaError_t last = cudaGetLastError(); if (last != cudaSuccess) throw last; }
      void own() { void* p; cudaMalloc(&p, 1); CHECK_LAST(); cudaFree(p); }
      void launches() {
        void* p; cudaMalloc(&p, 1);  // expect: leak-on-error
        CHECK_LAST();
        fill<<<1, 1>>>(p);
        CHECK_LAST();
        cudaFree(p);
      }`,

    "takes the call that a check repeats after a failure to fail again": `
      #define TWICE(call) if ((call) != cudaSuccess) throw describe(call)
      void run() { void* p; TWICE(cudaMalloc(&p, 1)); cudaFree(p); }`,
  });
});
