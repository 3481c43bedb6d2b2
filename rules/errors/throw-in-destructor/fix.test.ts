import { testFixes } from "../../../test/support/rule-cases";

const owner = (body: string, before = ""): string => `#include "checks.h"
${before}struct Timer {
  Timer(const Timer&) = delete;
  ~Timer() {
${body}
  }
  cudaEvent_t start, stop;
};
`;

const WARNS = '#define OR_WARN(call) do { if ((call) != cudaSuccess) puts("failed"); } while (0)\n';

testFixes({
  "the project's check that carries on": [
    owner("    OR_THROW(cudaEventDestroy(start));", WARNS),
    owner("    OR_WARN(cudaEventDestroy(start));", WARNS),
  ],
  "a handler for each statement, so that the later releases run": [
    owner("    if (start) OR_THROW(cudaEventDestroy(start));\n    OR_THROW(cudaEventDestroy(stop));"),
    owner(`    try {
      if (start) OR_THROW(cudaEventDestroy(start));
    } catch (...) {
      // An exception must not leave this function.
    }
    try {
      OR_THROW(cudaEventDestroy(stop));
    } catch (...) {
      // An exception must not leave this function.
    }`),
  ],
  "in the indentation of a file whose braces stand alone": [
    `#include "checks.h"
Timer::Timer(int first,
      int last) {}
Timer::~Timer()
{
    OR_THROW(cudaEventDestroy(start));
}
`,
    `#include "checks.h"
Timer::Timer(int first,
      int last) {}
Timer::~Timer()
{
    try {
        OR_THROW(cudaEventDestroy(start));
    } catch (...) {
        // An exception must not leave this function.
    }
}
`,
  ],
  "none for a declaration": [
    owner(
      "    int id = current();\n    puts(id);",
      "int current() { int id; OR_THROW(cudaGetDevice(&id)); return id; }\n",
    ),
  ],
});
