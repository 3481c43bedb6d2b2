import { expect, test } from "vitest";
import { checkSources, fixSources } from "../../test/support/in-memory";
import { diff } from "../../test/support/marked-diff";
import { testFixes } from "../../test/support/rule-cases";

testFixes({
  "is checked as the acquisition is": diff`
 #include "checks.h"
 void mark(cudaStream_t stream) {
   cudaEvent_t tick;
   OR_EXIT(cudaEventCreate(&tick));
   OR_EXIT(cudaEventRecord(tick, stream));
+  OR_EXIT(cudaEventDestroy(tick));
 }
`,
  "leaves a handle that is inside an optional": diff`
 std::optional<void*> make() { void* block; if (cudaMalloc(&block, 8)) return std::nullopt; return block; }
 void clear() {
   auto made = make();
   if (made) cudaMemset(*made, 0, 8);
 }
`,
  "leaves a variable that each side of an #if declares": diff`
 void clear() {
 #ifdef LARGE
   void* block;
   cudaMalloc(&block, 64);
 #else
   void* block = nullptr;
 #endif
   cudaMemset(block, 0, 8);
 }
`,
  "adds no release at the end of an #if whose variable a later one frees": diff`
 #include "checks.h"
 void clear(bool skip) {
 #ifdef STAGED
   void* block;
   OR_EXIT(cudaMalloc(&block, 64));
 #endif
   if (skip) return;
 #ifdef STAGED
   cudaFree(block);
 #endif
 }
`,
  "gives no release a view, a flag, or an object whose type is lost": diff`
 #include "checks.h"
 void* make() { void* block; OR_EXIT(cudaMalloc(&block, 8)); return block; }
 void spans() { std::span<char> bytes((char*)make(), 8); }
 void wraps() { auto cells = thrust::device_pointer_cast((int*)make()); }
 void tests() { bool isMade = make(); }
 void erases() { void* bytes = new char[8]; OR_EXIT(cudaMemcpy(target, bytes, 8, kind)); }
`,
  "declares no guard for a reference": diff`
 #include "checks.h"
 void* make() { void* block; OR_EXIT(cudaMalloc(&block, 8)); return block; }
 void clear() {
   const auto& block = make();
-  OR_THROW(cudaMemset(block, 0, 8));
+  try {
+    OR_THROW(cudaMemset(block, 0, 8));
+  } catch (...) {
+    cudaFree(block);
+    throw;
+  }
   cudaFree(block);
 }
`,
  "casts a handle that is kept as a pointer to void": diff`
 #include <cuda_runtime.h>
 void open(void** lane) { cudaStreamCreate((cudaStream_t*)lane); }
 void wait() {
   void* lane;
   open(&lane);
   cudaStreamSynchronize((cudaStream_t)lane);
+  cudaStreamDestroy((cudaStream_t)lane);
 }
`,
  "releases a swapped buffer as its partner is released": diff`
 #include "checks.h"
 void relax(int rounds) {
   float *front, *back;
   OR_EXIT(cudaMalloc(&front, 64));
   OR_EXIT(cudaMalloc(&back, 64));
   for (int round = 0; round < rounds; round++) std::swap(front, back);
   OR_EXIT(cudaFree(front));
+  OR_EXIT(cudaFree(back));
 }
`,
  "leaves a swapped buffer that is used after its partner's release": diff`
 void relax(float* result) {
   float *front, *back;
   cudaMalloc(&front, 64);
   cudaMalloc(&back, 64);
   std::swap(front, back);
   cudaFree(front);
   cudaMemcpy(result, back, 64, cudaMemcpyDeviceToHost);
 }
`,
  "leaves swapped buffers that may have become one": diff`
 void relax(bool shares) {
   float *front, *back;
   cudaMalloc(&front, 64);
   cudaMalloc(&back, 64);
   std::swap(front, back);
   if (shares) back = front;
   cudaFree(front);
 }
`,
  "joins the other releases, ahead of what it depends on": diff`
 void draw(size_t size) {
   void* pixels = malloc(size);
   cudaHostRegister(pixels, size, 0);
   void* frame;
   cudaMalloc(&frame, size);
+  cudaHostUnregister(pixels);
   free(pixels);
+  cudaFree(frame);
   puts("done");
 }
`,
  "repeats the loop that filled an array": diff`
 void fan_out(int count) {
   cudaStream_t* lanes = new cudaStream_t[count];
   for (int n = 0; n < count; n++) cudaStreamCreate(&lanes[n]);
   cudaDeviceSynchronize();
+  for (int n = 0; n < count; n++) cudaStreamDestroy(lanes[n]);
   delete[] lanes;
 }
`,
  "follows the computing of the result, also with another one": diff`
 float peek() {
   float* cell;
   cudaMallocManaged(&cell, 4);
   float* other;
   cudaMallocManaged(&other, 4);
-  return *cell + *other;
+  float result = *cell + *other;
+  cudaFree(cell);
+  cudaFree(other);
+  return result;
 }
`,
  "uses the wrapper's counterpart, and the acquisition's stream": diff`
 void* pool_alloc(size_t size) { void* block; cudaMalloc(&block, size); return block; }
 void pool_free(void* block) { cudaFree(block); }
 void step(cudaStream_t stream) {
   void* block = pool_alloc(8);
   void* scratch;
   cudaMallocAsync(&scratch, 8, stream);
   cudaMemcpyAsync(scratch, block, 8, cudaMemcpyDefault, stream);
+  pool_free(block);
+  cudaFreeAsync(scratch, stream);
 }
`,
  "is declined where the release's stream is no longer at hand": diff`
 void step(cudaStream_t stream, cudaStream_t next) {
   void* scratch;
   cudaMallocAsync(&scratch, 8, stream);
   stream = next;
 }
`,
  "is declined where a list may own the object through a part of it": diff`
 struct Link { Link* next; };
 struct Task { Link link; };
 void count(Link* link) {}
 void submit() {
   Task* task = new Task;
   count(&task->link);
   cudaDeviceSynchronize();
 }
`,
  "destroys nothing after its context": diff`
 void visit(CUdevice device) {
   CUcontext context;
   cuCtxCreate(&context, 0, device);
   CUstream lane;
   cuStreamCreate(&lane, 0);
+  cuCtxDestroy(context);
 }
`,
  "is declined where the loop's bound may be gone": diff`
 void fan_out(Plan* plan) {
   cudaStream_t* lanes = new cudaStream_t[8];
   for (int n = 0; n < plan->count; n++) cudaStreamCreate(&lanes[n]);
   delete plan;
   delete[] lanes;
 }
`,
  "leaves a silenced finding alone": diff`
 void keep() {
   void *kept, *lost;
   cudaMalloc(&kept, 4);  // cuda-hygiene-ignore leak: the driver hands it back later
   cudaMalloc(&lost, 4);
+  cudaFree(lost);
 }
`,
  "releases what every branch of an #if acquires": diff`
 #include "checks.h"
 void mark() {
   cudaEvent_t done;
 #if CUDART_VERSION >= 11000
   OR_EXIT(cudaEventCreateWithFlags(&done, 2));
 #else
   OR_EXIT(cudaEventCreate(&done));
 #endif
   OR_EXIT(cudaEventRecord(done));
+  OR_EXIT(cudaEventDestroy(done));
 }
`,
  "tells apart the allocators of a wrapper's two outputs": diff`
 #include "checks.h"
 void prepare(int** host, int** device) {
   OR_EXIT(cudaMalloc(device, 4));
   *host = new int[1];
 }
 void run() {
   int *host, *device;
   prepare(&host, &device);
+  delete[] host;
   OR_EXIT(cudaFree(device));
 }
`,
  "guards what many returns lose, and breaks the long declaration": diff`
 #include "checks.h"
+
+#include <memory>
 int pick(int mode) {
   cublasLtMatmulPreference_t preference;
   OR_EXIT(cublasLtMatmulPreferenceCreate(&preference));
+  std::unique_ptr<std::remove_pointer_t<cublasLtMatmulPreference_t>,
+                  decltype(&cublasLtMatmulPreferenceDestroy)>
+      preference_guard(preference, cublasLtMatmulPreferenceDestroy);
   if (mode == 1) return 0;
   if (mode == 2) return 0;
   return 0;
 }
`,
  "names a handle that goes straight into another call, unless that call is conditional": diff`
 #include "checks.h"
 float* make_scratch() { float* made; OR_EXIT(cudaMalloc(&made, 4)); return made; }
 bool clear(float* data) { return cudaMemset(data, 0, 4) == cudaSuccess; }
 void run(bool again) {
-  if (!clear(make_scratch())) {
+  auto scratch_ptr = make_scratch();
+  if (!clear(scratch_ptr)) {
     puts("failed");
   }
+  cudaFree(scratch_ptr);
   if (again && clear(make_scratch())) puts("done");
 }
`,
});

