import { describe } from "vitest";
import { casesFor, PATH_RULES, testFindings } from "../../../../test/support/rule-cases";

function user(call: string, throws: boolean): string {
  return `
    void clear() {
      void* block;
      cudaMalloc(&block, 8); ${throws ? "// expect: leak-on-error" : ""}
      ${call}(cudaMemset(block, 0, 8));
      cudaFree(block);
    }`;
}

describe("a check that a flag of its template makes throw", () => {
  const CHECK = `
    template <class Status, bool THROWS = true> bool test(Status status) {
      if (status == 0) return true;
      if constexpr (THROWS) throw Failure(status);
      return false;
    }
    template <bool kStrict> void forward(cudaError_t status) { test<cudaError_t, kStrict>(status); }`;

  testFindings(
    PATH_RULES,
    casesFor(
      [
        ["test<cudaError_t, false>", false],
        ["test<cudaError_t, true>", true],
        ["test<cudaError_t>", true],
        ["forward<false>", false],
        ["forward<true>", true],
        ["forward<kUnknown>", true],
      ],
      "is followed in %s",
      (call, throws) => CHECK + user(call, throws),
    ),
  );
});

describe("a default argument", () => {
  testFindings(PATH_RULES, {
    ...casesFor(
      [false, true],
      "of %s decides whether a check throws",
      (isStrict) => `
      void test(cudaError_t status, bool isStrict = ${isStrict}) { if (status && isStrict) throw Failure(status); }
      ${user("test", isStrict)}`,
    ),

    "is handed on through a second wrapper": `
      void inner(void** out) { void* block; cudaMalloc(&block, 8); if (out) *out = block; else cudaFree(block); }
      void outer(cudaStream_t* lane, void** out = nullptr) { inner(out); cudaStreamCreate(lane); }
      void twice() { cudaStream_t lane; outer(&lane); cudaStreamDestroy(lane); outer(&lane); cudaStreamDestroy(lane); }
      void drops() { cudaStream_t lane; outer(&lane); } // expect: leak
      void ends() { cudaStream_t lane; outer(&lane); cudaStreamDestroy(lane); }
      void* maybe(bool isOwn) { void* block = shared; if (isOwn) cudaMalloc(&block, 8); return block; }
      void* forward(bool isOwn) { return maybe(isOwn); }
      void goesOn() { forward(false); void* block; cudaMalloc(&block, 8); } // expect: leak`,

    "is found in the class or the header": {
      "pool.h": `
        void* scratch(bool isOwn = false);
        struct Pool { void* take(bool isOwn = false); };`,
      "pool.cu": `#include "pool.h"
        void* scratch(bool isOwn) { void* block = shared; if (isOwn) cudaMalloc(&block, 8); return block; }
        void* Pool::take(bool isOwn) { return scratch(isOwn); }`,
      "main.cu": `#include "pool.h"
        void borrows(Pool& pool) { cudaMemset(scratch(), 0, 8); cudaMemset(pool.take(), 0, 8); }
        void owns(Pool& pool) { cudaMemset(pool.take(true), 0, 8); } // expect: leak`,
    },
  });
});
