import { UNDO_GUARD } from "../../test/support/in-memory";
import { diff } from "../../test/support/marked-diff";
import { testFixes } from "../../test/support/rule-cases";

testFixes(
  {
    "restores in a handler and before an early return": diff`
 #include "checks.h"
 bool settle(int device, bool quick) {
   int before;
   OR_THROW(cudaGetDevice(&before));
   OR_THROW(cudaSetDevice(device));
   if (quick) {
+    (void)cudaSetDevice(before);
     return false;
   }
-  OR_THROW(cudaDeviceSynchronize());
+  try {
+    OR_THROW(cudaDeviceSynchronize());
+  } catch (...) {
+    (void)cudaSetDevice(before);
+    throw;
+  }
   OR_THROW(cudaSetDevice(before));
   return true;
 }
`,
    "moves a statement with the words before it that the parser does not get": diff`
 #include "checks.h"
 #define UNROLLED _Pragma("unroll")
 template <class T> void typed(int before) {
   OR_THROW(cudaGetDevice(&before));
   OR_THROW(cudaSetDevice(1));
-  typename T::Size rows = [] { OR_THROW(cudaDeviceSynchronize()); return 1; }();
-  OR_THROW(cudaSetDevice(before));
+  try {
+    typename T::Size rows = [] { OR_THROW(cudaDeviceSynchronize()); return 1; }();
+    OR_THROW(cudaSetDevice(before));
+  } catch (...) {
+    (void)cudaSetDevice(before);
+    throw;
+  }
 }
 void unrolled(int before, bool quick) {
   OR_THROW(cudaGetDevice(&before));
   OR_THROW(cudaSetDevice(1));
-  if (quick) [[unlikely]] return;
-  UNROLLED
-  for (int i = 0; i < 4; i++) OR_THROW(cudaDeviceSynchronize());
+  if (quick) {
+    (void)cudaSetDevice(before);
+    [[unlikely]] return;
+  }
+  try {
+    UNROLLED
+    for (int i = 0; i < 4; i++) OR_THROW(cudaDeviceSynchronize());
+  } catch (...) {
+    (void)cudaSetDevice(before);
+    throw;
+  }
   OR_THROW(cudaSetDevice(before));
 }
`,
    "leaves a statement whose attribute is conditional": diff`
 #include "checks.h"
 void timed(int before) {
   OR_THROW(cudaGetDevice(&before));
   OR_THROW(cudaSetDevice(1));
 #if 1
   [[maybe_unused]]
 #endif
   int rows = [] { OR_THROW(cudaDeviceSynchronize()); return 1; }();
   OR_THROW(cudaSetDevice(before));
 }
`,
    "abandons a capture when a check returns": diff`
 #include "checks.h"
 cudaError_t record(cudaStream_t lane, void* data, cudaGraph_t* graph) {
   OR_RETURN(cudaStreamBeginCapture(lane, cudaStreamCaptureModeGlobal));
-  OR_RETURN(cudaMemsetAsync(data, 0, 4, lane));
+  cudaError_t status = cudaMemsetAsync(data, 0, 4, lane);
+  if (status != cudaSuccess) (void)cudaStreamEndCapture(lane, nullptr);
+  OR_RETURN(status);
   return cudaStreamEndCapture(lane, graph);
 }
`,
    "learns the restoring call from the destructor": diff`
 #include "checks.h"
 void exchange_mode(int next, int* former);
 struct Quiet {
   Quiet() {
     exchange_mode(0, &former_);
-    OR_THROW(cudaDeviceSynchronize());
+    try {
+      OR_THROW(cudaDeviceSynchronize());
+    } catch (...) {
+      exchange_mode(former_, nullptr);
+      throw;
+    }
   }
   ~Quiet() { exchange_mode(former_, nullptr); }
   int former_;
 };
`,
    "ends a group that either side of an if may have opened": diff`
 #include "checks.h"
 void share(bool isRoot, void* data, ncclComm_t comm) {
   if (isRoot) {
     OR_THROW(ncclGroupStart());
     announce();
   } else {
     OR_THROW(ncclGroupStart());
   }
-  OR_THROW(ncclRecv(data, 1, ncclInt, 0, comm, 0));
+  try {
+    OR_THROW(ncclRecv(data, 1, ncclInt, 0, comm, 0));
+  } catch (...) {
+    (void)ncclGroupEnd();
+    throw;
+  }
   OR_THROW(ncclGroupEnd());
 }
`,
  },
  UNDO_GUARD,
);

testFixes({
  "restores under the test that the code has for that": diff`
 #include "checks.h"
 void settle(int device) {
   int before = -1;
   if (device >= 0) {
     OR_THROW(cudaGetDevice(&before));
     OR_THROW(cudaSetDevice(device));
   }
-  OR_THROW(cudaDeviceSynchronize());
+  try {
+    OR_THROW(cudaDeviceSynchronize());
+  } catch (...) {
+    if (before >= 0) (void)cudaSetDevice(before);
+    throw;
+  }
   if (before >= 0) OR_THROW(cudaSetDevice(before));
 }
`,
});

testFixes({
  "a stream that was saved is set back whether or not it was changed": diff`
 #include "checks.h"
 void run(bool aside) {
   auto home = at::cuda::getCurrentCUDAStream();
   if (aside) at::cuda::setCurrentCUDAStream(side_stream);
-  OR_THROW(cudaDeviceSynchronize());
+  try {
+    OR_THROW(cudaDeviceSynchronize());
+  } catch (...) {
+    at::cuda::setCurrentCUDAStream(home);
+    throw;
+  }
   if (aside) at::cuda::setCurrentCUDAStream(home);
 }
`,
  "a check that returns past the restore jumps to it, as its neighbours do": diff`
 #include "checks.h"
 #define TRY(call) do { cudaError_t code = call; if (code != cudaSuccess) return code; } while (0)
 #define TRY_GOTO(call, result, label) do { result = call; if (result != cudaSuccess) goto label; } while (0)
 cudaError_t run(int device) {
   cudaError_t result = cudaSuccess;
   int home;
   TRY(cudaGetDevice(&home));
   TRY(cudaSetDevice(device));
   for (int round = 0; round < 2; round++) {
-    TRY(cudaStreamSynchronize(0));
+    TRY_GOTO(cudaStreamSynchronize(0), result, done);
     TRY_GOTO(cudaDeviceSynchronize(), result, done);
   }
 done:
   cudaSetDevice(home);
   return result;
 }
`,
});
