import { expect, test } from "vitest";
import { checkSources } from "../../../test/support/in-memory";
import { CHECKS } from "../../../test/support/marked";
import { testFindings, testFixes } from "../../../test/support/rule-cases";

testFindings(["repeated-call"], {
  "to return the status": `
    #define PASS(call) if ((call) != cudaSuccess) return (call) // expect: repeated-call
    cudaError_t f() { PASS(cudaSetDevice(0)); return cudaSuccess; }`,
  "quiet if it is given only variables": `
    #define PASS(call) if ((call) != cudaSuccess) return (call)
    cudaError_t f(cudaError_t status) { PASS(status); return cudaSuccess; }`,
  "quiet if the second use is a string": `
    #define SAY(call) if ((call) != cudaSuccess) puts(#call)
    void f() { SAY(cudaSetDevice(0)); }`,
  "quiet on different paths": `
    #define RUN(call) do { if (verbose) { log(call); } else { (void)(call); } } while (0)
    void f() { RUN(cudaSetDevice(0)); }`,
});

testFixes({
  "declares a local": [
    `#define SAY(call)                     \\
  do {                                \\
    if ((call) != cudaSuccess)        \\
      puts(cudaGetErrorString(call)); \\
  } while (0)
void f() { SAY(cudaSetDevice(0)); }`,
    `#define SAY(call)                           \\
  do {                                      \\
    const auto say_status = (call);         \\
    if (say_status != cudaSuccess)          \\
      puts(cudaGetErrorString(say_status)); \\
  } while (0)
void f() { SAY(cudaSetDevice(0)); }`,
  ],
  "adds a block": [
    `#define SAY(call) if (call) puts(cudaGetErrorString(call))
void f() { SAY(cudaSetDevice(0)); }`,
    `#define SAY(call) do { const auto say_status = (call); if (say_status) puts(cudaGetErrorString(say_status)); } while (0)
void f() { SAY(cudaSetDevice(0)); }`,
  ],
});

testFindings(["repeated-call"], {
  "quiet where the call is tried again after something that may help": `
    #define TWICE(call) do { if ((call) != cudaSuccess) { trim_pool(); if ((call) != cudaSuccess) abort(); } } while (0)
    #define OR_AGAIN(call) do { if (call) { cudaDeviceSynchronize(); return (call); } } while (0)
    cudaError_t f(void** p) { TWICE(cudaMalloc(p, 8)); OR_AGAIN(cudaSetDevice(0)); return cudaSuccess; }`,
  "printing is no help": `
    #define PASS(call) if (call) { fprintf(stderr, "failed"); return (call); } // expect: repeated-call
    cudaError_t f() { PASS(cudaSetDevice(0)); return cudaSuccess; }`,
});

test.each([
  ["only describes the failure", "puts(cudaGetErrorString(call))", ["safe"]],
  ["is checked, and may be meant as another try", "OR_THROW(call)", ["unsafe"]],
  ["is thrown", "throw Failure(call)", ["safe"]],
  ["goes to a function that may check it", "must_succeed(call)", ["unsafe"]],
  ["comes after other work", "{ trim_pool(); note(call); }", ["unsafe"]],
])("the fix where the second evaluation %s", async (_, failure, safeties) => {
  const source = `#include "checks.h"\n#define SAY(call) do { if (call) ${failure}; } while (0)\nvoid f() { SAY(cudaSetDevice(0)); }`;
  const findings = await checkSources({ "checks.h": CHECKS, "main.cu": source });
  const fixes = findings.filter(({ rule }) => rule === "repeated-call").flatMap((finding) => finding.fixes);
  expect(fixes.map(({ safety }) => safety)).toEqual(safeties);
});
