import { inPython } from "../../../test/support/python";
import { testFindings, testFixes } from "../../../test/support/rule-cases";

testFindings(["wrong-byte-count"], {
  "in HIP": `void clear(double* p, int n) { hipMemset(p, 0, n * sizeof(float)); } // expect: wrong-byte-count`,
  "the size of another type": `void clear(double* p, int n) { cudaMemset(p, 0, n * sizeof(float)); } // expect: wrong-byte-count`,
  "the size of the pointer": `void clear(float* p, int n) { cudaMemset(p, 0, n * sizeof(p)); } // expect: wrong-byte-count`,
  "flags cleared as a template's numbers": `template <class T> void clear(bool* p, int n) { cudaMemset(p, 0, n * sizeof(T)); } // expect: wrong-byte-count`,
  "quiet for the size of bytes, and of a buffer that is not known": `void put(float* p, std::string& text, std::vector<uint8_t>& raw, Archive& other) {
  cudaMemcpy(p, text.data(), text.size(), cudaMemcpyHostToDevice);
  cudaMemcpy(p, raw.data(), raw.size(), cudaMemcpyHostToDevice);
  cudaMemcpy(p, other.data(), other.size(), cudaMemcpyHostToDevice);
}`,
  "a vector's size": `void put(float* p, std::vector<float>& all) { cudaMemcpy(p, all.data(), all.size(), cudaMemcpyHostToDevice); } // expect: wrong-byte-count`,
  "a count that is scaled elsewhere": `void make(float** out, int n) {
  float* p;
  cudaMalloc(&p, n * sizeof(float));
  cudaMemset(p, 0, n); // expect: wrong-byte-count
  *out = p;
}`,
  "more than an array holds": `void get(void* p) {
  int few[4];
  cudaMemcpy(few, p, 32, cudaMemcpyDeviceToHost); // expect: wrong-byte-count
}`,
  "through a wrapper": `void zero(void* p, size_t bytes) { cudaMemset(p, 0, bytes); }
void clear(double* p, int n) { zero(p, n * sizeof(int)); } // expect: wrong-byte-count`,
  "through a wrapper that returns the memory": `void* obtain(size_t bytes) { void* block = nullptr; if (cudaMalloc(&block, bytes)) return nullptr; return block; }
struct Grid { double* cells; };
double* make(int n) { double* p = (double*)obtain(n * sizeof(float)); return p; } // expect: wrong-byte-count
void fill(Grid& grid, int n) { grid.cells = static_cast<double*>(obtain(n * sizeof(int))); } // expect: wrong-byte-count
void clear(void** out) { char* p = (char*)obtain(16); cudaMemset(p, 0, 64); *out = p; } // expect: wrong-byte-count
double* right(int n) { double* p = (double*)obtain(n * sizeof(double)); return p; }
void* untyped(int n) { void* p = obtain(n * sizeof(int)); return p; }`,
  "quiet for a wrapper that takes a count, or may return other memory": `float* floats(int n) { float* block; cudaMalloc(&block, n * sizeof(float)); return block; }
void* pooled(size_t bytes) { void* block; if (cudaMalloc(&block, bytes)) return spare(); return block; }
float* counted(int n) { float* p = floats(n); cudaMemset(p, 0, n * sizeof(float)); return p; }
char* other() { char* p = (char*)pooled(16); cudaMemset(p, 0, 64); return p; }`,
  "quiet for untyped memory": `void clear(void* p, char* q, int n) { cudaMemset(p, 0, n * sizeof(int)); cudaMemset(q, 0, n * sizeof(int)); }`,
  "quiet for types of one size": `typedef float real;
void clear(real* p, int n) { cudaMemset(p, 0, n * sizeof(int)); cudaMemset(p, 0, n * sizeof(real)); }`,
  "quiet for two reals in a complex": `void clear(cuComplex* p, double* q, int n) { cudaMemset(p, 0, 2 * n * sizeof(float)); cudaMemset(q, 0, 2 * n * sizeof(float)); }`,
  "quiet for a part of a buffer": `void get(void* p) { int few[4]; cudaMemcpy(few, p, 8, cudaMemcpyDeviceToHost); }`,
});

testFixes({
  "a wrapper's result is measured": [
    `void* obtain(size_t bytes) { void* block; cudaMalloc(&block, bytes); return block; }
double* make(int n) { double* p = (double*)obtain(n * sizeof(float)); return p; }`,
    `void* obtain(size_t bytes) { void* block; cudaMalloc(&block, bytes); return block; }
double* make(int n) { double* p = (double*)obtain(n * sizeof(*p)); return p; }`,
  ],
  "the element is measured": [
    `int clear(double* p, int n) { return cudaMemset(p, 0, n * sizeof(float)); }`,
    `int clear(double* p, int n) { return cudaMemset(p, 0, n * sizeof(*p)); }`,
  ],
});

testFindings(
  ["wrong-byte-count"],
  inPython({
    "Python: the size of an array of floats": `def upload(target, n):
    cells = np.zeros(n, dtype=np.float32)
    check(driver.cuMemcpyHtoD(target, cells.ctypes.data, cells.size))  # expect: wrong-byte-count
    check(driver.cuMemcpyHtoD(target, cells, cells.nbytes))
`,
    "Python: quiet for bytes, and where the type is not shown": `def upload(target, n, given):
    cells = np.zeros(n, dtype=np.uint8)
    check(driver.cuMemcpyHtoD(target, cells, cells.size))
    check(driver.cuMemcpyHtoD(target, given, len(given)))
`,
  }),
);
