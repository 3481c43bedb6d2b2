/* A stand-in for the part of cuBLAS that the proof uses. */
#pragma once
#include "cuda_runtime.h"

typedef enum { CUBLAS_STATUS_SUCCESS = 0, CUBLAS_STATUS_NOT_INITIALIZED = 1, CUBLAS_STATUS_ALLOC_FAILED = 3 } cublasStatus_t;
typedef struct cublasContext* cublasHandle_t;

#ifdef __cplusplus
extern "C" {
#endif
cublasStatus_t cublasCreate(cublasHandle_t* handle);
cublasStatus_t cublasDestroy(cublasHandle_t handle);
cublasStatus_t cublasGetVersion(cublasHandle_t handle, int* version);
const char* cublasGetStatusString(cublasStatus_t status);
#ifdef __cplusplus
}
#endif

#ifndef FAKE_IMPLEMENTATION
#define cublasCreate(...) FAKE_AT(cublasCreate(__VA_ARGS__))
#define cublasDestroy(...) FAKE_AT(cublasDestroy(__VA_ARGS__))
#define cublasGetVersion(...) FAKE_AT(cublasGetVersion(__VA_ARGS__))
#endif
