import { testFindings, testFixes } from "../../../test/support/rule-cases";

testFindings(["size-overflow"], {
  "two ints before the sizeof": `void make(void** p, int w, int h) { cudaMalloc(p, w * h * sizeof(float)); } // expect: size-overflow`,
  "through a variable": `void make(void** p, int w, int h) {
  size_t bytes = w * h * 4; // expect: size-overflow
  cudaMalloc(p, bytes);
}`,
  "quiet if it is widened first": `void make(void** p, int w, int h) { cudaMalloc(p, sizeof(float) * w * h); cudaMalloc(p, (size_t)w * h); }`,
  "quiet for wide factors": `void make(void** p, size_t w, int h) { cudaMalloc(p, w * h * 4); }`,
  "quiet for one unknown factor": `void make(void** p, int w) { cudaMalloc(p, w * 3 * sizeof(float)); }`,
  "a container that is declared with auto": `void run(int rows, int columns, cudaStream_t stream) {
  auto cells = rmm::device_uvector<float>(rows * columns, stream); // expect: size-overflow
  fill<<<1, 32, 0, stream>>>(cells.data());
}
void stage(int rows, int columns) { auto cells = std::vector<float>(rows * columns); fill<<<1, 32>>>(nullptr); }`,
  "the length of a container on the device": `void run(int rows, int columns) {
  thrust::device_vector<float> cells(rows * columns); // expect: size-overflow
  fill<<<1, 32>>>(cells.data().get());
}`,
});

testFixes({
  "the first factor is widened": [
    `int make(void** p, int w, int h) { return cudaMalloc(p, w * h * 4); }`,
    `int make(void** p, int w, int h) { return cudaMalloc(p, static_cast<size_t>(w) * h * 4); }`,
  ],
});
