import { inPython } from "../../../test/support/python";
import { testFindings, testFixes } from "../../../test/support/rule-cases";

testFindings(["wrong-argument"], {
  "a missing address": `void make() { float* p; cudaMalloc((void**)p, 4); } // expect: wrong-argument`,
  "a symbol's address": `__device__ int limit;
void put(int* n) { cudaMemcpyToSymbol(&limit, n, 4); } // expect: wrong-argument`,
  "a value and a count swapped": `void clear(int* p, size_t bytes) { cudaMemset(p, bytes, 0); } // expect: wrong-argument`,
  "values that are no byte": `void fill(float* p, float value) {
  cudaMemset(p, 1000, 4); // expect: wrong-argument
  cudaMemset(p, 1.0f, 4); // expect: wrong-argument
  cudaMemset(p, value, 4); // expect: wrong-argument
}`,
  "the address of a vector, but not that of an element or an array": `void put(float* p, std::vector<float>& all, std::array<float, 4>& few) {
  cudaMemcpy(p, &all, 16, cudaMemcpyHostToDevice); // expect: wrong-argument
  cudaMemcpy(p, &all[0], 16, cudaMemcpyHostToDevice);
  cudaMemcpy(p, &few, 16, cudaMemcpyHostToDevice);
}`,
  "quiet for a pointer to the pointer": `void make(float** p, void* q) { cudaMalloc((void**)p, 4); cudaMalloc((void**)q, 4); }`,
  "quiet for one byte repeated": `void fill(int* p) { cudaMemset(p, -1, 4); cudaMemset(p, 0xffffffff, 4); cudaMemset(p, 0x01010101, 4); cudaMemset(p, 255, 4); }`,
  "quiet for a size that a setting makes zero": `#define MARGIN 0
void mark(char* p) { cudaMemset(p, 0xff, MARGIN); }`,
});

testFixes({
  "the arguments are swapped back": [
    `int clear(int* p, size_t bytes) { return cudaMemset(p, bytes, 0); }`,
    `int clear(int* p, size_t bytes) { return cudaMemset(p, 0, bytes); }`,
  ],
  "the symbol is passed": [
    `int put(int* n) { return cudaMemcpyToSymbol(&limit, n, 4); }`,
    `int put(int* n) { return cudaMemcpyToSymbol(limit, n, 4); }`,
  ],
});

testFindings(
  ["wrong-argument"],
  inPython({
    "Python: fills": `def clear(cells, size):
    check(runtime.cudaMemset(cells, size, 0))  # expect: wrong-argument
    check(runtime.cudaMemset(cells, 1000, size))  # expect: wrong-argument
    check(runtime.cudaMemset(cells, 255, size))
    check(driver.cuMemsetD32(cells, 1000, size))
`,
  }),
);
