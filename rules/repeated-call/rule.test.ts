import { testFindings, testFixes } from "../../test/support/rule-cases";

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
