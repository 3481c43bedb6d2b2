#pragma once
#include <cuda_runtime.h>

#include <stdexcept>

// cuda-hygiene reads this definition to learn that a failed call throws.
#define CUDA_CHECK(call)                                    \
  do {                                                      \
    const cudaError_t status = (call);                      \
    if (status != cudaSuccess) {                            \
      throw std::runtime_error(cudaGetErrorString(status)); \
    }                                                       \
  } while (0)
