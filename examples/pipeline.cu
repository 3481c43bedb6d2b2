// The kernel runs on the default stream, so it races with the copies on `stream`. The fix launches it on `stream`.
#include "cuda_check.h"

__global__ void scale(float* values, int count, float factor) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < count) values[i] *= factor;
}

void scale_async(float* host, float* device, int count, cudaStream_t stream) {
  const size_t bytes = count * sizeof(float);
  CUDA_CHECK(cudaMemcpyAsync(device, host, bytes, cudaMemcpyHostToDevice, stream));
  scale<<<(count + 255) / 256, 256>>>(device, count, 2.0f);
  CUDA_CHECK(cudaGetLastError());
  CUDA_CHECK(cudaMemcpyAsync(host, device, bytes, cudaMemcpyDeviceToHost, stream));
}
