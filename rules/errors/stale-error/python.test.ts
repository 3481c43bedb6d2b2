import { testPythonFindings, testPythonFixes } from "../../../test/support/python";

const LAUNCH = `    check(runtime.cudaGraphLaunch(graph, 0))
    check(runtime.cudaGetLastError())
`;

function tested(clearing: string, mark = ""): string {
  return `
def run(graph):
    (status,) = runtime.cudaDeviceEnablePeerAccess(1, 0)${mark}
    if status != runtime.cudaError_t.cudaSuccess:
${clearing}        print("no peer access")
${LAUNCH}`;
}

const CLEARING = "        runtime.cudaGetLastError()\n";

testPythonFindings({
  "a status that is tested and survived": tested("", "  # expect: stale-error"),
  "one that is cleared": tested(CLEARING),
  "an exception of a check that is survived": `
def run(graph):
    try:
        check(runtime.cudaDeviceEnablePeerAccess(1, 0))  # expect: stale-error
    except RuntimeError:
        pass
${LAUNCH}`,
  "CuPy clears the error itself": `
import cupy

def run(graph):
    try:
        cupy.cuda.runtime.deviceEnablePeerAccess(1)
    except RuntimeError:
        pass
${LAUNCH}`,
});

testPythonFixes({ "the handler clears the error": [tested(""), tested(CLEARING)] });
