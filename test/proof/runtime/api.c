/* The fake API's behaviour, down to what a failed call writes and which releases accept null, follows a real GPU's. */
#define FAKE_IMPLEMENTATION
#include <string.h>

#include "cublas_v2.h"
#include "cuda.h"
#include "cuda_runtime.h"
#include "ledger.h"

enum { DEVICE_COUNT = 2 };

/* Zero is the state that a run starts in. Each `_change` is the ledger's entry for having left it. */
static struct {
  int device;
  cudaStreamCaptureMode mode;
  cudaStream_t captured;
  Handle device_change, mode_change, capture_change;
  cudaError_t last_error;
  bool spares_pointers;
} state;

void api_reset(void) { memset(&state, 0, sizeof state); }

void fake_spare_pointers(void) { state.spares_pointers = true; }

static cudaError_t fail(cudaError_t error) { return state.last_error = error; }

static cudaError_t status(bool succeeded) { return succeeded ? cudaSuccess : fail(cudaErrorMemoryAllocation); }

static cudaError_t call(const char* function, const void* first, const void* second) {
  return status(ledger_call(function, (Handle)first, (Handle)second));
}

static cudaError_t call_outside_capture(const char* function, const void* handle) {
  cudaError_t error = call(function, handle, NULL);
  return !error && state.captured ? fail(cudaErrorStreamCaptureUnsupported) : error;
}

/* Writes null on failure, unless pointers are spared. */
static cudaError_t allocate(const char* function, Kind kind, void** memory) {
  cudaError_t error = call_outside_capture(function, NULL);
  if (!error || !state.spares_pointers) *memory = error ? NULL : (void*)ledger_acquire(kind);
  return error;
}

/* Leaves the handle as it was on failure. */
static cudaError_t create(const char* function, Kind kind, void* handle) {
  cudaError_t error = call(function, NULL, NULL);
  if (error) return error;
  Handle made = ledger_acquire(kind);
  memcpy(handle, &made, sizeof made);
  return cudaSuccess;
}

static cudaError_t restore(const char* function, Handle* change) {
  Handle undone = *change;
  *change = 0;
  return status(ledger_restore(function, undone));
}

cudaError_t cudaMalloc(void** memory, size_t size) { return allocate(__func__, DEVICE_MEMORY, memory); }
cudaError_t cudaMallocManaged(void** memory, size_t size, unsigned flags) { return allocate(__func__, DEVICE_MEMORY, memory); }
cudaError_t cudaMallocHost(void** memory, size_t size) { return allocate(__func__, PINNED_MEMORY, memory); }
cudaError_t cudaHostAlloc(void** memory, size_t size, unsigned flags) { return allocate(__func__, PINNED_MEMORY, memory); }
cudaError_t cudaFree(void* memory) { return status(ledger_release(__func__, DEVICE_MEMORY, (Handle)memory, true)); }
cudaError_t cudaMallocAsync(void** memory, size_t size, cudaStream_t stream) { return allocate(__func__, DEVICE_MEMORY, memory); }
cudaError_t cudaMallocFromPoolAsync(void** memory, size_t size, cudaMemPool_t pool, cudaStream_t stream) { return allocate(__func__, DEVICE_MEMORY, memory); }
cudaError_t cudaFreeAsync(void* memory, cudaStream_t stream) { return status(ledger_release(__func__, DEVICE_MEMORY, (Handle)memory, true)); }
cudaError_t cudaFreeHost(void* memory) { return status(ledger_release(__func__, PINNED_MEMORY, (Handle)memory, true)); }
cudaError_t cudaMemset(void* memory, int value, size_t size) { return call(__func__, memory, NULL); }
cudaError_t cudaMemcpy(void* to, const void* from, size_t size, cudaMemcpyKind kind) { return call(__func__, to, from); }
cudaError_t cudaMemsetAsync(void* memory, int value, size_t size, cudaStream_t stream) { return call(__func__, memory, stream); }

cudaError_t cudaStreamCreate(cudaStream_t* stream) { return create(__func__, STREAM, stream); }
cudaError_t cudaStreamCreateWithFlags(cudaStream_t* stream, unsigned flags) { return create(__func__, STREAM, stream); }
cudaError_t cudaStreamSynchronize(cudaStream_t stream) { return call_outside_capture(__func__, stream); }

cudaError_t cudaStreamDestroy(cudaStream_t stream) {
  if (stream == state.captured) {
    ledger_drop(state.capture_change);
    state.captured = NULL;
    state.capture_change = 0;
  }
  return status(ledger_release(__func__, STREAM, (Handle)stream, false));
}

cudaError_t cudaEventCreate(cudaEvent_t* event) { return create(__func__, EVENT, event); }
cudaError_t cudaEventCreateWithFlags(cudaEvent_t* event, unsigned flags) { return create(__func__, EVENT, event); }
cudaError_t cudaEventDestroy(cudaEvent_t event) { return status(ledger_release(__func__, EVENT, (Handle)event, false)); }
cudaError_t cudaEventRecord(cudaEvent_t event, cudaStream_t stream) { return call(__func__, event, stream); }

cudaError_t cudaCreateTextureObject(cudaTextureObject_t* texture, const struct cudaResourceDesc* resource,
                                    const struct cudaTextureDesc* sampling, const struct cudaResourceViewDesc* view) {
  return create(__func__, TEXTURE, texture);
}

cudaError_t cudaDestroyTextureObject(cudaTextureObject_t texture) {
  return status(ledger_release(__func__, TEXTURE, texture, true));
}

cudaError_t cudaGetDevice(int* device) {
  cudaError_t error = call(__func__, NULL, NULL);
  if (!error) *device = state.device;
  return error;
}

