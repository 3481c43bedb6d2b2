import { expect, test } from "vitest";
import { fixSources } from "../../../test/support/in-memory";
import { CHECKS } from "../../../test/support/marked";
import { diff } from "../../../test/support/marked-diff";
import { testFixes } from "../../../test/support/rule-cases";

test("adds the line to a destructor in another file, and makes the member null until it is set", async () => {
  const header = diff`
 #include <cuda_runtime.h>
 class Pump {
  public:
   Pump(const Pump&) = delete;
   ~Pump();
   void start() { cudaStreamCreate(&lane_); }

  private:
-  cudaStream_t lane_;
+  cudaStream_t lane_ = nullptr;
 };
`;
  const source = diff`
 #include "pump.h"
-Pump::~Pump() {}
+Pump::~Pump() {
+  if (lane_) cudaStreamDestroy(lane_);
+}
`;
  const fixed = await fixSources({ "pump.h": header[0], "pump.cpp": source[0] }, { unsafe: true });
  expect(fixed).toEqual({ "pump.h": header[1], "pump.cpp": source[1] });
});

testFixes({
  "writes a destructor for a class that cannot be copied": diff`
 struct Cache {
   Cache() { cudaMalloc(&lines, 64); }
+  ~Cache() {
+    cudaFree(lines);
+  }
   Cache(const Cache&) = delete;
   void* lines;
 };
`,
  "releases a stream after the destructor has waited for it": diff`
 struct Lane {
   Lane() { cudaStreamCreate(&stream); }
   Lane(const Lane&) = delete;
   ~Lane() {
     cudaStreamSynchronize(stream);
+    cudaStreamDestroy(stream);
     puts("done");
   }
   cudaStream_t stream;
 };
`,
  "leaves a destructor that uses the member after another release": diff`
 struct Lane {
   Lane() { cudaStreamCreate(&stream); }
   Lane(const Lane&) = delete;
   ~Lane() {
     cuCtxDestroy(context);
     cudaStreamSynchronize(stream);
   }
   cudaStream_t stream;
   CUcontext context;
 };
`,
  "leaves a class that can be copied": diff`
 struct Cache {
   Cache() { cudaMalloc(&lines, 64); }
   ~Cache() {}
   void* lines;
 };
`,
  "releases a field before its struct": diff`
 struct Pair { void* keys; void* values; };
 void pair_init(Pair* pair) {
   cudaMalloc(&pair->keys, 64);
   cudaMalloc(&pair->values, 64);
 }
 void pair_destroy(Pair* self) {
   if (!self) return;
+  cudaFree(self->values);
   cudaFree(self->keys);
 }
`,
  "forbids copies along with a new destructor, where nothing makes one": diff`
 #include "checks.h"
 struct Stopwatch {
   Stopwatch() { OR_EXIT(cudaEventCreate(&tick)); }
   void mark() { OR_EXIT(cudaEventRecord(tick)); }
   cudaEvent_t tick;
+
+  Stopwatch(const Stopwatch&) = delete;
+  Stopwatch& operator=(const Stopwatch&) = delete;
+  ~Stopwatch() {
+    cudaEventDestroy(tick);
+  }
 };
 void run() { Stopwatch watch; watch.mark(); }
`,
  "leaves alone a class whose object is passed on": diff`
 #include "checks.h"
 struct Stopwatch {
   Stopwatch() { OR_EXIT(cudaEventCreate(&tick)); }
   cudaEvent_t tick;
 };
 void run() { Stopwatch watch; watches.push_back(watch); }
`,
});

const SHARED = `#include "checks.h"
struct Pool { int users; void* table; void* spare; };
void pool_open(struct Pool* pool) { OR_EXIT(cudaMalloc(&pool->table, 8)); OR_EXIT(cudaMalloc(&pool->spare, 8)); }
void pool_destroy(struct Pool* pool) {
`;

test.each([
  [
    "under a test that counts down",
    "  if (--pool->users == 0) {\n@    cudaFree(pool->table);\n    free(pool);\n  }",
    "    ",
  ],
  [
    "under a test after the count",
    "  pool->users -= 1;\n  if (!pool->users) {\n@    cudaFree(pool->table);\n  }",
    "    ",
  ],
  ["after an early return", "  free(label);\n  if (--pool->users > 0) return;\n@  cudaFree(pool->table);", "  "],
  ["under a flag for all releases", "  if (is_owner) {\n@    cudaFree(pool->table);\n  }", "    "],
  ["outside the test of another member", "@  if (pool->table) {\n    cudaFree(pool->table);\n  }", "  "],
])("releases only when the others are released: %s", async (_, teardown, indent) => {
  const source = `${SHARED}${teardown}\n}\n`;
  const fixed = await fixSources({ "checks.h": CHECKS, "pool.cu": source.replace("@", "") }, { unsafe: true });
  expect(fixed["pool.cu"]).toBe(source.replace("@", `${indent}cudaFree(pool->spare);\n`));
});
