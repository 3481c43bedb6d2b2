import { testFindings, testFixes } from "../../../test/support/rule-cases";

testFindings(["needless-const-cast"], {
  "the source of a copy": `
    void f(void* to, const int* from) { cudaMemcpy(to, const_cast<int*>(from), 4, cudaMemcpyDefault); } // expect: needless-const-cast`,
  "quiet for the target of a copy": `
    void f(const int* to, void* from) { cudaMemcpy(const_cast<int*>(to), from, 4, cudaMemcpyDefault); }`,
  "quiet if the pointer is also written through": `
    void f(void* to, const int* from) { int* p = const_cast<int*>(from); *p = 1; cudaMemcpy(to, p, 4, cudaMemcpyDefault); }`,
  "quiet if it may remove volatile": `
    void f(void* to, volatile int* from) { cudaMemcpy(to, const_cast<int*>(from), 4, cudaMemcpyDefault); }`,
});

testFixes({
  "makes the local const": [
    `int f(void* to, const int* from) { int* p = const_cast<int*>(from); return cudaMemcpy(to, p, 4, cudaMemcpyDefault); }`,
    `int f(void* to, const int* from) { const int* p = from; return cudaMemcpy(to, p, 4, cudaMemcpyDefault); }`,
  ],
});
