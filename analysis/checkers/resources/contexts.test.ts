import { describe } from "vitest";
import { casesFor, PATH_RULES, testFindings } from "../../../test/support/rule-cases";

function sourceWith(rest: string, mark = ""): string {
  return `
    void open(CUcontext* out) {
      CUcontext made, top;
      cuCtxCreate(&made, 0, 0); ${mark}
      ${rest}
    }`;
}

describe("a new context", () => {
  testFindings(PATH_RULES, {
    ...casesFor(
      ["cuCtxPopCurrent(&top); *out = top;", "cuCtxPopCurrent(out);", "cuCtxGetCurrent(out);"],
      "is handed on as the current one by %s",
      (rest) => sourceWith(rest),
    ),

    ...casesFor(
      ["cuCtxPopCurrent(&top);", "cuCtxPopCurrent(nullptr);", "cuCtxPopCurrent(&made); cuCtxPushCurrent(made);"],
      "is lost after %s",
      (rest) => sourceWith(rest, "// expect: leak"),
    ),
  });
});

testFindings(PATH_RULES, {
  "does not go on after a call that jumps back into an interpreter": `
    void run(bool isValid) {
      void* block;
      cudaMalloc(&block, 8);
      if (!isValid) { mexErrMsgTxt("no"); return; }
      cudaFree(block);
    }`,
});
