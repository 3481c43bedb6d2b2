import { describe } from "vitest";
import { ALL_RULES, casesFor, PATH_RULES, testFindings } from "../../../../test/support/rule-cases";

describe("a check inside a macro out of sight", () => {
  testFindings(
    PATH_RULES,
    casesFor(
      [
        "TIMED(OR_THROW(cudaMemset(block, 0, 8)));",
        'TIMED("clear", OR_THROW(cudaMemset(block, 0, 8)), 1);',
        "TIMED(OR_THROW(cudaMemset(block, 0, 8)); OR_RETURN(cudaDeviceSynchronize()););",
        'if (block) OUTER(INNER(OR_THROW(cudaMemset(block, 0, 8)), "clear"));',
        "float time = TIMED(C10_CUDA_CHECK(cudaMemset(block, 0, 8)));",
        "TIMED(OR_THROW(cudaMemset(block, 0, 8)))\n",
      ],
      "leaves its function readable, and may be caught there: %s",
      (statement) => `
      void frees() { void* block; OR_EXIT(cudaMalloc(&block, 8)); ${statement} cudaFree(block); }
      void forgets() { void* block; OR_EXIT(cudaMalloc(&block, 8)); // expect: leak
        ${statement}
      }`,
    ),
  );

  testFindings(ALL_RULES, {
    ...casesFor(
      ["QUIETLY", "SAFE_CALL", "DEFER"],
      "releases, acquires and restores within %s",
      (macro) => `
      void frees() { void* block; OR_EXIT(cudaMalloc(&block, 8)); ${macro}(OR_THROW(cudaFree(block))); }
      void acquires() { void* block; ${macro}(OR_THROW(cudaMalloc(&block, 8))); cudaFree(block); }
      void restores(bool isQuick) {
        int before;
        OR_EXIT(cudaGetDevice(&before));
        OR_EXIT(cudaSetDevice(1));
        if (isQuick) { OR_EXIT(cudaSetDevice(before)); return; }
        ${macro}(OR_THROW(cudaSetDevice(before)));
      }`,
    ),

    "runs on every way out if the macro is named like a scope guard": `
      void clears() {
        void* block;
        OR_THROW(cudaMalloc(&block, 8));
        DEFER(OR_LOG(cudaFree(block)));
        OR_THROW(cudaMemset(block, 0, 8));
      }`,
  });
});

describe("a macro's argument with a comma outside parentheses", () => {
  testFindings(PATH_RULES, {
    ...casesFor(
      [
        "OR_THROW(launch<int, float>(block))",
        "OR_THROW(Plan<Pair<int, int>, 2>::launch(block))",
        "OR_THROW(Shape{1, 2}.launch())",
        "C10_CUDA_CHECK(launch<int, float>(block))",
        'TORCH_CHECK(std::is_same<A, B>::value, "types")',
        "TORCH_CHECK(std::is_same_v<A, B>)",
        "ASSERT_EQ(count<int, float>(block), 3)",
        'TORCH_CHECK(low < high, "bounds", high > 0)',
      ],
      "is read whole in %s",
      (check) => `
      void launches() {
        void* block;
        OR_EXIT(cudaMalloc(&block, 8)); // expect: leak-on-error
        ${check};
        cudaFree(block);
      }`,
    ),

    "is split as the preprocessor does where the definition takes the parts": `
      #define JOINED(head, tail) if (head, tail) throw Failure()
      void launches() {
        void* block;
        OR_EXIT(cudaMalloc(&block, 8)); // expect: leak-on-error
        JOINED(launch<int, float>(block));
        cudaFree(block);
      }`,
  });
});
