import { expect, test } from "vitest";
import { HIP } from "./hip";

test.each([
  ["hipMalloc", "cudaMalloc"],
  ["hipHostMalloc", "cudaHostAlloc"],
  ["hipHostFree", "cudaFreeHost"],
  ["hipModuleLoad", "cuModuleLoad"],
  ["hipMemcpyDtoHAsync", "cuMemcpyDtoHAsync"],
  ["hipMemPoolCreate", "cudaMemPoolCreate"],
  ["hipblasLtCreate", "cublasLtCreate"],
  ["hiprtcCreateProgram", "nvrtcCreateProgram"],
])("%s is %s, and back", (hip, cuda) => {
  expect(HIP.read(hip)).toBe(cuda);
  expect(HIP.write(cuda, "hipMalloc")).toBe(hip);
});

test("the driver's memory is released as the runtime's is", () => {
  expect(HIP.write("cuMemFree", "hipMemAllocPitch")).toBe("hipFree");
});

test.each(["hipify", "hip", "cudaMalloc", "shipOrder"])("%s is not HIP's", (name) => {
  expect(HIP.read(name)).toBeUndefined();
});
