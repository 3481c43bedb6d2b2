// HIP is checked like CUDA. A failed copy returns with the pinned buffer still held, and the fix frees it.
#include <hip/hip_runtime.h>

#include <cstring>

#define HIP_TRY(call)                        \
  do {                                       \
    const hipError_t status = (call);        \
    if (status != hipSuccess) return status; \
  } while (0)

hipError_t upload(void* device, const void* data, size_t bytes) {
  void* staging = nullptr;
  HIP_TRY(hipHostMalloc(&staging, bytes, hipHostMallocDefault));
  std::memcpy(staging, data, bytes);
  HIP_TRY(hipMemcpy(device, staging, bytes, hipMemcpyHostToDevice));
  HIP_TRY(hipHostFree(staging));
  return hipSuccess;
}
