import { testFindings, testFixes } from "../../test/support/rule-cases";

testFindings(["unchecked-call"], {
  "a bare call": `
    void f(void* p) { cudaMemset(p, 0, 8); } // expect: unchecked-call`,
  "a status that is overwritten": `
    cudaError_t f() {
      cudaError_t status = cudaSetDevice(0); // expect: unchecked-call
      status = cudaDeviceSynchronize();
      return status;
    }`,
  "quiet for what is dropped on purpose": `
    void f(void* p) { (void)cudaSetDevice(0); cudaFree(p); cudaGetLastError(); auto s = cudaSetDevice(1); (void)s; }`,
  "quiet if the last error is read later": `
    cudaError_t f(void* p) { cudaMemset(p, 0, 8); return cudaGetLastError(); }`,
  "quiet if each build declares its own status": `
    int f() {
    #ifdef OLD
      CUresult status = cuInit(0);
    #else
      CUresult status = cuInit(1);
    #endif
      return status;
    }`,
  "quiet for the project's own function": `
    void cudaWarmUp(int device);
    void f() { cudaWarmUp(0); }`,
});

testFixes({
  "uses the function's own check": [
    `#include "checks.h"
cudaError_t f(void* p) { OR_RETURN(cudaSetDevice(0)); cudaMemset(p, 0, 8); return cudaSuccess; }`,
    `#include "checks.h"
cudaError_t f(void* p) { OR_RETURN(cudaSetDevice(0)); OR_RETURN(cudaMemset(p, 0, 8)); return cudaSuccess; }`,
  ],
  "passes over a check that returns a value": [
    `#include "checks.h"
cudaError_t g() { OR_RETURN(cudaSetDevice(0)); return cudaSuccess; }
void f(void* p) { cudaMemset(p, 0, 8); }`,
    `#include "checks.h"
cudaError_t g() { OR_RETURN(cudaSetDevice(0)); return cudaSuccess; }
void f(void* p) { OR_THROW(cudaMemset(p, 0, 8)); }`,
  ],
  ...Object.fromEntries(
    Object.entries({
      "jumps to a label that the function lacks": "if ((call) != CUDA_SUCCESS) goto done",
      "only answers": "(clear(call) == CUDA_SUCCESS)",
      "leaves a loop": "if ((call) != CUDA_SUCCESS) break",
      "sets a variable that the function lacks": "if ((result = (call)) != CUDA_SUCCESS) abort()",
      "prints a variable that the function lacks": 'if ((call) != CUDA_SUCCESS) printf("%d", rank)',
      "would hide a variable of the call": "{ CUresult flags = (call); if (flags != CUDA_SUCCESS) abort(); }",
    }).map(([name, body]) => [
      `declines a check that ${name}`,
      [
        `CUresult clear(CUresult status) { if (status) puts(""); return status; }\n#define TRY(call) ${body}\nvoid f(int flags) { cuInit(flags); }`,
      ],
    ]),
  ),
  "uses a check whose label and variable are there": [
    `#define TRY(call) if ((result = (call)) != CUDA_SUCCESS) goto done
int f() { int result; TRY(cuInit(0)); cuCtxSynchronize(); done: return result; }`,
    `#define TRY(call) if ((result = (call)) != CUDA_SUCCESS) goto done
int f() { int result; TRY(cuInit(0)); TRY(cuCtxSynchronize()); done: return result; }`,
  ],
  "declines with no check for that API": [
    `#include "checks.h"
void f() { cuInit(0); }`,
  ],
});
