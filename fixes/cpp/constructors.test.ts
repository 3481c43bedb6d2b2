import { diff } from "../../test/support/marked-diff";
import { testFixes } from "../../test/support/rule-cases";

testFixes({
  "one handler undoes what there is, last first": diff`
 #include "checks.h"
 struct Timer {
   Timer() {
     OR_THROW(cudaEventCreate(&start));
-    OR_THROW(cudaEventCreate(&stop));
-    // Starts at once.
-    OR_THROW(cudaEventRecord(start));
+    stop = nullptr;
+    try {
+      OR_THROW(cudaEventCreate(&stop));
+      // Starts at once.
+      OR_THROW(cudaEventRecord(start));
+    } catch (...) {
+      if (stop) cudaEventDestroy(stop);
+      cudaEventDestroy(start);
+      throw;
+    }
   }
   Timer(const Timer&) = delete;
   ~Timer() { cudaEventDestroy(stop); cudaEventDestroy(start); }
   cudaEvent_t start, stop;
 };
`,
  "a throw that is written out gets the release before it, in the author's braces": diff`
 struct Ring
 {
     Ring(int size)
     {
+        slots = nullptr;
         cudaMalloc(&slots, 64);
         if (size < 0)
         {
+            cudaFree(slots);
             throw size;
         }
     }
     Ring(const Ring&) = delete;
     ~Ring() { cudaFree(slots); }
     void* slots;
 };
`,
  "a variable that is used later stays in scope": diff`
 #include "checks.h"
 int current() { int device; OR_THROW(cudaGetDevice(&device)); return device; }
 struct Lane {
   Lane() {
     OR_THROW(cudaStreamCreate(&stream));
-    int device = current();
-    home = device;
+    try {
+      int device = current();
+      home = device;
+    } catch (...) {
+      cudaStreamDestroy(stream);
+      throw;
+    }
   }
   Lane(const Lane&) = delete;
   ~Lane() { cudaStreamDestroy(stream); }
   cudaStream_t stream;
   int home;
 };
`,
  "undoes the rounds of a loop that fills a member through a reference": diff`
 #include "checks.h"
 struct Ticks {
   explicit Ticks(int count) : ticks_(count) {
-    for (auto& tick : ticks_) OR_THROW(cudaEventCreate(&tick));
+    try {
+      for (auto& tick : ticks_) OR_THROW(cudaEventCreate(&tick));
+    } catch (...) {
+      for (auto handle : ticks_) {
+        if (handle) cudaEventDestroy(handle);
+      }
+      throw;
+    }
   }
   Ticks(const Ticks&) = delete;
   ~Ticks() {
     for (auto tick : ticks_) cudaEventDestroy(tick);
   }
   std::vector<cudaEvent_t> ticks_;
 };
`,
  "clears a member array first, so that the handler can tell what was made": diff`
 #include "checks.h"
 struct Pair {
   Pair() {
-    for (int i = 0; i < 2; i++) OR_THROW(cudaEventCreate(&ticks_[i]));
+    for (auto& handle : ticks_) handle = nullptr;
+    try {
+      for (int i = 0; i < 2; i++) OR_THROW(cudaEventCreate(&ticks_[i]));
+    } catch (...) {
+      for (auto handle : ticks_) {
+        if (handle) cudaEventDestroy(handle);
+      }
+      throw;
+    }
   }
   Pair(const Pair&) = delete;
   ~Pair() {
     for (auto tick : ticks_) cudaEventDestroy(tick);
   }
   cudaEvent_t ticks_[2];
 };
`,
});