cudaError_t cudaGetDeviceProperties(struct cudaDeviceProp* properties, int device) {
  cudaError_t error = call(__func__, NULL, NULL);
  if (!error) strcpy(properties->name, FAKE_DEVICE_NAME);
  return error;
}

cudaError_t cudaSetDevice(int device) {
  if (device == 0) {
    state.device = 0;
    return restore(__func__, &state.device_change);
  }
  if (device < 0 || device >= DEVICE_COUNT) {
    ledger_fault("use of an uninitialised device", __func__);
    return fail(cudaErrorInvalidValue);
  }
  cudaError_t error = call(__func__, NULL, NULL);
  if (error) return error;
  state.device = device;
  if (!state.device_change) state.device_change = ledger_acquire(DEVICE);
  return cudaSuccess;
}

cudaError_t cudaDeviceSynchronize(void) { return call_outside_capture(__func__, NULL); }

/* Even a reset that reports an error has ended the context. */
cudaError_t cudaDeviceReset(void) {
  ledger_drop_handles();
  return call(__func__, NULL, NULL);
}

cudaError_t cudaStreamBeginCapture(cudaStream_t stream, cudaStreamCaptureMode mode) {
  cudaError_t error = call_outside_capture(__func__, stream);
  if (error) return error;
  state.captured = stream;
  state.capture_change = ledger_acquire(CAPTURE);
  return cudaSuccess;
}

cudaError_t cudaStreamEndCapture(cudaStream_t stream, cudaGraph_t* graph) {
  bool was_capturing = state.captured && stream == state.captured;
  Handle nothing = 0;
  cudaError_t error = restore(__func__, was_capturing ? &state.capture_change : &nothing);
  if (was_capturing) state.captured = NULL;
  if (error) return error;
  if (!was_capturing) {
    ledger_fault("end of a capture that is not open", __func__);
    return fail(cudaErrorInvalidValue);
  }
  if (graph) *graph = (cudaGraph_t)ledger_acquire(GRAPH);
  return cudaSuccess;
}

cudaError_t cudaGraphDestroy(cudaGraph_t graph) { return status(ledger_release(__func__, GRAPH, (Handle)graph, false)); }

cudaError_t cudaThreadExchangeStreamCaptureMode(cudaStreamCaptureMode* mode) {
  bool restores = *mode == cudaStreamCaptureModeGlobal;
  cudaError_t error = restores ? restore(__func__, &state.mode_change) : call(__func__, NULL, NULL);
  if (error) return error;
  cudaStreamCaptureMode old = state.mode;
  state.mode = *mode;
  *mode = old;
  if (!restores && !state.mode_change) state.mode_change = ledger_acquire(CAPTURE_MODE);
  return cudaSuccess;
}

/* Failing this call stands for a bad launch. */
cudaError_t cudaGetLastError(void) {
  call(__func__, NULL, NULL);
  cudaError_t error = state.last_error;
  state.last_error = cudaSuccess;
  return error;
}

const char* cudaGetErrorName(cudaError_t error) { return error ? "cudaError" : "cudaSuccess"; }
const char* cudaGetErrorString(cudaError_t error) { return error ? "error" : "no error"; }

/* The driver and cuBLAS do not touch the runtime's last error. */

CUresult cuMemAlloc(CUdeviceptr* memory, size_t size) {
  bool succeeds = ledger_call(__func__, 0, 0);
  if (succeeds || !state.spares_pointers) *memory = succeeds ? ledger_acquire(DEVICE_MEMORY) : 0;
  return succeeds ? CUDA_SUCCESS : CUDA_ERROR_OUT_OF_MEMORY;
}

CUresult cuMemFree(CUdeviceptr memory) {
  return ledger_release(__func__, DEVICE_MEMORY, memory, true) ? CUDA_SUCCESS : CUDA_ERROR_INVALID_VALUE;
}

CUresult cuMemsetD8(CUdeviceptr memory, unsigned char value, size_t size) {
  return ledger_call(__func__, memory, 0) ? CUDA_SUCCESS : CUDA_ERROR_INVALID_VALUE;
}

CUresult cuGetErrorName(CUresult error, const char** name) {
  static const char* const NAMES[] = {"CUDA_SUCCESS", "CUDA_ERROR_INVALID_VALUE", "CUDA_ERROR_OUT_OF_MEMORY"};
  *name = (unsigned)error <= CUDA_ERROR_OUT_OF_MEMORY ? NAMES[error] : error == CUDA_ERROR_UNKNOWN ? "CUDA_ERROR_UNKNOWN" : NULL;
  return *name ? CUDA_SUCCESS : CUDA_ERROR_INVALID_VALUE;
}

CUresult cuGetErrorString(CUresult error, const char** text) { return cuGetErrorName(error, text); }

cublasStatus_t cublasCreate(cublasHandle_t* handle) {
  if (!ledger_call(__func__, 0, 0)) return CUBLAS_STATUS_ALLOC_FAILED;
  *handle = (cublasHandle_t)ledger_acquire(CUBLAS_HANDLE);
  return CUBLAS_STATUS_SUCCESS;
}

cublasStatus_t cublasDestroy(cublasHandle_t handle) {
  return ledger_release(__func__, CUBLAS_HANDLE, (Handle)handle, false) ? CUBLAS_STATUS_SUCCESS : CUBLAS_STATUS_NOT_INITIALIZED;
}

cublasStatus_t cublasGetVersion(cublasHandle_t handle, int* version) {
  if (version) *version = 0;
  return ledger_call(__func__, (Handle)handle, 0) ? CUBLAS_STATUS_SUCCESS : CUBLAS_STATUS_NOT_INITIALIZED;
}

const char* cublasGetStatusString(cublasStatus_t status) { return status ? "error" : "no error"; }
