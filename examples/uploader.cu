// A constructor that throws never reaches its destructor. The fix is a try/catch that undoes and rethrows.
#include "cuda_check.h"

class Uploader {
 public:
  explicit Uploader(size_t capacity) {
    CUDA_CHECK(cudaStreamCreate(&stream_));
    CUDA_CHECK(cudaMallocHost(&staging_, capacity));
  }

  Uploader(const Uploader&) = delete;
  Uploader& operator=(const Uploader&) = delete;

  ~Uploader() {
    cudaFreeHost(staging_);
    cudaStreamDestroy(stream_);
  }

 private:
  cudaStream_t stream_ = nullptr;
  void* staging_ = nullptr;
};
