import { inPython } from "../../../test/support/python";
import { testFindings, testFixes } from "../../../test/support/rule-cases";

testFindings(["stream-ignored"], {
  "launches with no stream, or with zero": `void run(float* p, cudaStream_t s) {
  fill<<<1, 32>>>(p); // expect: stream-ignored
  fill<<<1, 32, 0, 0>>>(p); // expect: stream-ignored
  fill<<<1, 32, 0, s>>>(p);
}`,
  "an asynchronous copy whose stream is left out": `void run(float* to, float* from, cudaStream_t s) {
  cudaMemcpyAsync(to, from, 4, cudaMemcpyDeviceToDevice); // expect: stream-ignored
}`,
  "a blocking copy of what the stream still computes": `void run(float* host, float* p, cudaStream_t s) {
  fill<<<1, 32, 0, s>>>(p);
  cudaMemcpy(host, p, 4, cudaMemcpyDeviceToHost); // expect: stream-ignored
}`,
  "a callee's defaulted stream": `void clear(float* p, cudaStream_t s = 0) { cudaMemsetAsync(p, 0, 4, s); }
void run(float* p, cudaStream_t s) {
  clear(p); // expect: stream-ignored
  clear(p, s);
}`,
  "Thrust's policies": `void run(int* p, cudaStream_t s) {
  thrust::sort(thrust::cuda::par.on(0), p, p + 9); // expect: stream-ignored
  thrust::sort(thrust::cuda::par.on(s), p, p + 9);
  thrust::sort(thrust::seq, p, p + 9);
  cudaStreamSynchronize(s);
}`,
  "CUB's work, but not its query of a size": `void run(int* p, void* scratch, size_t bytes, cudaStream_t s) {
  cub::DeviceReduce::Sum(nullptr, bytes, p, p, 9);
  cub::DeviceReduce::Sum(scratch, bytes, p, p, 9); // expect: stream-ignored
  cudaStreamSynchronize(s);
}`,
  "an operator that fetches no stream": `void run(at::Tensor cells) {
  fill<<<1, 32>>>(cells.data_ptr<float>()); // expect: stream-ignored
}`,
  "quiet in a lambda that runs on the device": `void run(float* rows, cudaStream_t stream) {
  auto sortRow = [=] __device__(int at) { thrust::sort(thrust::device, rows + at, rows + at + 4); };
  each<<<1, 32, 0, stream>>>(sortRow);
}`,
  "quiet where an event orders the two streams": `void run(float* sums, cudaStream_t stream, cudaEvent_t done) {
  add<<<1, 32>>>(sums);
  cudaEventRecord(done);
  cudaStreamWaitEvent(stream, done);
}`,
  "an event that only takes the time orders nothing": `void run(float* sums, cudaStream_t stream, cudaEvent_t start) {
  cudaEventRecord(start);
  add<<<1, 32>>>(sums); // expect: stream-ignored
}`,
  "only waits on both sides set a launch apart": `void run(float* sums, cudaStream_t stream) {
  add<<<1, 32>>>(sums); // expect: stream-ignored
  cudaStreamSynchronize(stream);
  scale<<<1, 32>>>(sums);
  cudaDeviceSynchronize();
  round<<<1, 32>>>(sums); // expect: stream-ignored
}`,
  "quiet beside a stream that a wrapper makes for a part of the work": `void reduce(float* sums) {
  cudaStream_t own = makeStream();
  add<<<1, 32, 0, own>>>(sums);
  cudaStreamSynchronize(own);
  destroyStream(own);
  scale<<<1, 32>>>(sums);
}`,
  "quiet for the stream under another name": `void run(int* p, void* scratch, size_t bytes, rmm::cuda_stream_view stream) {
  auto raw = stream.value();
  cub::DeviceReduce::Sum(scratch, bytes, p, p, 9, raw);
  cudaStreamSynchronize(raw);
}`,
  "HIP's launch macro and fill": `void run(float* p, hipStream_t s) {
  hipMemset(p, 0, 4); // expect: stream-ignored
  hipLaunchKernelGGL(fill, dim3(1), dim3(32), 0, s, p);
  hipLaunchKernelGGL(fill, dim3(1), dim3(32), 0, 0, p); // expect: stream-ignored
}`,
  "quiet under a test of the stream": `void run(float* p, cudaStream_t s) {
  if (s == 0) fill<<<1, 32>>>(p);
  else fill<<<1, 32, 0, s>>>(p);
}`,
  "quiet for the thread's stream": `void run(float* p, cudaStream_t s) { fill<<<1, 32, 0, cudaStreamPerThread>>>(p); }`,
  "quiet for a blocking copy after a wait": `void run(float* host, float* p, cudaStream_t s) {
  fill<<<1, 32, 0, s>>>(p);
  cudaStreamSynchronize(s);
  cudaMemcpy(host, p, 4, cudaMemcpyDeviceToHost);
}`,
  "quiet for the blocking arm of a choice": `void run(float* p, bool queued, cudaStream_t s) {
  if (queued) cudaMemsetAsync(p, 0, 4, s);
  else cudaMemset(p, 0, 4);
}`,
  "quiet in a function with no stream": `void run(float* p) { cudaMemset(p, 0, 4); fill<<<1, 32>>>(p); }`,
  "in a file that calls only Thrust": `void order(int* keys, int n, cudaStream_t stream) {
  thrust::sort(thrust::device, keys, keys + n); // expect: stream-ignored
}`,
  "a static method of an aligned class, which another file defines": {
    "view.h": "struct alignas(16) View { static View make(int n, cudaStream_t stream = 0); };",
    "view.cu": `#include "view.h"\nView View::make(int n, cudaStream_t stream) { return upload(n, stream); }`,
    "main.cu": `#include "view.h"\nvoid run(cudaStream_t stream) { View::make(1); } // expect: stream-ignored`,
  },
  "an operator of CUTLASS that is run with no stream": `void multiply(Arguments given, cudaStream_t stream) {
  Gemm gemm;
  gemm.can_implement(given);
  gemm.run(); // expect: stream-ignored
}`,
  "an operator of CUTLASS whose workspace is cleared on another stream than it runs on": `void multiply(Arguments given, void* room, cudaStream_t stream) {
  Gemm gemm;
  gemm.can_implement(given);
  gemm.initialize(given, room); // expect: stream-ignored
  gemm.run(stream);
}`,
  "quiet for one with no workspace, and for another object's run": `void multiply(Arguments given, cudaStream_t stream) {
  Gemm gemm;
  Job job;
  gemm.can_implement(given);
  gemm.initialize(given, nullptr);
  gemm.run(stream);
  job.run();
}`,
});

