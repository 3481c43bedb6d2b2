import { describe, expect, test } from "vitest";
import { checkSources, fixSources } from "../../test/support/in-memory";
import { CHECKS } from "../../test/support/marked";
import { diff } from "../../test/support/marked-diff";
import { testFixes } from "../../test/support/rule-cases";

describe("a guard", () => {
  testFixes({
    "spells a dependent type in full": diff`
 #include <memory>
 #include "checks.h"
 template <class T> void stage(void* device, int count) {
   typename T::Row* rows = new typename T::Row[count];
+  std::unique_ptr<typename T::Row[]> rows_guard(rows);
   OR_THROW(cudaMemcpy(device, rows, count, cudaMemcpyDefault));
-  delete[] rows;
 }
`,
    "calls the library's release, and leaves the checked release where it was": diff`
+#include <memory>
 #include <vector>

 #include "checks.h"
 void blend(size_t size) {
   float* left;
   float* right;
   OR_THROW(cudaMalloc(&left, size));  // The larger one.
+  std::unique_ptr<void, decltype(&cudaFree)> left_guard(left, cudaFree);
   OR_THROW(cudaMalloc(&right, size));
+  std::unique_ptr<void, decltype(&cudaFree)> right_guard(right, cudaFree);
   OR_THROW(cudaMemcpy(left, right, size, cudaMemcpyDefault));
-  OR_THROW(cudaFree(left));
-  OR_THROW(cudaFree(right));
+  OR_THROW(cudaFree(left_guard.release()));
+  OR_THROW(cudaFree(right_guard.release()));
 }
`,
    "lets go where the handle is handed on, under a name that is free": diff`
 #include <memory>
 #include "checks.h"
 cudaError_t makeTable(int** outTable, int tableGuard) {
     int* table = nullptr;
     OR_RETURN(cudaMalloc(&table, 64));
+    std::unique_ptr<void, decltype(&cudaFree)> tableGuard2(table, cudaFree);
     OR_RETURN(cudaMemset(table, tableGuard, 64));
     *outTable = table;
+    tableGuard2.release();
     return cudaSuccess;
 }
`,
    "holds an integer handle by its address": diff`
 #include <memory>
 #include "checks.h"
 void warm_up() {
   CUdeviceptr arena;
   OR_EXIT(cuMemAlloc(&arena, 64));
+  auto device_deleter = [](CUdeviceptr* ptr) { cuMemFree(*ptr); };
+  std::unique_ptr<CUdeviceptr, decltype(device_deleter)> arena_guard(&arena, device_deleter);
   OR_THROW(cudaDeviceSynchronize());
   OR_THROW(cudaStreamSynchronize(0));
+  arena_guard.release();
   cuMemFree(arena);
 }
`,
    "gives way to a handler where one step can lose an integer handle": diff`
 #include "checks.h"
 void warm_up() {
   CUdeviceptr arena;
   OR_EXIT(cuMemAlloc(&arena, 64));
-  OR_THROW(cudaDeviceSynchronize());
+  try {
+    OR_THROW(cudaDeviceSynchronize());
+  } catch (...) {
+    cuMemFree(arena);
+    throw;
+  }
   cuMemFree(arena);
 }
`,
    "starts empty where the acquisition is conditional": diff`
 #include <memory>
 #include "checks.h"
 void stage(bool large) {
   void* spill = nullptr;
+  std::unique_ptr<void, decltype(&cudaFreeHost)> spill_guard(nullptr, cudaFreeHost);
   if (large) {
     OR_THROW(cudaMallocHost(&spill, 64));
+    spill_guard.reset(spill);
   }
   OR_THROW(cudaDeviceSynchronize());
-  cudaFreeHost(spill);
 }
`,
    "needs no deleter for an array": diff`
 #include <memory>
 #include "checks.h"
 void fetch(const int* source) {
   int* copy = new int[4];
+  std::unique_ptr<int[]> copy_guard(copy);
   OR_THROW(cudaMemcpy(copy, source, 16, cudaMemcpyDefault));
-  delete[] copy;
 }
`,
    "lets go before the device is reset": diff`
 #include <memory>
 #include "checks.h"
 void finish() {
   void* log;
   OR_THROW(cudaMalloc(&log, 64));
+  std::unique_ptr<void, decltype(&cudaFree)> log_guard(log, cudaFree);
   OR_THROW(cudaMemset(log, 0, 64));
+  log_guard.release();
   cudaDeviceReset();
 }
`,
    "is of the project's own type where there is one": diff`
 #include <memory>
 #include "checks.h"
 struct OnDevice {
   void operator()(void* memory) const { cudaFree(memory); }
 };
 template <typename T>
 using DevicePointer = std::unique_ptr<T, OnDevice>;
 void clear() {
   float* sums;
   OR_THROW(cudaMalloc(&sums, 64));
+  DevicePointer<float> sums_guard(sums);
   OR_THROW(cudaMemset(sums, 0, 64));
-  cudaFree(sums);
 }
`,
    "never releases on success a handle that is found again by its address": diff`
 #include <memory>
 #include "checks.h"
 void unmap(void* address) {
   CUmemGenericAllocationHandle handle;
   OR_EXIT(cuMemRetainAllocationHandle(&handle, address));
   OR_EXIT(cuMemRelease(handle));
   OR_EXIT(cuMemRelease(handle));
 }
 CUdeviceptr map(const CUmemAllocationProp* prop) {
   CUmemGenericAllocationHandle block;
   OR_EXIT(cuMemCreate(&block, 64, prop, 0));
+  auto allocation_deleter = [](CUmemGenericAllocationHandle* handle) { cuMemRelease(*handle); };
+  std::unique_ptr<CUmemGenericAllocationHandle, decltype(allocation_deleter)> block_guard(
+      &block, allocation_deleter);
   OR_THROW(cudaDeviceSynchronize());
   CUdeviceptr range;
   OR_THROW(cuMemAddressReserve(&range, 64, 0, 0, 0));
   OR_EXIT(cuMemMap(range, 64, 0, block, 0));
+  block_guard.release();
   return range;
 }
`,
    "guards a whole array that many returns lose": diff`
 #include <memory>
 #include "checks.h"
 cudaError_t time_it(float* elapsed) {
-  cudaEvent_t ticks[2];
+  cudaEvent_t ticks[2] = {};
+  auto ticks_deleter = [&](void*) {
+    for (auto handle : ticks) {
+      if (handle) cudaEventDestroy(handle);
+    }
+  };
+  std::unique_ptr<void, decltype(ticks_deleter)> ticks_guard(&ticks, ticks_deleter);
   for (auto& tick : ticks) OR_RETURN(cudaEventCreate(&tick));
   OR_RETURN(cudaEventRecord(ticks[0]));
   OR_RETURN(cudaEventRecord(ticks[1]));
+  ticks_guard.release();
   for (auto tick : ticks) cudaEventDestroy(tick);
   return cudaSuccess;
 }
`,
    "arms a guard once where a failed call is retried": diff`
 #include <memory>
 #include "checks.h"
 void run(size_t size) {
   void* data;
   cudaError_t first = cudaMalloc(&data, size * 2);
   if (first == cudaErrorMemoryAllocation) {
     OR_THROW(cudaMalloc(&data, size));
   } else {
     OR_THROW(first);
   }
+  std::unique_ptr<void, decltype(&cudaFree)> data_guard(data, cudaFree);
   OR_THROW(cudaMemset(data, 0, size));
-  cudaFree(data);
 }
`,
  });
});

