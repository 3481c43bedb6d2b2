import { testFindings } from "../../../test/support/rule-cases";

testFindings(["buffer-in-flight"], {
  "pinned memory is overwritten": `void upload(int* p, cudaStream_t s) {
  int* staged;
  cudaMallocHost(&staged, 4);
  cudaMemcpyAsync(p, staged, 4, cudaMemcpyHostToDevice, s);
  staged[0] = 2; // expect: buffer-in-flight
}`,
  "the next round of a loop fills it again": `void upload(int* p, int* from, int rounds, cudaStream_t s) {
  int* staged;
  cudaMallocHost(&staged, 4);
  for (int i = 0; i < rounds; i++) {
    memcpy(staged, from + i, 4); // expect: buffer-in-flight
    cudaMemcpyAsync(p + i, staged, 4, cudaMemcpyHostToDevice, s);
  }
}`,
  "a local ends": `void upload(int* p, cudaStream_t s) {
  int one = 1;
  cudaMemcpyAsync(p, &one, 4, cudaMemcpyHostToDevice, s);
} // expect: buffer-in-flight`,
  "quiet after a wait": `void upload(int* p, cudaStream_t s) {
  int* staged;
  cudaMallocHost(&staged, 4);
  cudaMemcpyAsync(p, staged, 4, cudaMemcpyHostToDevice, s);
  cudaStreamSynchronize(s);
  staged[0] = 2;
}`,
  "quiet for a release that waits": `void upload(int* p, cudaStream_t s) {
  int* staged;
  cudaMallocHost(&staged, 4);
  cudaMemcpyAsync(p, staged, 4, cudaMemcpyHostToDevice, s);
  cudaFreeHost(staged);
}`,
  "quiet for a release on the same stream": `void move(int* p, cudaStream_t s) {
  int* scratch;
  cudaMallocAsync(&scratch, 4, s);
  cudaMemcpyAsync(p, scratch, 4, cudaMemcpyDeviceToDevice, s);
  cudaFreeAsync(scratch, s);
}`,
  "quiet for the caller's buffer": `void upload(int* p, int* from, cudaStream_t s) { cudaMemcpyAsync(p, from, 4, cudaMemcpyHostToDevice, s); }`,
  "a wait that only follows a failure is none": `void upload(int* target, cudaStream_t stream) {
  int value = 1;
  if (cudaMemcpyAsync(target, &value, 4, cudaMemcpyHostToDevice, stream) != cudaSuccess) { cudaDeviceSynchronize(); throw 1; }
} // expect: buffer-in-flight`,
});
