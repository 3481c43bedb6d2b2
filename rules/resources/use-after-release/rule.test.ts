import { testFindings } from "../../../test/support/rule-cases";

testFindings(["use-after-release"], {
  "a destroyed event": `
    void f(cudaEvent_t event) { cudaEventDestroy(event); OR_EXIT(cudaEventSynchronize(event)); } // expect: use-after-release`,
  "freed memory in a launch": `
    void f(float* data) { cudaFree(data); step<<<1, 1>>>(data + 1); } // expect: use-after-release`,
  "a read of pinned memory": `
    int f(int* result) { cudaFreeHost(result); return result[0]; } // expect: use-after-release`,
  "through a callee that uses it": `
    void wait(cudaStream_t stream) { OR_EXIT(cudaStreamSynchronize(stream)); }
    void f(cudaStream_t stream) { cudaStreamDestroy(stream); wait(stream); } // expect: use-after-release`,
  "a release after a reset": `
    void f() { cudaEvent_t event; OR_EXIT(cudaEventCreate(&event)); cudaDeviceReset(); cudaEventDestroy(event); } // expect: use-after-release`,
  "quiet if a graph may allocate it again": `
    void f(float* data, cudaGraphExec_t graph) { cudaFree(data); cudaGraphLaunch(graph, 0); step<<<1, 1>>>(data); }`,
  "quiet if another device is reset": `
    void f() { void* p; OR_EXIT(cudaMalloc(&p, 8)); cudaSetDevice(1); cudaDeviceReset(); cudaFree(p); }`,
  "quiet if only the address is used": `
    void f(void* block) { cudaFree(block); printf("%p", block); forget(block); }`,
  "quiet once it is acquired again": `
    void f(float* data) { cudaFree(data); OR_EXIT(cudaMalloc(&data, 8)); OR_EXIT(cudaMemset(data, 0, 8)); }`,
  "quiet if it may be refilled by reference": `
    void f(float* data) { cudaFree(data); grow(data); OR_EXIT(cudaMemset(data, 0, 8)); }`,
});