test("the fix that frees a range unmaps it first, even if it is taken alone", async () => {
  const files = {
    "a.cu": `void view(CUmemGenericAllocationHandle handle, size_t size) {
  CUdeviceptr range;
  cuMemAddressReserve(&range, size, 0, 0, 0);
  cuMemMap(range, size, 0, handle, 0);
}`,
  };
  const findings = await checkSources(files);
  const [fix] = findings.find(({ message }) => message.startsWith("Address range"))?.fixes ?? [];
  expect(fix?.edits.map(({ text }) => text).join("")).toMatch(/cuMemUnmap\(range, size\);\s+cuMemAddressFree/);
  const fixed = (await fixSources(files, { unsafe: true }))["a.cu"];
  expect(fixed?.match(/cuMem(?:Unmap|AddressFree)/g)).toEqual(["cuMemUnmap", "cuMemAddressFree"]);
});

testFixes({
  "releases a handle that a condition declares at the end of the body": diff`
 void* make() { void* block; if (cudaMalloc(&block, 8)) return nullptr; return block; }
 void stage(int count) {
   for (int i = 0; i < count; i++) {
     if (void* block = make()) {
       launch<<<1, 1>>>(block);
+      cudaFree(block);
     } else {
       complain();
     }
   }
 }
`,
  "releases a handle that a condition declares on the ways out of the body": diff`
 void* make() { void* block; if (cudaMalloc(&block, 8)) return nullptr; return block; }
 void settle() { if (cudaDeviceSynchronize()) throw 1; }
 void stage(bool isQuick) {
   if (void* block = make()) {
     if (isQuick) {
+      cudaFree(block);
       return;
     }
-    settle();
+    try {
+      settle();
+    } catch (...) {
+      cudaFree(block);
+      throw;
+    }
     cudaFree(block);
   }
 }
`,
});
