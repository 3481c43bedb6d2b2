/* A stand-in for the part of the CUDA runtime API that the proof uses. */
#pragma once
#include "fake_cuda.h"

typedef enum cudaError {
  cudaSuccess = 0,
  cudaErrorInvalidValue = 1,
  cudaErrorMemoryAllocation = 2,
  cudaErrorStreamCaptureUnsupported = 900
} cudaError_t;
typedef enum cudaMemcpyKind { cudaMemcpyHostToDevice = 1, cudaMemcpyDeviceToHost, cudaMemcpyDeviceToDevice, cudaMemcpyDefault } cudaMemcpyKind;
typedef enum cudaStreamCaptureMode { cudaStreamCaptureModeGlobal, cudaStreamCaptureModeThreadLocal, cudaStreamCaptureModeRelaxed } cudaStreamCaptureMode;
enum { cudaHostAllocDefault = 0, cudaMemAttachGlobal = 1, cudaStreamNonBlocking = 1, cudaEventDisableTiming = 2 };

typedef struct CUstream_st* cudaStream_t;
typedef struct CUevent_st* cudaEvent_t;
typedef struct CUgraph_st* cudaGraph_t;
typedef struct CUmemPoolHandle_st* cudaMemPool_t;
typedef unsigned long long cudaTextureObject_t;
struct cudaResourceDesc;
struct cudaTextureDesc;
struct cudaResourceViewDesc;

struct cudaDeviceProp {
  char name[256];
#ifdef __cplusplus
  /* The real one has none. It shows a read after the end of the variable's life, without a sanitizer. */
  ~cudaDeviceProp() { name[0] = '\0'; }
#endif
};

#ifdef __cplusplus
extern "C" {
#endif
cudaError_t cudaMalloc(void** memory, size_t size);
cudaError_t cudaMallocManaged(void** memory, size_t size, unsigned flags);
cudaError_t cudaMallocHost(void** memory, size_t size);
cudaError_t cudaHostAlloc(void** memory, size_t size, unsigned flags);
cudaError_t cudaMallocAsync(void** memory, size_t size, cudaStream_t stream);
cudaError_t cudaMallocFromPoolAsync(void** memory, size_t size, cudaMemPool_t pool, cudaStream_t stream);
cudaError_t cudaFree(void* memory);
cudaError_t cudaFreeAsync(void* memory, cudaStream_t stream);
cudaError_t cudaFreeHost(void* memory);
cudaError_t cudaMemset(void* memory, int value, size_t size);
cudaError_t cudaMemcpy(void* to, const void* from, size_t size, cudaMemcpyKind kind);
cudaError_t cudaMemsetAsync(void* memory, int value, size_t size, cudaStream_t stream);

cudaError_t cudaStreamCreate(cudaStream_t* stream);
cudaError_t cudaStreamCreateWithFlags(cudaStream_t* stream, unsigned flags);
cudaError_t cudaStreamDestroy(cudaStream_t stream);
cudaError_t cudaStreamSynchronize(cudaStream_t stream);
cudaError_t cudaEventCreate(cudaEvent_t* event);
cudaError_t cudaEventCreateWithFlags(cudaEvent_t* event, unsigned flags);
cudaError_t cudaEventDestroy(cudaEvent_t event);
cudaError_t cudaEventRecord(cudaEvent_t event, cudaStream_t stream);
cudaError_t cudaCreateTextureObject(cudaTextureObject_t* texture, const struct cudaResourceDesc* resource,
                                    const struct cudaTextureDesc* sampling, const struct cudaResourceViewDesc* view);
cudaError_t cudaDestroyTextureObject(cudaTextureObject_t texture);

cudaError_t cudaGetDevice(int* device);
cudaError_t cudaGetDeviceProperties(struct cudaDeviceProp* properties, int device);
cudaError_t cudaSetDevice(int device);
cudaError_t cudaDeviceSynchronize(void);
cudaError_t cudaDeviceReset(void);
cudaError_t cudaStreamBeginCapture(cudaStream_t stream, cudaStreamCaptureMode mode);
cudaError_t cudaStreamEndCapture(cudaStream_t stream, cudaGraph_t* graph);
cudaError_t cudaGraphDestroy(cudaGraph_t graph);
cudaError_t cudaThreadExchangeStreamCaptureMode(cudaStreamCaptureMode* mode);

cudaError_t cudaGetLastError(void);
const char* cudaGetErrorName(cudaError_t error);
const char* cudaGetErrorString(cudaError_t error);
#ifdef __cplusplus
}

