/* A stand-in for the part of the CUDA driver API that the proof uses. */
#pragma once
#include "fake_cuda.h"

typedef enum cudaError_enum { CUDA_SUCCESS = 0, CUDA_ERROR_INVALID_VALUE = 1, CUDA_ERROR_OUT_OF_MEMORY = 2, CUDA_ERROR_UNKNOWN = 999 } CUresult;
typedef unsigned long long CUdeviceptr;

#ifdef __cplusplus
extern "C" {
#endif
CUresult cuMemAlloc(CUdeviceptr* memory, size_t size);
CUresult cuMemFree(CUdeviceptr memory);
CUresult cuMemsetD8(CUdeviceptr memory, unsigned char value, size_t size);
CUresult cuGetErrorName(CUresult error, const char** name);
CUresult cuGetErrorString(CUresult error, const char** text);
#ifdef __cplusplus
}
#endif

#ifndef FAKE_IMPLEMENTATION
#define cuMemAlloc(...) FAKE_AT(cuMemAlloc(__VA_ARGS__))
#define cuMemFree(...) FAKE_AT(cuMemFree(__VA_ARGS__))
#define cuMemsetD8(...) FAKE_AT(cuMemsetD8(__VA_ARGS__))
#endif
