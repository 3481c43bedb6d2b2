import { inPython } from "../../../test/support/python";
import { testFindings, testFixes } from "../../../test/support/rule-cases";

testFindings(["read-before-sync"], {
  "in HIP": `int count(int* p, hipStream_t s) {
  int n = 0;
  hipMemcpyAsync(&n, p, sizeof n, hipMemcpyDeviceToHost, s);
  return n; // expect: read-before-sync
}`,
  "a number is returned at once": `int count(int* p, bool now, cudaEvent_t e, cudaStream_t s) {
  int n = 0;
  cudaMemcpyAsync(&n, p, sizeof n, cudaMemcpyDeviceToHost, s);
  return n; // expect: read-before-sync
}`,
  "through a wrapper": `void fetch(void* to, void* from, size_t bytes, cudaStream_t s) { cudaMemcpyAsync(to, from, bytes, cudaMemcpyDeviceToHost, s); }
int count(int* p, bool now, cudaEvent_t e, cudaStream_t s) {
  int n = 0;
  fetch(&n, p, sizeof n, s);
  return n; // expect: read-before-sync
}`,
  "a macro that waits only in debug builds": `#ifndef NDEBUG
#define SETTLE(s) OR_THROW(cudaStreamSynchronize(s))
#else
#define SETTLE(s) OR_THROW(cudaPeekAtLastError())
#endif
int count(int* p, bool now, cudaEvent_t e, cudaStream_t s) {
  int n = 0;
  cudaMemcpyAsync(&n, p, sizeof n, cudaMemcpyDeviceToHost, s);
  SETTLE(s);
  return n; // expect: read-before-sync
}`,
  "an element of a vector": `int first(int* p, cudaStream_t s) {
  std::vector<int> all(4);
  cudaMemcpyAsync(all.data(), p, 16, cudaMemcpyDeviceToHost, s);
  return all[0]; // expect: read-before-sync
}`,
  "managed memory that a kernel writes, but not what it only reads": `__global__ void add(const int* in, int* out);
void run() {
  int *in, *out;
  cudaMallocManaged(&in, 4);
  cudaMallocManaged(&out, 4);
  add<<<1, 1>>>(in, out);
  printf("%d", in[0]);
  printf("%d", out[0]); // expect: read-before-sync
}`,
  "quiet after a library has waited for a result of its own": `int byTensor(int* p, at::Tensor all) {
  int n = 0;
  cudaMemcpyAsync(&n, p, sizeof n, cudaMemcpyDeviceToHost);
  const int sum = all.sum().item<int>();
  return n + sum;
}
int byThrust(int* p, thrust::device_ptr<int> all) {
  int n = 0;
  cudaMemcpyAsync(&n, p, sizeof n, cudaMemcpyDeviceToHost);
  const int sum = thrust::reduce(all, all + 4);
  return n + sum;
}`,
  "quiet after a wait for an event": `int count(int* p, bool now, cudaEvent_t e, cudaStream_t s) {
  int n = 0;
  cudaMemcpyAsync(&n, p, sizeof n, cudaMemcpyDeviceToHost, s);
  cudaEventRecord(e, s);
  cudaEventSynchronize(e);
  return n;
}`,
  "quiet for a copy that is only captured": `int count(int* p, cudaGraph_t* graph, cudaStream_t s) {
  int n = 0;
  cudaStreamBeginCapture(s, cudaStreamCaptureModeGlobal);
  cudaMemcpyAsync(&n, p, sizeof n, cudaMemcpyDeviceToHost, s);
  cudaStreamEndCapture(s, graph);
  return n;
}`,
  "quiet in the test of a loop that waits in some rounds": `__global__ void step(int* done) {}
void solve(cudaEvent_t e) {
  int* done;
  cudaMallocHost(&done, sizeof(int));
  *done = 0;
  for (int round = 0; *done == 0; round++) {
    step<<<1, 32>>>(done);
    if (round % 8 == 0) cudaEventRecord(e); else cudaEventSynchronize(e);
  }
}`,
  "in the test of a loop that never waits": `__global__ void step(int* changed) {}
void solve() {
  int* changed;
  cudaMallocManaged(&changed, sizeof(int));
  do {
    *changed = 0;
    step<<<1, 32>>>(changed);
  } while (*changed); // expect: read-before-sync
  cudaDeviceSynchronize();
}`,
  "quiet after polling": `int count(int* p, bool now, cudaEvent_t e, cudaStream_t s) {
  int n = 0;
  cudaMemcpyAsync(&n, p, sizeof n, cudaMemcpyDeviceToHost, s);
  while (cudaStreamQuery(s) == cudaErrorNotReady) {}
  return n;
}`,
  "quiet with a wait under a flag that is set beside the copy": `int count(int* p, bool now, cudaEvent_t e, cudaStream_t s) {
  int n = 0;
  bool queued = false;
  if (now) { cudaMemcpyAsync(&n, p, sizeof n, cudaMemcpyDeviceToHost, s); queued = true; }
  if (queued) cudaStreamSynchronize(s);
  return n;
}`,
  "quiet after the project's own wait": `void drain() { cudaDeviceSynchronize(); }
int count(int* p, bool now, cudaEvent_t e, cudaStream_t s) {
  int n = 0;
  cudaMemcpyAsync(&n, p, sizeof n, cudaMemcpyDeviceToHost, s);
  drain();
  return n;
}`,
  "quiet for a target that the caller owns": `void fetch(int* n, int* p, cudaStream_t s) { cudaMemcpyAsync(n, p, 4, cudaMemcpyDeviceToHost, s); }`,
  "quiet where each side of an unbraced if waits, in a framework's check": `int fetch(int* count, cudaStream_t stream) {
  int seen;
  cudaMemcpyAsync(&seen, count, 4, cudaMemcpyDeviceToHost, stream);
  if (stream) C10_CUDA_CHECK(cudaStreamSynchronize(stream));
  else C10_CUDA_CHECK(cudaDeviceSynchronize());
  return seen;
}`,
});

testFixes({
  "the wait is added, with the function's check": [
    `#include "checks.h"
int count(int* p, cudaStream_t s) {
  int n = 0;
  OR_THROW(cudaMemcpyAsync(&n, p, sizeof n, cudaMemcpyDeviceToHost, s));
  return n;
}`,
    `#include "checks.h"
int count(int* p, cudaStream_t s) {
  int n = 0;
  OR_THROW(cudaMemcpyAsync(&n, p, sizeof n, cudaMemcpyDeviceToHost, s));
  OR_THROW(cudaStreamSynchronize(s));
  return n;
}`,
  ],
});

testFindings(
  ["read-before-sync"],
  inPython({
    "Python: an element is read at once": `def first(cells, source, stream):
    check(driver.cuMemcpyDtoHAsync(cells.ctypes.data, source, cells.nbytes, stream))
    print(cells.shape)
    return cells[0]  # expect: read-before-sync
`,
    "Python: quiet after a wait, or a call that may be one": `def first(cells, source, stream):
    check(driver.cuMemcpyDtoHAsync(cells, source, cells.nbytes, stream))
    check(driver.cuStreamSynchronize(stream))
    print(cells[0])
    check(driver.cuMemcpyDtoHAsync(cells, source, cells.nbytes, stream))
    stream.synchronize()
    return cells[0]
`,
  }),
);
