import { testFindings, testFixes } from "../../../test/support/rule-cases";

testFindings(["mismatched-release"], {
  "managed memory given to the pinned free": `
    void f() { void* p; OR_EXIT(cudaMallocManaged(&p, 8)); cudaFreeHost(p); } // expect: mismatched-release`,
  "host memory given to the device free": `
    void f() { void* p = malloc(8); cudaFree(p); } // expect: mismatched-release`,
  "a member that another method fills": `
    struct Slots {
      void open() { OR_EXIT(cudaMalloc(&slots, 8)); }
      void close() { cudaFreeHost(slots); } // expect: mismatched-release
      int* slots;
    };`,
  "quiet if the code chooses between a release that fits and one that does not": `
    struct Slots {
      void open() { OR_EXIT(cudaMallocHost(&slots, 8)); }
      void close() { if (is_pinned(slots)) cudaFreeHost(slots); else free(slots); }
      int* slots;
    };`,
  "quiet if a flag chooses both calls": `
    struct Slots {
      void open() { if (pinned) OR_EXIT(cudaMallocHost(&slots, 8)); else slots = (int*)malloc(8); }
      void close() { if (pinned) cudaFreeHost(slots); else free(slots); }
      int* slots; bool pinned;
    };`,
  "quiet if conditions that look unrelated choose": `
    void f(int mode, bool pinned) {
      void* p;
      if (mode == 2) OR_EXIT(cudaMallocHost(&p, 8)); else p = malloc(8);
      if (pinned) cudaFreeHost(p); else free(p);
    }`,
  "quiet across the runtime and the driver": `
    void f() { void* p; OR_EXIT(cudaMallocHost(&p, 8)); cuMemFreeHost(p); }`,
});

testFixes({
  "uses the fitting call": [
    `#include "checks.h"
void f() { void* p; OR_EXIT(cudaMallocHost(&p, 8)); OR_EXIT(cudaFree(p)); }`,
    `#include "checks.h"
void f() { void* p; OR_EXIT(cudaMallocHost(&p, 8)); OR_EXIT(cudaFreeHost(p)); }`,
  ],
  "casts a constant pointer for a function, and not for delete": [
    `void f() { const int* p; cudaMalloc(&p, 8); delete p; }
void g() { const int* p = new int[2]; cudaMemset((void*)p, 0, 8); free((void*)p); }`,
    `void f() { const int* p; cudaMalloc(&p, 8); cudaFree((void*)p); }
void g() { const int* p = new int[2]; cudaMemset((void*)p, 0, 8); delete[] p; }`,
  ],
  "declines to delete an untyped pointer": ["void f() { void* p = new int[2]; cudaFree(p); }"],
  "declines where a check expects a status": [
    `#include "checks.h"
void f() { void* p = malloc(8); OR_EXIT(cudaFree(p)); }`,
  ],
});
