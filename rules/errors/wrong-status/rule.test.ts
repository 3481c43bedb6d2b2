import { testFindings, testFixes } from "../../../test/support/rule-cases";

testFindings(["wrong-status"], {
  "the last error, read again to print it": `
    void f() {
      cudaError_t status = cudaGetLastError();
      if (status != cudaSuccess) puts(cudaGetErrorName(cudaGetLastError())); // expect: wrong-status
    }`,
  "a cuBLAS status described by the runtime": `
    void f(cublasStatus_t status) { puts(cudaGetErrorString((cudaError_t)status)); } // expect: wrong-status`,
  "a driver call inside a runtime check": `
    #define REPORT(call) do { cudaError_t e = (cudaError_t)(call); if (e) puts(cudaGetErrorString(e)); } while (0)
    void f() { REPORT(cuInit(0)); } // expect: wrong-status`,
  "quiet after a peek": `
    void f() { if (cudaPeekAtLastError() != cudaSuccess) puts(cudaGetErrorName(cudaGetLastError())); }`,
  "quiet with a call in between": `
    void f() { if (cudaGetLastError()) { cudaDeviceSynchronize(); puts(cudaGetErrorName(cudaGetLastError())); } }`,
  "quiet for two checks in a row": `
    void f() { OR_EXIT(cudaGetLastError()); report(cudaGetLastError()); }`,
});

testFixes({
  "peeks first": [
    `void f() { if (cudaGetLastError()) puts(cudaGetErrorName(cudaGetLastError())); }`,
    `void f() { if (cudaPeekAtLastError()) puts(cudaGetErrorName(cudaGetLastError())); }`,
  ],
});
