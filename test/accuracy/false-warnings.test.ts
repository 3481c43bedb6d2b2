/** The known false warnings of docs/limits.md. Each case is correct code. */
import { PATH_RULES, testExpectedFailures } from "../support/rule-cases";

testExpectedFailures(PATH_RULES, {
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