describe("a release on the way out", () => {
  testFixes({
    "sweeps a container in a handler that rethrows": diff`
 #include "checks.h"
 void fill(std::vector<cudaEvent_t>& out, int count) {
   std::vector<cudaEvent_t> events(count);
-  for (int i = 0; i < count; ++i) {
-    OR_THROW(cudaEventCreate(&events[i]));
-  }
+  try {
+    for (int i = 0; i < count; ++i) {
+      OR_THROW(cudaEventCreate(&events[i]));
+    }
+  } catch (...) {
+    for (auto handle : events) {
+      if (handle) cudaEventDestroy(handle);
+    }
+    throw;
+  }
   out = events;
 }
`,
    "leaves a mapping in place where its address is handed on": diff`
 CUresult map_in(CUdeviceptr* out, CUmemGenericAllocationHandle backing, const CUmemAccessDesc* access) {
   CUdeviceptr range;
   cuMemAddressReserve(&range, 64, 0, 0, 0);
   if (cuMemMap(range, 64, 0, backing, 0) != CUDA_SUCCESS) {
     cuMemAddressFree(range, 64);
     return CUDA_ERROR_MAP_FAILED;
   }
   if (cuMemSetAccess(range, 64, access, 1) != CUDA_SUCCESS) {
+    cuMemUnmap(range, 64);
     cuMemAddressFree(range, 64);
     return CUDA_ERROR_MAP_FAILED;
   }
   *out = range;
   return CUDA_SUCCESS;
 }
`,
    "turns a returning check into its twin that jumps to the clean-up": diff`
 #define STEP(call) do { cudaError_t e = (call); if (e != cudaSuccess) return e; } while (0)
 #define STEP_OR(call, result, label) do { result = (call); if (result != cudaSuccess) goto label; } while (0)
 cudaError_t probe() {
   cudaError_t result = cudaSuccess;
   void* cell = nullptr;
   STEP_OR(cudaMalloc(&cell, 4), result, done);
-  STEP(cudaMemset(cell, 0, 4));
+  STEP_OR(cudaMemset(cell, 0, 4), result, done);
 done:
   cudaFree(cell);
   return result;
 }
`,
    "goes into the failure's clean-up, not before a return that success shares": diff`
 #include "checks.h"
 cudaError_t open_lane(cudaStream_t* out) {
   cudaError_t status = cudaSuccess;
   cudaStream_t lane = nullptr;
   OR_GOTO(cudaStreamCreate(&lane), fail);
   OR_GOTO(cudaStreamSynchronize(lane), fail);
   *out = lane;
 exit:
   return status;
 fail:
+  if (lane) cudaStreamDestroy(lane);
   goto exit;
 }
`,
  });

  test("in C, a returning check gets its status after the release", async () => {
    const [before, after] = diff`
 #include "checks.h"
 cudaError_t probe(int quick) {
   void* cell;
   OR_RETURN(cudaMalloc(&cell, 4));
-  if (quick) return cudaErrorNotReady;
-  OR_RETURN(cudaMemset(cell, 0, 4));
+  if (quick) {
+    cudaFree(cell);
+    return cudaErrorNotReady;
+  }
+  cudaError_t status = cudaMemset(cell, 0, 4);
+  if (status != cudaSuccess) cudaFree(cell);
+  OR_RETURN(status);
   return cudaFree(cell);
 }
`;
    expect((await fixSources({ "checks.h": CHECKS, "probe.c": before }, { unsafe: true }))["probe.c"]).toBe(after);
  });
});