testFixes({
  "a launch gets the stream": [
    `int run(float* p, cudaStream_t s) {
  fill<<<1, 32>>>(p);
  return cudaGetLastError();
}`,
    `int run(float* p, cudaStream_t s) {
  fill<<<1, 32, 0, s>>>(p);
  return cudaGetLastError();
}`,
  ],
  "HIP's fill is queued": [
    `int run(float* p, hipStream_t s) { return hipMemset(p, 0, 4); }`,
    `int run(float* p, hipStream_t s) { return hipMemsetAsync(p, 0, 4, s); }`,
  ],
  "a fill is queued": [
    `int run(float* p, cudaStream_t s) { return cudaMemset(p, 0, 4); }`,
    `int run(float* p, cudaStream_t s) { return cudaMemsetAsync(p, 0, 4, s); }`,
  ],
});

testFindings(
  ["stream-ignored"],
  inPython({
    "Python: a fill on stream 0": `def clear(cells, size, stream):
    check(runtime.cudaMemsetAsync(cells, 0, size, 0))  # expect: stream-ignored
`,
    "Python: quiet where there is no stream to use": `def clear(cells, size, stream):
    if stream is None:
        check(runtime.cudaMemsetAsync(cells, 0, size, 0))
    else:
        check(runtime.cudaMemsetAsync(cells, 0, size, stream))
`,
  }),
);