template <class T>
cudaError_t cudaMalloc(T** memory, size_t size) {
  return cudaMalloc((void**)memory, size);
}
template <class T>
cudaError_t cudaMallocManaged(T** memory, size_t size, unsigned flags = cudaMemAttachGlobal) {
  return cudaMallocManaged((void**)memory, size, flags);
}
template <class T>
cudaError_t cudaMallocHost(T** memory, size_t size) {
  return cudaMallocHost((void**)memory, size);
}
template <class T>
cudaError_t cudaHostAlloc(T** memory, size_t size, unsigned flags) {
  return cudaHostAlloc((void**)memory, size, flags);
}
template <class T>
cudaError_t cudaMallocHost(T** memory, size_t size, unsigned flags) {
  return cudaHostAlloc((void**)memory, size, flags);
}
template <class T>
cudaError_t cudaMallocAsync(T** memory, size_t size, cudaStream_t stream) {
  return cudaMallocAsync((void**)memory, size, stream);
}
template <class T>
cudaError_t cudaMallocAsync(T** memory, size_t size, cudaMemPool_t pool, cudaStream_t stream) {
  return cudaMallocFromPoolAsync((void**)memory, size, pool, stream);
}
inline cudaError_t cudaEventCreate(cudaEvent_t* event, unsigned flags) { return cudaEventCreateWithFlags(event, flags); }
#endif

#ifndef FAKE_IMPLEMENTATION
#define cudaMalloc(...) FAKE_AT(cudaMalloc(__VA_ARGS__))
#define cudaMallocManaged(...) FAKE_AT(cudaMallocManaged(__VA_ARGS__))
#define cudaMallocHost(...) FAKE_AT(cudaMallocHost(__VA_ARGS__))
#define cudaHostAlloc(...) FAKE_AT(cudaHostAlloc(__VA_ARGS__))
#define cudaMallocAsync(...) FAKE_AT(cudaMallocAsync(__VA_ARGS__))
#define cudaMallocFromPoolAsync(...) FAKE_AT(cudaMallocFromPoolAsync(__VA_ARGS__))
#define cudaFreeAsync(...) FAKE_AT(cudaFreeAsync(__VA_ARGS__))
#define cudaFree(...) FAKE_AT(cudaFree(__VA_ARGS__))
#define cudaFreeHost(...) FAKE_AT(cudaFreeHost(__VA_ARGS__))
#define cudaMemset(...) FAKE_AT(cudaMemset(__VA_ARGS__))
#define cudaMemcpy(...) FAKE_AT(cudaMemcpy(__VA_ARGS__))
#define cudaMemsetAsync(...) FAKE_AT(cudaMemsetAsync(__VA_ARGS__))
#define cudaStreamCreate(...) FAKE_AT(cudaStreamCreate(__VA_ARGS__))
#define cudaStreamCreateWithFlags(...) FAKE_AT(cudaStreamCreateWithFlags(__VA_ARGS__))
#define cudaStreamDestroy(...) FAKE_AT(cudaStreamDestroy(__VA_ARGS__))
#define cudaStreamSynchronize(...) FAKE_AT(cudaStreamSynchronize(__VA_ARGS__))
#define cudaEventCreate(...) FAKE_AT(cudaEventCreate(__VA_ARGS__))
#define cudaEventCreateWithFlags(...) FAKE_AT(cudaEventCreateWithFlags(__VA_ARGS__))
#define cudaEventDestroy(...) FAKE_AT(cudaEventDestroy(__VA_ARGS__))
#define cudaEventRecord(...) FAKE_AT(cudaEventRecord(__VA_ARGS__))
#define cudaCreateTextureObject(...) FAKE_AT(cudaCreateTextureObject(__VA_ARGS__))
#define cudaDestroyTextureObject(...) FAKE_AT(cudaDestroyTextureObject(__VA_ARGS__))
#define cudaGetDevice(...) FAKE_AT(cudaGetDevice(__VA_ARGS__))
#define cudaGetDeviceProperties(...) FAKE_AT(cudaGetDeviceProperties(__VA_ARGS__))
#define cudaSetDevice(...) FAKE_AT(cudaSetDevice(__VA_ARGS__))
#define cudaDeviceSynchronize(...) FAKE_AT(cudaDeviceSynchronize(__VA_ARGS__))
#define cudaDeviceReset(...) FAKE_AT(cudaDeviceReset(__VA_ARGS__))
#define cudaStreamBeginCapture(...) FAKE_AT(cudaStreamBeginCapture(__VA_ARGS__))
#define cudaStreamEndCapture(...) FAKE_AT(cudaStreamEndCapture(__VA_ARGS__))
#define cudaGraphDestroy(...) FAKE_AT(cudaGraphDestroy(__VA_ARGS__))
#define cudaThreadExchangeStreamCaptureMode(...) FAKE_AT(cudaThreadExchangeStreamCaptureMode(__VA_ARGS__))
#define cudaGetLastError(...) FAKE_AT(cudaGetLastError(__VA_ARGS__))
#endif
