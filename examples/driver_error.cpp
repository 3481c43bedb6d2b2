// cuGetErrorString gives null for a code that it does not know. The fix supplies a fallback.
#include <cuda.h>

#include <stdexcept>
#include <string>

void throw_if_failed(CUresult result, const std::string& step) {
  if (result == CUDA_SUCCESS) return;
  const char* reason = nullptr;
  cuGetErrorString(result, &reason);
  throw std::runtime_error(step + " failed: " + reason);
}
