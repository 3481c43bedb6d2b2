import { describe, expect, it } from "vitest";
import { checkSources } from "../../../../test/support/in-memory";
import { PATH_RULES, testFindings } from "../../../../test/support/rule-cases";

describe("MSVC's __try", () => {
  testFindings(PATH_RULES, {
    "runs its __finally on every way out": `
      int returns(int mode) {
        void* block;
        OR_EXIT(cudaMalloc(&block, 8));
        __try { if (mode) return 1; OR_THROW(cudaMemset(block, 0, 8)); } __finally { cudaFree(block); }
        return 0;
      }
      void loops(int count) {
        for (int i = 0; i < count; i++) {
          void* block = NULL;
          __try { if (cudaMalloc(&block, 8)) continue; if (i > 4) break; } __finally { if (block) cudaFree(block); }
        }
      }
      int restores() {
        int before;
        cudaGetDevice(&before);
        cudaSetDevice(1);
        __try { if (cudaDeviceSynchronize()) return 1; } __finally { cudaSetDevice(before); }
        return 0;
      }`,

    "loses what its __finally forgets, and what __leave skips": `
      void leaves(int mode) {
        void *kept, *lost;
        OR_EXIT(cudaMalloc(&kept, 8));
        OR_EXIT(cudaMalloc(&lost, 8)); // expect: leak
        __try { while (mode) __leave; cudaFree(lost); } __finally { cudaFree(kept); }
      }
      void goesOn(int mode) {
        void* block;
        OR_EXIT(cudaMalloc(&block, 8));
        __try { __try { if (mode) __leave; } __finally { report(); } cudaFree(block); } __finally { report(); }
      }`,

    "is read in C, and with __except": {
      "main.c": `
        int frees(int mode) {
          void* block;
          if (cudaMalloc(&block, 8)) return 1;
          __try { if (mode) return 2; } __finally { cudaFree(block); }
          return 0;
        }
        int filters(int mode) {
          void* block;
          if (cudaMalloc(&block, 8)) return 1; // expect: leak-on-error
          __try { if (mode) return 2; } __except (filter(code())) { report(); }
          cudaFree(block);
          return 0;
        }`,
    },
  });

  it("gets no fix, as it allows neither a guard nor a try block", async () => {
    const source =
      "void f() {\n  void* block;\n  cudaMalloc(&block, 8);\n  __try { work(); } __finally { report(); }\n}";
    const leaks = (await checkSources({ "main.cu": source })).filter(({ rule }) => rule === "leak");
    expect(leaks.map(({ fixes }) => fixes)).toEqual([[]]);
  });

  it("has its function skipped if a goto leaves it", async () => {
    const source = "void f() { void* p; cudaMalloc(&p, 8); __try { goto out; } __finally { cudaFree(p); } out:; }";
    await expect(checkSources({ "main.cu": source })).rejects.toThrow("a goto leaves a __try block");
  });
});
