import { testFindings, testFixes } from "../../../test/support/rule-cases";

testFindings(["stale-error"], {
  "a tolerated status": `
    void f(int peer) {
      cudaError_t status = cudaDeviceEnablePeerAccess(peer, 0); // expect: stale-error
      if (status != cudaSuccess) puts("no peer access");
      step<<<1, 1>>>();
      OR_EXIT(cudaGetLastError());
    }`,
  "quiet if it is cleared": `
    void f(int peer) {
      if (cudaDeviceEnablePeerAccess(peer, 0) != cudaSuccess) cudaGetLastError();
      step<<<1, 1>>>();
      OR_EXIT(cudaGetLastError());
    }`,
  "quiet if the failure leaves": `
    cudaError_t f() { if (cudaSetDevice(1)) return cudaErrorNoDevice; step<<<1, 1>>>(); return cudaGetLastError(); }`,
});

testFixes({
  "clears it": [
    `int f() {
  if (cudaSetDevice(1)) {
    warn();
  }
  step<<<1, 1>>>();
  return cudaGetLastError();
}`,
    `int f() {
  if (cudaSetDevice(1)) {
    (void)cudaGetLastError();
    warn();
  }
  step<<<1, 1>>>();
  return cudaGetLastError();
}`,
  ],
});
