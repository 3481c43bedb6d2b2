import { describe, it } from "vitest";
import { expectPaths } from "../../../test/support/leak-rules";

function expectOf(rest: string, mark = ""): Promise<void> {
  return expectPaths(`
    void open(CUcontext* out) {
      CUcontext made, top;
      cuCtxCreate(&made, 0, 0); ${mark}
      ${rest}
    }`);
}

describe("a new context", () => {
  it.each(["cuCtxPopCurrent(&top); *out = top;", "cuCtxPopCurrent(out);", "cuCtxGetCurrent(out);"])(
    "is handed on as the current one by %s",
    (rest) => expectOf(rest),
  );

  it.each(["cuCtxPopCurrent(&top);", "cuCtxPopCurrent(nullptr);", "cuCtxPopCurrent(&made); cuCtxPushCurrent(made);"])(
    "is lost after %s",
    (rest) => expectOf(rest, "// expect: leak"),
  );
});

it("does not go on after a call that jumps back into an interpreter", () =>
  expectPaths(`
    void run(bool isValid) {
      void* block;
      cudaMalloc(&block, 8);
      if (!isValid) { mexErrMsgTxt("no"); return; }
      cudaFree(block);
    }`));
