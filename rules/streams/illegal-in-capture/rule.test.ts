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
});
