import { testFindings, testFixes } from "../../../test/support/rule-cases";

testFindings(["sticky-attribute"], {
  "the size of one launch": `
    void plan(CUfunction f, unsigned bytes, CUlaunchConfig& config) {
      if (bytes > 0) cuFuncSetAttribute(f, CU_FUNC_ATTRIBUTE_MAX_DYNAMIC_SHARED_SIZE_BYTES, bytes); // expect: sticky-attribute
      config.sharedMemBytes = bytes;
    }`,
  "quiet if it is only raised": `
    void plan(CUfunction f, unsigned bytes, CUlaunchConfig& config) {
      if (bytes > cap) cuFuncSetAttribute(f, CU_FUNC_ATTRIBUTE_MAX_DYNAMIC_SHARED_SIZE_BYTES, bytes);
      config.sharedMemBytes = bytes;
    }`,
  "quiet for a plain setter": `
    CUresult allow(CUfunction f, int bytes) { return cuFuncSetAttribute(f, CU_FUNC_ATTRIBUTE_MAX_DYNAMIC_SHARED_SIZE_BYTES, bytes); }`,
});

testFixes({
  "removes the statement": [
    `#include "checks.h"
void plan(CUfunction f, unsigned bytes, CUlaunchConfig& config) {
  OR_EXIT(cuFuncSetAttribute(f, CU_FUNC_ATTRIBUTE_MAX_DYNAMIC_SHARED_SIZE_BYTES, bytes));
  config.sharedMemBytes = bytes;
}`,
    `#include "checks.h"
void plan(CUfunction f, unsigned bytes, CUlaunchConfig& config) {
  config.sharedMemBytes = bytes;
}`,
  ],
});
