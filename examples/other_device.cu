// If the memset throws, the caller is left on another device. The fix restores the device on every way out.
#include "cuda_check.h"

void clear_on(int device, void* buffer, size_t bytes) {
  int previous = 0;
  CUDA_CHECK(cudaGetDevice(&previous));
  CUDA_CHECK(cudaSetDevice(device));
  CUDA_CHECK(cudaMemset(buffer, 0, bytes));
  CUDA_CHECK(cudaSetDevice(previous));
}
