import { CHECKS_HEADER } from "./generate/checks";
import type { Program } from "./program";

/** Shapes that the generator does not make, each with the call that drives it. All leak, and all have a fix. */
const CASES: Readonly<Record<string, readonly [driver: string, text: string]>> = {
  "unbraced.cpp": [
    "unbraced(first, count); return 0;",
    `void unbraced(bool wide, int count) {
  cudaStream_t lane;
  if (wide) CUDA_CHECK(cudaStreamCreateWithFlags(&lane, cudaStreamNonBlocking));
  else CUDA_CHECK(cudaStreamCreate(&lane));
  for (int i = 0; i < count; ++i) CUDA_CHECK(cudaStreamSynchronize(lane));
  CUDA_CHECK(cudaStreamDestroy(lane));
}`,
  ],
  "in_case.cpp": [
    "return in_case(count);",
    `int in_case(int count) {
  void* cell = nullptr;
  switch (count) {
    case 1:
      CUDA_TRY(cudaMalloc(&cell, BYTES));
      CUDA_TRY(cudaMemset(cell, 0, BYTES));
      break;
    default:
      CUDA_TRY(cudaDeviceSynchronize());
  }
  return cudaFree(cell);
}`,
  ],
  "crossed.cpp": [
    "return crossed(first);",
    `int crossed(bool quick) {
  int result = 0;
  void* cell = nullptr;
  if (quick) goto done;
  CUDA_TRY(cudaMalloc(&cell, BYTES));
  CUDA_TRY(cudaMemset(cell, 0, BYTES));
done:
  cudaFree(cell);
  return result;
}`,
  ],
  "aliased.cpp": [
    "aliased(); return 0;",
    `void aliased() {
  void* block;
  CUDA_CHECK(cudaMalloc(&block, BYTES));
  float* values = static_cast<float*>(block);
  CUDA_CHECK(cudaMemset(values, 0, BYTES));
  CUDA_CHECK(cudaFree(values));
  CUDA_CHECK(cudaDeviceSynchronize());
}`,
  ],
  "reused.cpp": [
    "reused(); return 0;",
    `void reused() {
  cudaEvent_t tick;
  CUDA_CHECK(cudaEventCreate(&tick));
  CUDA_CHECK(cudaEventRecord(tick, 0));
  CUDA_CHECK(cudaEventDestroy(tick));
  CUDA_CHECK(cudaEventCreate(&tick));
  CUDA_CHECK(cudaEventRecord(tick, 0));
  CUDA_CHECK(cudaEventDestroy(tick));
}`,
  ],
  "wrapped.cpp": [
    "wrapped(); return 0;",
    `static void* device_alloc() { void* block; CUDA_CHECK(cudaMalloc(&block, BYTES)); return block; }
static void device_free(void* block) { CUDA_CHECK(cudaFree(block)); }
void wrapped() {
  void* block = device_alloc();
  CUDA_CHECK(cudaMemset(block, 0, BYTES));
  device_free(block);
}`,
  ],
  "in_lambda.cpp": [
    "return in_lambda();",
    `int in_lambda() {
  auto attempt = []() -> int {
    cublasHandle_t blas;
    if (cublasCreate(&blas) != CUBLAS_STATUS_SUCCESS) return -1;
    CUBLAS_TRY(cublasGetVersion(blas, nullptr));
    if (cublasDestroy(blas) != CUBLAS_STATUS_SUCCESS) return -2;
    return 0;
  };
  return attempt();
}`,
  ],
  "each_round.c": [
    "return each_round(count);",
    `int each_round(int count) {
  void* cell = NULL;
  for (int i = 0; i <= count; ++i) {
    CUDA_MUST(cudaMalloc(&cell, BYTES));
    CUDA_MUST(cudaMemset(cell, 0, BYTES));
  }
  cudaFree(cell);
  return 0;
}`,
  ],
  "shared_exit.c": [
    "cudaEvent_t made = 0; int result = shared_exit(&made); fake_take((unsigned long long)made); return result;",
    `int shared_exit(cudaEvent_t* out) {
  int result = 0;
  cudaEvent_t tick;
  CUDA_GOTO(cudaEventCreate(&tick), result, fail);
  CUDA_GOTO(cudaEventRecord(tick, 0), result, fail);
  *out = tick;
done:
  return result;
fail:
  goto done;
}`,
  ],
  "out_of_loop.cpp": [
    "return out_of_loop(count);",
    `#define CUDA_TRY_GOTO(call, result, label) CUDA_GOTO(call, result, label)
int out_of_loop(int count) {
  int result = 0;
  int home = 0;
  CUDA_MUST(cudaGetDevice(&home));
  CUDA_MUST(cudaSetDevice(1));
  for (int i = 0; i <= count; ++i) {
    CUDA_TRY(cudaDeviceSynchronize());
    CUDA_TRY_GOTO(cudaStreamSynchronize(0), result, done);
  }
done:
  cudaSetDevice(home);
  return result;
}`,
  ],
  "in_struct.c": [
    "return in_struct();",
    `struct Buffers { void* input; void* output; };
int in_struct(void) {
  struct Buffers buffers;
  CUDA_TRY(cudaMalloc(&buffers.input, BYTES));
  CUDA_TRY(cudaMalloc(&buffers.output, BYTES));
  CUDA_TRY(cudaMemcpy(buffers.output, buffers.input, BYTES, cudaMemcpyDefault));
  cudaFree(buffers.input);
  return cudaFree(buffers.output);
}`,
  ],
  "switched.c": [
    "return switched(first);",
    `int switched(int device) {
  int home = 0;
  CUDA_TRY(cudaGetDevice(&home));
  if (device != home) CUDA_TRY(cudaSetDevice(device));
  CUDA_TRY(cudaDeviceSynchronize());
  return cudaSetDevice(home);
}`,
  ],
};

export const WRITTEN_CASES: Program = {
  files: {
    "checks.h": CHECKS_HEADER,
    ...Object.fromEntries(Object.entries(CASES).map(([path, [, text]]) => [path, `#include "checks.h"\n\n${text}\n`])),
  },
  cases: Object.entries(CASES).map(([path, [driver]]) => ({ path, driver })),
};
