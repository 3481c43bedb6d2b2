import { inPython } from "../../../test/support/python";
import { testFindings, testFixes } from "../../../test/support/rule-cases";

testFindings(["wrong-device"], {
  "in HIP": `void describe(hipDeviceProp_t* out) { hipGetDeviceProperties(out, 0); } // expect: wrong-device`,
  "a query of device 0": `void describe(cudaDeviceProp* out) {
  cudaGetDeviceProperties(out, 0); // expect: wrong-device
}`,
  "device 0, although the current one was just fetched": `void start(int wanted, cudaDeviceProp* out) {
  if (wanted >= 0) cudaSetDevice(wanted);
  cudaGetDevice(&wanted);
  cudaGetDeviceProperties(out, 0); // expect: wrong-device
}`,
  "quiet where the operator insists on the current device": `void run(at::Tensor cells) {
  TORCH_CHECK(cells.get_device() == at::cuda::current_device());
  fill<<<1, 32>>>(cells.data_ptr<float>());
}`,
  "quiet where device 0 is chosen": `void start(cudaDeviceProp* out) { cudaSetDevice(0); cudaGetDeviceProperties(out, 0); }`,
  "an operator whose only guard is a lock": `void run(at::Tensor cells) {
  std::lock_guard<std::mutex> held(mutex);
  fill<<<1, 32>>>(cells.data_ptr<float>()); // expect: wrong-device
}`,
  "virtual memory on device 0": `void reserve(CUmemGenericAllocationHandle* out, size_t bytes) {
  CUmemAllocationProp wanted = {};
  wanted.location.type = CU_MEM_LOCATION_TYPE_DEVICE;
  wanted.location.id = 0; // expect: wrong-device
  cuMemCreate(out, bytes, &wanted, 0);
}`,
  "an operator with no guard": `void run(at::Tensor cells) {
  fill<<<1, 32>>>(cells.data_ptr<float>()); // expect: wrong-device
}`,
  "quiet with a guard behind a macro": `#define ON_DEVICE_OF(t) c10::cuda::CUDAGuard chosen(t.device())
void run(at::Tensor cells) { ON_DEVICE_OF(cells); fill<<<1, 32>>>(cells.data_ptr<float>()); }`,
  "quiet with the project's own class": `struct On { On(int device) { cudaSetDevice(device); } };
void run(at::Tensor cells) { On chosen(cells.get_device()); fill<<<1, 32>>>(cells.data_ptr<float>()); }`,
  "quiet in a helper whose caller guards": `static void launch(at::Tensor cells) { fill<<<1, 32>>>(cells.data_ptr<float>()); }
void run(at::Tensor cells) { c10::cuda::CUDAGuard guard(cells.device()); launch(cells); }`,
  "quiet where a caller in another folder declares the helper for itself": {
    "cuda/fill.cu": `void launch(at::Tensor cells) { fill<<<1, 32>>>(cells.data_ptr<float>()); }`,
    "fill.cpp": `void launch(at::Tensor cells);
void run(at::Tensor cells) { at::DeviceGuard guard(cells.device()); launch(cells); }`,
  },
  "a registered function has the callers of the one that dispatches to it": {
    "cuda/fill.cu": `void fill_cuda(at::Tensor cells) { fill<<<1, 32>>>(cells.data_ptr<float>()); }
void blur_cuda(at::Tensor cells) { blur<<<1, 32>>>(cells.data_ptr<float>()); } // expect: wrong-device
ADD_BACKEND(fill_any, CUDA, fill_cuda);
ADD_BACKEND(blur_any, CUDA, blur_cuda);`,
    "ops.cpp": `void fill_any(at::Tensor cells) { backends().find("fill")(cells); }
void blur_any(at::Tensor cells) { backends().find("blur")(cells); }
void run_fill(at::Tensor cells) { at::DeviceGuard guard(cells.device()); fill_any(cells); }
void run_blur(at::Tensor cells) { blur_any(cells); }`,
  },
  "quiet in a program": `int main() { cudaDeviceProp found; return cudaGetDeviceProperties(&found, 0); }`,
  "a device that only one of two branches sets": `void prepare(Pool* pool, bool reuse) {
  if (reuse) {
    cudaMemset(pool->cells, 0, 8); // expect: wrong-device
  } else {
    cudaSetDevice(pool->device);
    cudaMalloc(&pool->cells, 8);
  }
}`,
  "quiet where the branch is about the device": `void prepare(void** cells, int device) {
  if (device < 0) cudaMalloc(cells, 8);
  else { cudaSetDevice(device); cudaMalloc(cells, 8); }
}`,
  "an allocation ahead of the guard": `void prepare(void** cells, int device) {
  cudaMalloc(cells, 8); // expect: wrong-device
  DeviceGuard chosen(device);
  cudaMemset(*cells, 0, 8);
}`,
  "quiet for a function that works on two devices": `void prepare(void** cells, int first, int second) {
  cudaSetDevice(first);
  cudaMalloc(&cells[0], 8);
  cudaSetDevice(second);
  cudaMalloc(&cells[1], 8);
}`,
});

testFixes({
  "an operator gets a guard": [
    `#include <ATen/ATen.h>
void run(at::Tensor cells) {
  fill<<<1, 32, 0, at::cuda::getCurrentCUDAStream()>>>(cells.data_ptr<float>());
  C10_CUDA_KERNEL_LAUNCH_CHECK();
}`,
    `#include <ATen/ATen.h>
#include <c10/cuda/CUDAGuard.h>
void run(at::Tensor cells) {
  const c10::cuda::OptionalCUDAGuard device_guard(at::device_of(cells));
  fill<<<1, 32, 0, at::cuda::getCurrentCUDAStream()>>>(cells.data_ptr<float>());
  C10_CUDA_KERNEL_LAUNCH_CHECK();
}`,
  ],
});

testFindings(
  ["wrong-device"],
  inPython({
    "Python: a query of device 0": `def describe():
    return check(runtime.cudaGetDeviceProperties(0))  # expect: wrong-device
`,
    "Python: quiet in a script": `def describe():
    return check(runtime.cudaGetDeviceProperties(0))

if __name__ == "__main__":
    print(describe())
`,
  }),
);
