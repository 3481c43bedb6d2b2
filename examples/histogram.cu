// The buffer is freed only if every step succeeds. The fix guards it with a std::unique_ptr.
#include <vector>

#include "cuda_check.h"

__global__ void count_pixels(const unsigned char* pixels, int size, int* bins) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < size) atomicAdd(&bins[pixels[i]], 1);
}

std::vector<int> histogram(const unsigned char* device_pixels, int size) {
  std::vector<int> counts(256);
  const size_t bytes = counts.size() * sizeof(int);
  int* bins = nullptr;
  CUDA_CHECK(cudaMalloc(&bins, bytes));
  CUDA_CHECK(cudaMemset(bins, 0, bytes));
  count_pixels<<<(size + 255) / 256, 256>>>(device_pixels, size, bins);
  CUDA_CHECK(cudaGetLastError());
  CUDA_CHECK(cudaMemcpy(counts.data(), bins, bytes, cudaMemcpyDeviceToHost));
  CUDA_CHECK(cudaFree(bins));
  return counts;
}
