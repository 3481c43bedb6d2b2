import { describe } from "vitest";
import { PATH_RULES, testFindings } from "../../test/support/rule-cases";

const BODY = "{ void* block; OR_EXIT(cudaMalloc(&block, 8)); }";

describe("a function is found", () => {
  testFindings(PATH_RULES, {
    "after a requires expression": `template <class T> void run(T one) requires requires { one.size(); } ${BODY} // expect: leak`,
    "after one with parameters": `template <class T> requires requires(T one) { one.size(); } void run() ${BODY} // expect: leak`,
    "with an attribute after its name": `void run [[maybe_unused]] () ${BODY} // expect: leak`,
    "in a class with no fields inside a function": `void run() { struct Task { void operator()() ${BODY} }; } // expect: leak`,
    "after a macro with a blank behind its backslash": `#define MUST(call) \\ \n  if (call) throw 1
      void run() {
        void* block;
        MUST(cudaMalloc(&block, 8)); // expect: leak-on-error
        MUST(cudaMemset(block, 0, 8));
        cudaFree(block);
      }`,
  });
});
