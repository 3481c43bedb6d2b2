// A runtime of one stream. With `delays` set, it does no queued work until something waits.
#pragma once
#include <cstdlib>
#include <cstring>
#include <functional>
#include <vector>

typedef int cudaError_t;
typedef void* cudaStream_t;
typedef size_t* cudaEvent_t;
enum { cudaSuccess = 0, cudaErrorNotReady = 600 };
enum cudaMemcpyKind { cudaMemcpyHostToDevice = 1, cudaMemcpyDeviceToHost = 2 };

static bool delays;
static std::vector<std::function<void()>> queued;
static size_t finished;

static cudaError_t finish(size_t count) {
  while (finished < count) queued[finished++]();
  return cudaSuccess;
}

static cudaError_t cudaDeviceSynchronize() { return finish(queued.size()); }
static cudaError_t cudaStreamSynchronize(cudaStream_t) { return cudaDeviceSynchronize(); }
static cudaError_t cudaEventSynchronize(cudaEvent_t event) { return finish(*event); }
static cudaError_t cudaGetLastError() { return cudaSuccess; }

static cudaError_t cudaEventRecord(cudaEvent_t event, cudaStream_t) {
  *event = queued.size();
  return cudaSuccess;
}

static cudaError_t cudaStreamQuery(cudaStream_t) {
  if (finished == queued.size()) return cudaSuccess;
  finish(finished + 1);
  return cudaErrorNotReady;
}

static cudaError_t cudaMemcpyAsync(void* to, const void* from, size_t bytes, cudaMemcpyKind, cudaStream_t) {
  queued.push_back([=] { memcpy(to, from, bytes); });
  return delays ? cudaSuccess : cudaDeviceSynchronize();
}

static cudaError_t cudaMallocHost(int** pointer, size_t bytes) {
  *pointer = static_cast<int*>(malloc(bytes));
  return cudaSuccess;
}

static cudaError_t cudaFreeHost(void* pointer) {
  cudaDeviceSynchronize();
  free(pointer);
  return cudaSuccess;
}
