import { expect, test } from "vitest";
import { fixSources } from "../../../test/support/in-memory";
import { testFindings, testFixes } from "../../../test/support/rule-cases";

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

const STOP = "#define STOP_UNLESS(call) do { if ((call) != cudaSuccess) abort(); } while (0)\n";

test.each([
  ["a header that the file includes", { "util.h": STOP }, true],
  ["a library that a header brings along", { "util.h": '#include "lib/all.h"\n', "lib/all.h": STOP }, false],
  ["a library's namesake of a C header", { "util.h": "#include <math.h>\n", "lib/math.h": STOP }, false],
  ["some builds only", { "util.h": `#ifdef __CUDACC__\n${STOP}#endif\n` }, false],
])("a check that the file does not use yet, from %s", async (_, headers, isUsed) => {
  const source = '#include "util.h"\nvoid f(void* p) { cudaMemset(p, 0, 8); }';
  const fixed = await fixSources({ ...headers, "main.cu": source }, { unsafe: true });
  expect(fixed["main.cu"]?.includes("STOP_UNLESS")).toBe(isUsed);
});

testFixes({
  "declines a check whose exit would lose a handle": [
    `#include "checks.h"
void f() { void* p; OR_THROW(cudaMalloc(&p, 8)); cudaMemset(p, 0, 8); cudaFree(p); }`,
  ],
});
