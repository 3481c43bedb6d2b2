import { testFindings } from "../../../test/support/rule-cases";

testFindings(["wrong-memory-space"], {
  "in HIP": `void get(float* p) { float all[4]; hipMemcpy(all, p, 16, hipMemcpyHostToDevice); } // expect: wrong-memory-space`,
  "pageable memory as a copy's device side": `void get(float* p) {
  float* all = (float*)malloc(16);
  cudaMemcpy(all, p, 16, cudaMemcpyHostToDevice); // expect: wrong-memory-space
}`,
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
