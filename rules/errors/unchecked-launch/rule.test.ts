import { diff } from "../../../test/support/marked-diff";
import { testFindings, testFixes } from "../../../test/support/rule-cases";

testFindings(["unchecked-launch"], {
  "followed only by a synchronisation": `
    void f() { step<<<1, 1>>>(); OR_EXIT(cudaDeviceSynchronize()); } // expect: unchecked-launch`,
  "quiet with a later check": `
    void f() { step<<<1, 1>>>(); step<<<1, 1>>>(); OR_EXIT(cudaPeekAtLastError()); }`,
  "quiet if one build's macro checks": `
    #ifdef SLOW
    #define VERIFY() OR_EXIT(cudaDeviceSynchronize())
    #else
    #define VERIFY() OR_EXIT(cudaGetLastError())
    #endif
    void f() { step<<<1, 1>>>(); VERIFY(); }`,
  "quiet if the caller goes on to a function that checks": {
    "steps.cuh": "void first() { a<<<1, 1>>>(); }\nvoid second() { b<<<1, 1>>>(); reportLastError(); }",
    "use.cu": '#include "steps.cuh"\nvoid use() { first(); second(); }',
  },
  "quiet if a helper checks": `
    void verify() { OR_EXIT(cudaGetLastError()); }
    void f() { step<<<1, 1>>>(); verify(); }`,
  "quiet if a caller in another folder checks": {
    "gpu/step.h": "void run();",
    "gpu/step.cu": '#include "step.h"\nvoid run() { step<<<1, 1>>>(); }',
    "app/use.cpp": '#include "gpu/step.h"\nint use() { run(); return cudaGetLastError(); }',
  },
});

testFixes({
  "checks each launch that no later check serves": diff`
 #include "checks.h"
 void f(bool isWide) {
   clear<<<1, 1>>>();
   if (isWide) {
     wide<<<1, 1>>>();
+    OR_THROW(cudaGetLastError());
   } else {
     narrow<<<1, 1>>>();
+    OR_THROW(cudaGetLastError());
   }
 }
`,
  "adds a check": [
    `#include "checks.h"
void f() {
  step<<<1, 1>>>();
  OR_EXIT(cudaDeviceSynchronize());
}`,
    `#include "checks.h"
void f() {
  step<<<1, 1>>>();
  OR_EXIT(cudaGetLastError());
  OR_EXIT(cudaDeviceSynchronize());
}`,
  ],
});
