import { casesFor, PATH_RULES, testFindings } from "../../../../test/support/rule-cases";

testFindings(
  PATH_RULES,
  casesFor(
    [
      ['mode == "gpu"', 'mode == "cpu"'],
      ['!strcmp(name, "gpu")', '!strcmp(name, "cpu")'],
      ['getenv("ON_GPU")', 'getenv("ON_CPU")'],
      ['options.has("gpu")', 'options.has("cpu")'],
      ["name[0] == 'g'", "name[0] == 'c'"],
      ["sizeof(T) == 2", "sizeof(T*) == 2"],
      ["typeid(T) == typeid(short)", "typeid(T) == typeid(long)"],
    ],
    "knows the condition %s again, and tells it from %s",
    (same, other) => `
    template <class T> void frees(std::string mode, const char* name, Options options) {
      void* block;
      if (${same}) cudaMalloc(&block, 8);
      if (${same}) cudaFree(block);
    }
    template <class T> void forgets(std::string mode, const char* name, Options options) {
      void* block;
      if (${same}) cudaMalloc(&block, 8); // expect: leak
      if (${other}) cudaFree(block);
    }`,
  ),
);
