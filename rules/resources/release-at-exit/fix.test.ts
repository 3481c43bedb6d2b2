import { testFixes } from "../../../test/support/rule-cases";

const using = (declaration: string): string => `#include "checks.h"
struct Pool {
  Pool() = default;
  Pool(const Pool&) = delete;
  void fill() { OR_EXIT(cudaMalloc(&block, 8)); }
  ~Pool() { OR_EXIT(cudaFree(block)); }
  void* block = nullptr;
};
${declaration}
void start() { pool.fill(); }
`;

testFixes({
  "a static owner is never destroyed": [using("static Pool pool;"), using("static auto& pool = *new Pool();")],
  "none where other files may declare it": [using("Pool pool;")],
});
