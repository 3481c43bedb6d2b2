import { describe } from "vitest";
import { casesFor, PATH_RULES, testFindings } from "../../../../test/support/rule-cases";

const TYPES = `
  union Slot { void* raw; float* cells; CUdeviceptr address; struct { void* first; } parts; int count; };
  typedef union { void* raw; float* cells; } Plain;
  struct Buffer { void* other; union { void* raw; float* cells; }; union { void* raw; char* bytes; } host; };`;

describe("a handle in a union", () => {
  testFindings(PATH_RULES, {
    ...casesFor(
      [
        "Slot held; cudaMalloc(&held.raw, 8); cudaFree(held.cells);",
        "Slot held; cuMemAlloc(&held.address, 8); cudaFree(held.raw);",
        "Slot held; cudaMalloc(&held.raw, 8); cuMemFree(held.address);",
        "Slot held; cudaMalloc(&held.raw, 8); cudaFree(held.parts.first);",
        "Slot held; cudaMalloc(&held.parts.first, 8); cudaFree(held.raw);",
        "Slot held; cudaMalloc(&held.raw, 8); if (!held.cells) return; cudaFree(held.cells);",
        "Plain held; cudaMalloc(&held.raw, 8); cudaFree(held.cells);",
        "Buffer held; cudaMalloc(&held.raw, 8); cudaFree(held.cells);",
        "Buffer held; cudaMallocHost(&held.host.raw, 8); cudaFreeHost(held.host.bytes);",
        "void* block; cudaMalloc(&block, 8); Slot held = {block}; cudaFree(held.cells);",
        "Slot held; cudaMalloc(&held.raw, 8); drop(&held);",
      ],
      "is released through another member: %s",
      (statements) => `${TYPES}
      void drop(Slot* slot) { cudaFree(slot->cells); }
      void frees() { ${statements} }`,
    ),

    "is lost if no member that shares its place is read": `${TYPES}
      void forgets() { Slot held; cudaMalloc(&held.cells, 8); cudaMemset(held.cells, 0, 8); } // expect: leak
      void counts() { Slot held; cudaMalloc(&held.raw, 8); report(held.count); } // expect: leak
      void beside() { Buffer held; cudaMalloc(&held.raw, 8); cudaFree(held.other); } // expect: leak
      void inAnother() { Buffer held; cudaMalloc(&held.raw, 8); cudaFree(held.host.bytes); } // expect: leak
      void throws() {
        Slot held;
        OR_THROW(cudaMalloc(&held.raw, 8)); // expect: leak-on-error
        OR_THROW(cudaDeviceSynchronize());
        cudaFree(held.cells);
      }`,

    "is released by a destructor through another member": `
      struct Frees {
        Frees() { cudaMalloc(&raw, 8); }
        ~Frees() { cudaFree(cells); }
        union { void* raw; float* cells; };
      };
      struct Forgets {
        Forgets() { cudaMalloc(&raw, 8); } // expect: member-leak
        ~Forgets() { cudaFree(spare); }
        union { void* raw; float* cells; };
        void* spare;
      };`,
  });
});
