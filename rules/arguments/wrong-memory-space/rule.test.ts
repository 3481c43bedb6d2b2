import { testFindings } from "../../../test/support/rule-cases";

testFindings(["wrong-memory-space"], {
  "in HIP": `void get(float* p) { float all[4]; hipMemcpy(all, p, 16, hipMemcpyHostToDevice); } // expect: wrong-memory-space`,
  "pageable memory as a copy's device side": `void get(float* p) {
  float* all = (float*)malloc(16);
  cudaMemcpy(all, p, 16, cudaMemcpyHostToDevice); // expect: wrong-memory-space
}`,
  "memory that a wrapper returns": `template <class T> T* obtain(size_t n) { void* block; cudaMalloc(&block, n * sizeof(T)); return static_cast<T*>(block); }
float* shared(size_t n) { float* block; cudaMallocManaged(&block, n); return block; }
float* first() {
  float* cells = obtain<float>(4);
  cells[0] = 1; // expect: wrong-memory-space
  return cells;
}
float* managed() { float* cells = shared(16); cells[0] = 1; return cells; }`,
  "the C library is given device memory, but not the pointer's own bytes": `void clear(size_t bytes) {
  float* sums;
  cudaMalloc(&sums, bytes);
  memset(sums, 0, bytes); // expect: wrong-memory-space
}
void note(char* record) {
  float* sums;
  cudaMalloc(&sums, 8);
  memcpy(record, &sums, sizeof sums);
}`,
  "quiet for a wrapper that fills what it returns, or falls back on the host": `__global__ void count(float* cells);
float* counted() { float* block; cudaMalloc(&block, 16); count<<<1, 4>>>(block); return block; }
float* anywhere() { float* block; if (cudaMalloc(&block, 16)) block = (float*)malloc(16); return block; }
void get() { float few[4]; few[0] = 1; float* cells = counted(); cudaMemcpy(few, cells, 16, cudaMemcpyDeviceToHost); cudaFree(cells); }
float* first() { float* cells = anywhere(); cells[0] = 1; return cells; }`,
  "a direction against both allocators": `void put() {
  float *pinned, *p;
  cudaMallocHost(&pinned, 4);
  cudaMalloc(&p, 4);
  cudaMemcpy(p, pinned, 4, cudaMemcpyDeviceToHost); // expect: wrong-memory-space
}`,
  "a vector goes to a kernel": `__global__ void fill(float* p);
void run() {
  std::vector<float> all(4);
  fill<<<1, 4>>>(all.data()); // expect: wrong-memory-space
}`,
  "the host writes device memory": `void run() {
  float* p;
  cudaMalloc(&p, 4);
  *p = 1; // expect: wrong-memory-space
}`,
  "quiet for addresses and sizes": `void run() { float* p; cudaMalloc(&p, 8 * sizeof(*p)); cudaMemset(&p[4], 0, sizeof p[0]); }`,
  "quiet for registered memory": `__global__ void fill(float* p);
void run() { float all[4]; cudaHostRegister(all, 16, 0); fill<<<1, 4>>>(all); }`,
  "quiet for a pointer of either kind": `void run(bool onHost) {
  float* p;
  if (onHost) p = (float*)malloc(4);
  else cudaMalloc(&p, 4);
  if (onHost) p[0] = 1;
}`,
  "a copy that goes the wrong way altogether": `void upload(int** out) {
  std::vector<int> offsets(4);
  offsets[1] = 8;
  int* table;
  cudaMalloc(&table, 16);
  cudaMemcpy(offsets.data(), table, 16, cudaMemcpyDeviceToHost); // expect: wrong-memory-space
  *out = table;
}`,
  "quiet once a kernel has had the memory": `void fetch() {
  std::vector<int> offsets(4);
  offsets[1] = 8;
  int* table;
  cudaMalloc(&table, 16);
  fill<<<1, 4>>>(table);
  cudaMemcpy(offsets.data(), table, 16, cudaMemcpyDeviceToHost);
}`,
});