describe("safety", () => {
  const safetyOf = async (steps: string): Promise<string[]> => {
    const text = `#include "checks.h"\nvoid run(cudaStream_t stream, void* target) {\n  void* data;\n${steps}\n}\n`;
    const findings = await checkSources({ "checks.h": CHECKS, "main.cu": text });
    return findings.flatMap(({ rule, fixes }) => (rule === "leak-on-error" ? (fixes[0]?.safety ?? "none") : []));
  };
  const ALLOCATE = "OR_THROW(cudaMallocHost(&data, 4));\n";
  const FINISH = "OR_THROW(cudaDeviceSynchronize());\ncudaFreeHost(data);";

  test.each([
    ["every use is in sight", "memset(data, 0, 4);\n", "safe"],
    ["a function out of sight has seen it", "inspect(data);\n", "unsafe"],
    ["a copy may still use it", "cudaMemcpyAsync(target, data, 4, cudaMemcpyDefault, stream);\n", "unsafe"],
    ["a branch that is not read releases it", "#if 0\ncudaFreeHost(data);\n#endif\n", "none"],
  ])("where %s", async (_, use, safety) => {
    expect(await safetyOf(ALLOCATE + use + FINISH)).toEqual([safety]);
  });
});

test("a check that reads the handle when it fails is not split", async () => {
  const source = (
    value: string,
  ): string => `#define OR_GIVE(call, value) do { if ((call) != cudaSuccess) return value; } while (0)
int peek(void) {
  int* cell;
  OR_GIVE(cudaMallocHost((void**)&cell, 4), 0);
  OR_GIVE(cudaDeviceSynchronize(), ${value});
  cudaFreeHost(cell);
  return 0;
}
`;
  const isFixed = async (value: string): Promise<boolean> =>
    (await fixSources({ "main.c": source(value) }, { unsafe: true }))["main.c"] !== source(value);
  expect([await isFixed("-1"), await isFixed("*cell")]).toEqual([true, false]);
});

test("errno is read before a release can change it", async () => {
  const source = `int stage(void) {
  void* block;
  if (cudaMalloc(&block, 8)) return -1;
  if (load()) return -errno;
  cudaFree(block);
  return 0;
}
`;
  const fixed = await fixSources({ "main.c": source }, { unsafe: true });
  expect(fixed["main.c"]).toContain("    int result = -errno;\n    cudaFree(block);\n    return result;\n");
});
