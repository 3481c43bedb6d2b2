import { inPython } from "../../../test/support/python";
import { testFindings } from "../../../test/support/rule-cases";

testFindings(["illegal-in-capture"], {
  "in HIP": `void record(hipStream_t s, hipGraph_t* graph, void** p) {
  hipStreamBeginCapture(s, hipStreamCaptureModeGlobal);
  hipMalloc(p, 4); // expect: illegal-in-capture
  hipStreamEndCapture(s, graph);
}`,
  "an allocation": `void record(cudaStream_t s, cudaStream_t other, cudaGraph_t* graph, void** p) {
  cudaStreamBeginCapture(s, cudaStreamCaptureModeGlobal);
  cudaMalloc(p, 4); // expect: illegal-in-capture
  cudaStreamEndCapture(s, graph);
  cudaStreamSynchronize(s);
}`,
  "a wait, in the relaxed mode too": `void record(cudaStream_t s, cudaStream_t other, cudaGraph_t* graph, void** p) {
  cudaStreamBeginCapture(s, cudaStreamCaptureModeRelaxed);
  cudaStreamSynchronize(s); // expect: illegal-in-capture
  cudaStreamEndCapture(s, graph);
  cudaStreamSynchronize(s);
}`,
  "a callee that waits for the stream": `void step(cudaStream_t on) { cudaStreamSynchronize(on); }
void record(cudaStream_t s, cudaStream_t other, cudaGraph_t* graph, void** p) {
  cudaStreamBeginCapture(s, cudaStreamCaptureModeGlobal);
  step(s); // expect: illegal-in-capture
  cudaStreamEndCapture(s, graph);
  cudaStreamSynchronize(s);
}`,
  "a pool that may miss": `void* take() { static void* kept; if (!kept) cudaMalloc(&kept, 4); return kept; }
void record(cudaStream_t s, cudaStream_t other, cudaGraph_t* graph, void** p) {
  cudaStreamBeginCapture(s, cudaStreamCaptureModeGlobal);
  *p = take(); // expect: illegal-in-capture
  cudaStreamEndCapture(s, graph);
  cudaStreamSynchronize(s);
}`,
  "quiet for a pool that is warm": `void* take() { static void* kept; if (!kept) cudaMalloc(&kept, 4); return kept; }
void record(cudaStream_t s, cudaStream_t other, cudaGraph_t* graph, void** p) {
  take();
  cudaStreamBeginCapture(s, cudaStreamCaptureModeGlobal);
  *p = take();
  cudaStreamEndCapture(s, graph);
  cudaStreamSynchronize(s);
}`,
  "quiet for an allocation in the relaxed mode": `void record(cudaStream_t s, cudaStream_t other, cudaGraph_t* graph, void** p) {
  cudaStreamBeginCapture(s, cudaStreamCaptureModeRelaxed);
  cudaMalloc(p, 4);
  cudaStreamEndCapture(s, graph);
  cudaStreamSynchronize(s);
}`,
  "quiet for an allocation on the stream": `void record(cudaStream_t s, cudaStream_t other, cudaGraph_t* graph, void** p) {
  cudaStreamBeginCapture(s, cudaStreamCaptureModeGlobal);
  cudaMallocAsync(p, 4, s);
  cudaStreamEndCapture(s, graph);
  cudaStreamSynchronize(s);
}`,
  "quiet for a wait for another stream": `void record(cudaStream_t s, cudaStream_t other, cudaGraph_t* graph, void** p) {
  cudaStreamBeginCapture(s, cudaStreamCaptureModeGlobal);
  cudaStreamSynchronize(other);
  cudaStreamEndCapture(s, graph);
  cudaStreamSynchronize(s);
}`,
  "quiet for a callee that waits only on request": `void step(cudaStream_t on, bool now) { if (now) cudaStreamSynchronize(on); }
void record(cudaStream_t s, cudaStream_t other, cudaGraph_t* graph, void** p) {
  cudaStreamBeginCapture(s, cudaStreamCaptureModeGlobal);
  step(s, false);
  cudaStreamEndCapture(s, graph);
  cudaStreamSynchronize(s);
}`,
  "the default stream beside a blocking one": `void record(cudaGraph_t* graph, void* p) {
  cudaStream_t s;
  cudaStreamCreate(&s);
  cudaStreamBeginCapture(s, cudaStreamCaptureModeGlobal);
  cudaMemset(p, 0, 4); // expect: illegal-in-capture
  fill<<<1, 32>>>(p); // expect: illegal-in-capture
  fill<<<1, 32, 0, s>>>(p);
  cudaStreamEndCapture(s, graph);
}`,
  "beside a non-blocking one, only what was meant for the graph": `void record(cudaGraph_t* graph, void* p) {
  cudaStream_t s;
  cudaStreamCreateWithFlags(&s, cudaStreamNonBlocking);
  cudaStreamBeginCapture(s, cudaStreamCaptureModeGlobal);
  cudaMemset(p, 0, 4);
  cudaMemsetAsync(p, 0, 4); // expect: illegal-in-capture
  cudaStreamEndCapture(s, graph);
}`,
  "quiet where the thread's own stream is captured": `void record(cudaGraph_t* graph, void* p) {
  cudaStreamBeginCapture(cudaStreamPerThread, cudaStreamCaptureModeGlobal);
  fill<<<1, 32>>>(p);
  cudaStreamEndCapture(cudaStreamPerThread, graph);
}`,
});

testFindings(
  ["illegal-in-capture"],
  inPython({
    "Python: a wait for the captured stream, and an allocation": `def record(stream, other):
    check(driver.cuStreamBeginCapture(stream, driver.CUstreamCaptureMode.CU_STREAM_CAPTURE_MODE_GLOBAL))
    check(driver.cuStreamSynchronize(other))
    check(driver.cuStreamSynchronize(stream))  # expect: illegal-in-capture
    cells = check(driver.cuMemAlloc(8))  # expect: illegal-in-capture
    graph = check(driver.cuStreamEndCapture(stream))
    check(driver.cuStreamSynchronize(stream))
    return graph, cells
`,
    "Python: quiet for an allocation in the relaxed mode": `def record(stream):
    check(driver.cuStreamBeginCapture(stream, driver.CUstreamCaptureMode.CU_STREAM_CAPTURE_MODE_RELAXED))
    cells = check(driver.cuMemAlloc(8))
    return check(driver.cuStreamEndCapture(stream)), cells
`,
  }),
);
