import { testFindings } from "../../../test/support/rule-cases";

testFindings(["state-not-restored"], {
  "each of two captures is ended for its own stream": `
void record(cudaStream_t first, cudaStream_t second, cudaGraph_t* graphs, bool stop) {
  cudaStreamBeginCapture(first, cudaStreamCaptureModeRelaxed); // expect: state-not-restored
  cudaStreamBeginCapture(second, cudaStreamCaptureModeRelaxed);
  cudaStreamEndCapture(second, &graphs[1]);
  if (stop) return;
  cudaStreamEndCapture(first, &graphs[0]);
}`,
  "ending the capture of another parameter ends nothing": `
void record(cudaStream_t first, cudaStream_t second, cudaGraph_t* graph, bool stop) {
  cudaStreamBeginCapture(first, cudaStreamCaptureModeRelaxed); // expect: state-not-restored
  if (stop) { cudaStreamEndCapture(second, graph); return; }
  cudaStreamEndCapture(first, graph);
}`,
  "restoring one handle's stream leaves another's changed": `
void scale(cublasHandle_t one, cublasHandle_t other, cudaStream_t lane, bool stop) {
  cudaStream_t of_one, of_other;
  cublasGetStream(one, &of_one);
  cublasGetStream(other, &of_other);
  cublasSetStream(one, lane);
  cublasSetStream(other, lane); // expect: state-not-restored
  cublasSetStream(one, of_one);
  if (stop) return;
  cublasSetStream(other, of_other);
}`,
  "quiet where a handle whose stream was never saved is set beside one that is restored": `
void scale(cublasHandle_t borrowed, cublasHandle_t own, cudaStream_t lane, bool stop) {
  cudaStream_t before;
  cublasGetStream(borrowed, &before);
  cublasSetStream(own, lane);
  if (stop) return;
  cublasSetStream(borrowed, lane);
  cublasSetStream(borrowed, before);
}`,
  "quiet where one stream goes by two names": `
struct Job { cudaStream_t lane; };
void record(Job* job, cudaStream_t lane, cudaGraph_t* graph, bool stop) {
  cudaStreamBeginCapture(lane, cudaStreamCaptureModeRelaxed);
  if (stop) { cudaStreamEndCapture(job->lane, graph); return; }
  cudaStreamEndCapture(lane, graph);
}`,
});
