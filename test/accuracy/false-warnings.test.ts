/** The known false warnings of docs/accuracy.md. Each case is correct code. */
import { PATH_RULES, testExpectedFailures } from "../support/rule-cases";

testExpectedFailures(PATH_RULES, {
  "a zero that is passed by value to an unresolved function stays zero": `
    void run() {
      void* block;
      OR_EXIT(cudaMalloc(&block, 8));
      int retries = 0;
      record(retries);
      if (retries) return;
      cudaFree(block);
    }`,

  "an unresolved guard whose name does not tell that it restores the device": `
    void run(int device) {
      int before;
      cudaGetDevice(&before);
      Bookmark bookmark;
      cudaSetDevice(device);
      OR_THROW(cudaDeviceSynchronize());
      cudaSetDevice(before);
    }`,

  "an optional out-parameter that every caller gives": `
    static void make(void** out) {
      void* block;
      OR_EXIT(cudaMalloc(&block, 8));
      if (out) *out = block;
    }
    void run() {
      void* block;
      make(&block);
      cudaFree(block);
    }`,

  "a handle that is handed on as text": `
    void publish(char* text) {
      void* block;
      OR_EXIT(cudaMalloc(&block, 8));
      sprintf(text, "%p", block);
    }`,

  "a handle that is handed on as bytes": `
    void publish(FILE* pipe) {
      void* block;
      OR_EXIT(cudaMalloc(&block, 8));
      fwrite(&block, sizeof block, 1, pipe);
    }`,

  "an unresolved test of a status, whose branch for success returns": `
    void make(void** out) {
      if (judge(cudaMalloc(out, 8))) return;
      *out = nullptr;
    }`,

  "a status in an unresolved class that is true on success": `
    void run() {
      void* block;
      Result made = cudaMalloc(&block, 8);
      if (made) {
        cudaMemset(block, 0, 8);
        cudaFree(block);
      }
    }`,

  "a release by an unresolved macro that is not named like a clean-up": `
    void run() {
      void* block;
      OR_EXIT(cudaMalloc(&block, 8));
      EPILOGUE();
    }`,

  "a release by an #include that brings the cases of a switch": `
    void run(int mode) {
      void* block;
      OR_EXIT(cudaMalloc(&block, 8));
      switch (mode) {
    #include "cases.inc"
      }
    }`,

  "a handle in the optional of a function with a deduced return type": `
    auto make() {
      void* block;
      std::optional<void*> made;
      if (cudaMalloc(&block, 8) == cudaSuccess) made = block;
      return made;
    }
    void run() {
      auto made = make();
      if (made.has_value()) cudaFree(made.value());
    }`,
});
