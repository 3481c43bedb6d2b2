/** Compiles and runs the fixes of handles whose type, or whose release, is not the plain one. */
import { beforeAll, describe, expect, test } from "vitest";
import { checkSources, fixSources } from "../support/in-memory";
import { observe, runsOf } from "./observe";
import type { Behaviour } from "./program";

const HEADER = `#pragma once
#include <cuda_runtime.h>
#include <stdint.h>
#include <stdlib.h>
#include <stdexcept>
#define CHECK(call) do { if ((call) != cudaSuccess) throw std::runtime_error("check"); } while (0)
inline void* make() { void* block; CHECK(cudaMalloc(&block, 8)); return block; }
inline void settle() { CHECK(cudaDeviceSynchronize()); }
struct Table { cudaError_t (*pfn_cudaMalloc)(void**, size_t); cudaError_t (*pfn_cudaFree)(void*); };
struct Pool {
  void* take() { return make(); }
  void release(void* block) { cudaFree(block); }
};
template <class T> void freeAs(void* block) { cudaFree(block); }
using Input = const float*;
struct Plan { const float* input; uintptr_t address; };
`;

/** The statements of a method of a class that is derived from `Pool`. A bar ends a line. */
const CASES: Readonly<Record<string, string>> = {
  deduced: "decltype(auto) block = make(); | settle(); | cudaFree(block);",
  condition: "if (void* block = make()) { | settle(); | }",
  integer: "uint64_t block; | CHECK(cudaMalloc((void**)&block, 8)); | settle();",
  deduced_integer: "auto block = (uintptr_t)make(); | settle(); | (void)block;",
  deduced_constant: "auto block = static_cast<const float*>(make()); | settle(); | (void)block;",
  constant_alias: "Input block; | CHECK(cudaMalloc((void**)&block, 8)); | settle();",
  changing: "volatile int* flag; | CHECK(cudaMallocHost((void**)&flag, 8)); | settle();",
  constant_field: "Plan plan; | CHECK(cudaMalloc((void**)&plan.input, 8));",
  integer_field: "Plan plan; | CHECK(cudaMalloc((void**)&plan.address, 8));",
  constant_element: "const float* blocks[1]; | CHECK(cudaMalloc((void**)&blocks[0], 8));",
  method: "void* block = take(); | settle(); | release(block);",
  qualified_method: "void* block = take(); | settle(); | Pool::release(block);",
  allocator: "Pool pool; | void* block = pool.take(); | settle(); | pool.release(block);",
  table:
    "Table api{cudaMalloc, cudaFree}; | void* block; | CHECK(api.pfn_cudaMalloc(&block, 8)); | settle(); | api.pfn_cudaFree(block);",
  late_table: "void* block = make(); | settle(); | Table api{cudaMalloc, cudaFree}; | api.pfn_cudaFree(block);",
  two_words: "void* block = make(); | settle(); | freeAs<unsigned int>(block);",
  late_alias: "void* block = make(); | settle(); | using Cell = int; | freeAs<Cell>(block);",
  hidden_free: "void* host = malloc(8); | CHECK(cudaMemset(host, 0, 0));",
  private_destructor: "Job_* job = new Job_; | CHECK(cudaDeviceSynchronize()); | delete job;",
};

function sourceOf(name: string, statements: string): string {
  return `#include "check.h"
class Job_ : public Pool {
 public:
  static void start() { Job_().run(); }
  void free() {}
  void run() {
    ${statements.replaceAll(" | ", "\n    ")}
  }

 private:
  ~Job_() {}
};
`.replaceAll("Job_", `Job_${name}`);
}

const ORIGINAL = Object.fromEntries(Object.entries(CASES).map(([name, text]) => [`${name}.cpp`, sourceOf(name, text)]));

async function leaksIn(path: string, text = ""): Promise<number> {
  const findings = await checkSources({ "check.h": HEADER, [path]: text });
  return findings.filter(({ rule }) => rule.startsWith("leak")).length;
}

describe("the fix of a leak", () => {
  let fixed: Record<string, string>;
  let behaviours: Map<string, Behaviour>;

  beforeAll(async () => {
    fixed = await fixSources({ "check.h": HEADER, ...ORIGINAL }, { unsafe: true });
    const cases = Object.keys(CASES).map((name) => ({
      path: `${name}.cpp`,
      driver: `Job_${name}::start(); return 0;`,
    }));
    behaviours = await observe({ files: fixed, cases });
  }, 300_000);

  test.each(Object.keys(ORIGINAL))("in %s compiles and releases", async (path) => {
    expect([await leaksIn(path, ORIGINAL[path]), await leaksIn(path, fixed[path])]).toEqual([1, 0]);
    const runs = runsOf(behaviours, path).filter(({ failing }) => !failing.startsWith("undo"));
    expect(runs.flatMap(({ faults, held }) => [...faults, ...held])).toEqual([]);
  });
});
