import { describe, expect, it } from "vitest";
import { MemoryProject } from "../../test/support/in-memory";
import { testFindings } from "../../test/support/rule-cases";
import { touchesCuda } from "./cuda-files";

const WRAPPERS = `
  void* take(int size) { void* p; if (cudaMalloc(&p, size)) abort(); return p; }
  void give(void* p) { if (cudaFree(p) != cudaSuccess) throw 1; }`;

describe("a file that spells no CUDA", () => {
  it("is not outlined if nothing in it leads there, whatever its comments and strings say", async () => {
    const plain = `struct List { ~List() { clear(); } }; // take it
      static int count;
      void tell() { puts("take"); }`;
    const memory = await MemoryProject.open({ "wrappers.cu": WRAPPERS, "plain.cc": plain });
    expect(memory.findings()).toEqual([]);
    expect(memory.project.store.outlines.has(memory.path("plain.cc"))).toBe(false);
  });

  it("comes to matter when what it calls does", async () => {
    const memory = await MemoryProject.open({
      "wrappers.cu": "void* take(int) { return 0; }",
      "a.cc": "void f() { take(1); }",
    });
    expect(touchesCuda(memory.project, memory.path("a.cc"))).toBe(false);
    memory.write(memory.path("wrappers.cu"), WRAPPERS);
    expect(memory.findings().map(({ rule, path }) => `${path} ${rule}`)).toEqual(["a.cc leak"]);
  });

  testFindings(["throw-in-destructor"], {
    "is checked for a destructor that only releases": {
      "wrappers.cu": WRAPPERS,
      "main.cu": "struct Block { ~Block() { give(p); } void* p; }; // expect: throw-in-destructor",
    },
  });

  testFindings(["copyable-owner"], {
    "is checked for a class whose destructor is two files from CUDA": {
      "wrappers.cu": WRAPPERS,
      "block.cc": '#include "block.h"\nBlock::~Block() { give(p); }',
      "block.h": "struct Block { ~Block(); void* p; }; // expect: copyable-owner",
    },
  });

  testFindings(["release-at-exit"], {
    "is checked for a global that holds an owner inside": {
      "block.h": "struct Block { ~Block() { if (cudaFree(p)) abort(); } void* p; };",
      "cache.h": '#include "block.h"\nstruct Cache { Block block; int hits; };',
      "main.cu": `#include "cache.h"
          namespace app { static Cache cache; } // expect: release-at-exit
          void hit() { cache.hits++; }`,
    },
  });
});
