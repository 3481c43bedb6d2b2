import { inPython } from "../../../test/support/python";
import { testFindings } from "../../../test/support/rule-cases";

testFindings(["invalid-launch"], {
  "in HIP": `void run() { hipLaunchKernelGGL(fill, dim3(1), dim3(64, 32), 0, 0); } // expect: invalid-launch`,
  "each limit": `void run() {
  const int side = 64;
  dim3 tile(side, side);
  fill<<<1, tile>>>(); // expect: invalid-launch
  fill<<<1, dim3(1, 1, 128)>>>(); // expect: invalid-launch
  fill<<<dim3(1, 1 << 16), 32>>>(); // expect: invalid-launch
  fill<<<0, 32>>>(); // expect: invalid-launch
  fill<<<1 << 20, 1024>>>();
}`,
  "dynamic shared memory with no size": `__global__ void sum(float* p) { extern __shared__ float part[]; part[0] = p[0]; }
void run(float* p) {
  sum<<<1, 32>>>(p); // expect: invalid-launch
  sum<<<1, 32, 128>>>(p);
}`,
  "quiet for a block that is changed": `void run() { dim3 tile(64, 64); tile.y = 4; fill<<<1, tile>>>(); }`,
  "through the driver": `void run(CUfunction kernel, int n) {
  cuLaunchKernel(kernel, n, 1, 1, 64, 32, 1, 0, 0, 0, 0); // expect: invalid-launch
  cuLaunchKernel(kernel, 100000, 1, 1, 32, 32, 1, 0, 0, 0, 0);
}`,
});

testFindings(
  ["invalid-launch"],
  inPython({
    "Python: a grid that is too tall": `def run(kernel, stream, given):
    check(driver.cuLaunchKernel(kernel, 1, 70000, 1, 32, 1, 1, 0, stream, given, 0))  # expect: invalid-launch
    check(driver.cuLaunchKernel(kernel, 70000, 1, 1, 32, 1, 1, 0, stream, given, 0))
`,
  }),
);
