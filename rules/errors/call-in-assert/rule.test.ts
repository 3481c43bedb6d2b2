import { testFindings, testFixes } from "../../../test/support/rule-cases";

testFindings(["call-in-assert"], {
  directly: `
    void f() { assert(cudaSetDevice(0) == cudaSuccess); } // expect: call-in-assert`,
  "through a macro named like a status": `
    #define GPU_OK(call) assert((call) == cudaSuccess)
    void f() { GPU_OK(cudaSetDevice(0)); } // expect: call-in-assert`,
  "quiet for a question": `
    void f(cudaStream_t s) { assert(cudaGetLastError() == cudaSuccess); assert(cudaStreamQuery(s) == cudaSuccess); }`,
  "quiet if release builds have their own macro": `
    #ifndef NDEBUG
    #define VERIFY(call) assert((call) == cudaSuccess)
    #else
    #define VERIFY(call) (call)
    #endif
    void f() { VERIFY(cudaSetDevice(0)); }`,
  "quiet in code for debug builds": `
    void f() {
      int device;
    #ifndef NDEBUG
      assert(cudaGetDevice(&device) == cudaSuccess);
    #endif
    }`,
});

testFixes({
  "keeps the status": [
    `void f() {
  assert(cudaSetDevice(0) == cudaSuccess);
}`,
    `void f() {
  const cudaError_t set_device_status = cudaSetDevice(0);
  assert(set_device_status == cudaSuccess);
  (void)set_device_status;
}`,
  ],
  "declines if the call is conditional": [
    `void f(bool skip) {
  assert(skip || cudaSetDevice(0) == cudaSuccess);
}`,
  ],
});
