import { describe, expect, it } from "vitest";
import { checkSources } from "../../../test/support/in-memory";
import { CHECKS } from "../../../test/support/marked";
import { casesFor, PATH_RULES, pathMessages, testFindings } from "../../../test/support/rule-cases";

function recorder(ending: string): string {
  return `
    struct Recorder {
      cudaStream_t lane; cudaGraphExec_t ready;
      ~Recorder() { cudaGraphExecDestroy(ready); }
      void begin() { OR_THROW(cudaStreamBeginCapture(lane, cudaStreamCaptureModeGlobal)); }
      void end() { cudaGraph_t graph; ${ending} cudaGraphDestroy(graph); }
    };`;
}

const CLOSE = "cudaStreamEndCapture(lane, &graph);";
const KEEP = "if (cudaGraphInstantiate(&ready, graph, 0)) { cudaGraphDestroy(graph); throw Failure(); }";

describe("a wrapper that ends a capture", () => {
  testFindings(PATH_RULES, {
    "has ended it when it throws afterwards": `${recorder(CLOSE + KEEP)}
      void record(Recorder& recorder) { recorder.begin(); step<<<1, 1>>>(); recorder.end(); }`,
  });

  it.each([
    ["safe", CLOSE],
    ["unsafe", CLOSE + KEEP],
  ])("is %s to call after a failure if it does this: %s", async (safety, ending) => {
    const main = `#include "checks.h"\n${recorder(ending)}
      void record(Recorder& recorder) {
        recorder.begin();
        OR_THROW(cudaMemsetAsync(cells, 0, 8, recorder.lane));
        recorder.end();
      }`;
    const findings = await checkSources({ "checks.h": CHECKS, "main.cu": main });
    const fixes = findings.filter(({ rule }) => rule === "state-not-restored").flatMap(({ fixes }) => fixes);
    expect(new Set(fixes.map((fix) => fix.safety))).toEqual(new Set([safety]));
  });
});

describe("a device that is read after a change", () => {
  testFindings(PATH_RULES, {
    "does not undo that change": `
      void place(Tensor& tensor) { cudaGetDevice(&tensor.home); cudaSetDevice(2); }
      bool run(Tensor& tensor) {
        place(tensor);
        if (cudaDeviceSynchronize()) return false;
        int own;
        cudaGetDevice(&own);
        cudaSetDevice(1);
        cudaSetDevice(own);
        return true;
      }`,

    "leaves it to the one that was read before": `
      bool run() {
        int outer, inner;
        cudaGetDevice(&outer);
        cudaSetDevice(1); // expect: state-not-restored
        cudaGetDevice(&inner);
        cudaSetDevice(2);
        cudaSetDevice(inner);
        if (cudaDeviceSynchronize()) return false;
        cudaSetDevice(outer);
        return true;
      }`,
  });
});

testFindings(
  PATH_RULES,
  casesFor(
    [
      ["short", 0, "// expect: state-not-restored"],
      ["long", 100, ""],
    ],
    "tells by a %s callee's length whether it saves the device for its caller",
    (_, statements, mark) => `
    void note(Tensor& tensor) { cudaGetDevice(&tensor.home); ${"count += width * 2;".repeat(statements)} }
    bool run(Tensor& tensor) {
      note(tensor);
      cudaSetDevice(1); ${mark}
      if (cudaDeviceSynchronize()) return false;
      cudaSetDevice(tensor.home);
      return true;
    }`,
  ),
);

describe("a failure that the code lives with", () => {
  testFindings(PATH_RULES, {
    "leaves a device that could not be read, and is set back all the same, restored": `
      int visit(int device) {
        int before, again;
        cudaGetDevice(&before);
        OR_LOG(cudaGetDevice(&again));
        cudaSetDevice(device);
        step<<<1, 1>>>();
        cudaSetDevice(again);
        return 0;
      }`,
  });

  it("is not blamed for a throw that happens without it too", async () => {
    const messages = await pathMessages(`
      void visit(int device, void* cells) {
        int before;
        cudaGetDevice(&before);
        cudaSetDevice(device);
        OR_LOG(cudaMemset(cells, 0, 8));
        if (!cells) throw Failure();
        cudaSetDevice(before);
      }`);
    expect(messages).toEqual([expect.not.stringContaining("cudaMemset")]);
  });
});
