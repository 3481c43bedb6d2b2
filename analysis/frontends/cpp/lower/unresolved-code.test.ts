import { describe, expect, it } from "vitest";
import { fixSources } from "../../../../test/support/in-memory";
import { casesFor, PATH_RULES, testFindings } from "../../../../test/support/rule-cases";

describe.each([
  '#include "undo.inc"',
  "#  include <undo.inc>",
  "CLEANUP;",
  "FREE_ALL();",
  'CLEANUP_AND_LOG(-1, "no");',
])("`%s` within a function", (unseen) => {
  testFindings(PATH_RULES, {
    "may release or restore what is in scope": `
        void atEnd() { void* block; cudaMalloc(&block, 8);
          ${unseen}
        }
        int onFailure() {
          void* block;
          int before;
          if (cudaMalloc(&block, 8)) return 1;
          cudaGetDevice(&before);
          cudaSetDevice(1);
          if (cudaMemset(block, 0, 8)) {
            ${unseen}
            return 1;
          }
          cudaSetDevice(before);
          cudaFree(block);
          return 0;
        }`,

    "may release a member in a destructor": `
      struct Buffer {
        Buffer() { cudaMalloc(&block, 8); }
        ~Buffer() {
          ${unseen}
        }
        void* block;
      };`,

    "saves nothing on a path that does not pass it, or that acquires later": `
        int early() {
          void* block;
          if (cudaMalloc(&block, 8)) return 1; // expect: leak-on-error
          if (cudaMemset(block, 0, 8)) return 1;
          ${unseen}
          return 0;
        }
        void late() { void* block;
          ${unseen}
          cudaMalloc(&block, 8); // expect: leak
        }`,
  });
});

describe("what is no such code", () => {
  testFindings(
    PATH_RULES,
    casesFor(
      ['int table[] = {\n#include "table.inc"\n};', "FREE_HOST(other);", "TRACE_ENTRY();", "// #include <a.h>"],
      "hides no leak: %s",
      (other) => `void forgets(void* other) { void* block; cudaMalloc(&block, 8); // expect: leak
        ${other}
      }`,
    ),
  );
});

it("gives no guard to a handle that an #include may release", async () => {
  const source = `void settle() { if (cudaDeviceSynchronize()) throw 1; }
void stage() {
  void* block;
  cudaMalloc(&block, 8);
  settle();
#include "undo.inc"
}
`;
  const fixed = (await fixSources({ "main.cu": source }, { unsafe: true, rules: ["leak-on-error"] }))["main.cu"];
  expect(fixed).toContain('    cudaFree(block);\n    throw;\n  }\n#include "undo.inc"\n}');
});

describe("an address that is shifted or divided", () => {
  testFindings(PATH_RULES, {
    "may be handed on": `
      uint64_t page() { void* block; cudaMalloc(&block, 8); return (uintptr_t)block >> 12; }
      void tags(uint64_t* out) { CUdeviceptr block; cuMemAlloc(&block, 8); *out = block << 4 | 1; }
      char* aligns() { char* block; cudaMalloc(&block, 512); return (char*)(((size_t)block + 255) / 256 * 256); }`,

    "is still lost where the function releases it on other paths": `
      void prints() {
        void* block;
        OR_THROW(cudaMalloc(&block, 8)); // expect: leak-on-error
        printf("%zu", (size_t)block >> 12);
        OR_THROW(cudaDeviceSynchronize());
        cudaFree(block);
      }
      long measures(char* end) { char* block; cudaMalloc(&block, 8); return (end - block) / 4; } // expect: leak`,
  });
});

testFindings(PATH_RULES, {
  "a macro on the way out may release, whatever its name": `
    void run() {
      void* block;
      OR_EXIT(cudaMalloc(&block, 8));
      EPILOGUE();
    }`,

  "one in the middle of the work does not": `
    void run() {
      void* block;
      OR_EXIT(cudaMalloc(&block, 8)); // expect: leak
      NEXT_PHASE();
      cudaMemset(block, 0, 8);
    }`,

  "an #include that brings the cases of a switch may release": `
    void run(int mode) {
      void* block;
      OR_EXIT(cudaMalloc(&block, 8));
      switch (mode) {
    #include "cases.inc"
      }
    }`,
});
