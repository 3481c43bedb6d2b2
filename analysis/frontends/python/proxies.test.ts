import { describe } from "vitest";
import { testPythonFindings, testPythonFixes } from "../../../test/support/python";

const LIBRARY = `import ctypes
class Runtime:
    def __init__(self):
        library = ctypes.CDLL("libcudart.so")
        self.table = {name: getattr(library, name) for name in ("cudaMalloc", "cudaFree")}
    def take(self, size):
        pointer = ctypes.c_void_p()
        if self.table["cudaMalloc"](ctypes.byref(pointer), size) != 0:
            raise MemoryError()
        return pointer
    def give(self, pointer):
        self.table["cudaFree"](pointer)
`;

function usersOf(object: string): string {
  return `def right():
    pointer = ${object}.take(8)
    ${object}.give(pointer)
def wrong():
    pointer = ${object}.take(8)  # expect: leak
`;
}

function gateway(result: string, rest: string): string {
  return `class Gateway:
    def __getattr__(self, name):
        function = getattr(driver, name)
        return lambda *arguments: self.unwrap(function(*arguments))
    def unwrap(self, result):
        if int(result[0]) != 0:
            raise RuntimeError(result[0])
        return ${result}
gpu = Gateway()
${rest}`;
}

describe("CUDA behind an object", () => {
  testPythonFindings({
    "that keeps ctypes' functions in a dictionary": `${LIBRARY}gpu = Runtime()\n${usersOf("gpu")}`,
    "that a function makes on first use": `${LIBRARY}_gpu = None
def gpu():
    global _gpu
    if _gpu is None:
        _gpu = Runtime()
    return _gpu
${usersOf("gpu()")}`,
    "that passes every name on": `${LIBRARY}class Lazy:
    _target = None
    def _get(self):
        if self._target is None:
            self._target = Runtime()
        return self._target
    def __getattr__(self, name):
        return getattr(self._get(), name)
gpu = Lazy()
${usersOf("gpu")}`,
    "that checks each call and gives its outputs": gateway(
      "result[1] if len(result) == 2 else result[1:]",
      `def right():
    pointer, pitch = gpu.cuMemAllocPitch(8, 8, 4)
    gpu.cuMemFree(pointer)
def wrong():
    pointer = gpu.cuMemAlloc(8)  # expect: leak-on-error
    gpu.cuMemsetD8(pointer, 0, 8)
    gpu.cuMemFree(pointer)
`,
    ),
    "that leaves the status in, which is not followed": gateway(
      "result",
      "def right():\n    _, pointer = gpu.cuMemAlloc(8)\n    gpu.cuMemFree(pointer)\n",
    ),
    "but a dictionary with no library beside it holds anything": `import ctypes
def count(calls):
    check(driver.cuInit(0))
    pointer = ctypes.c_void_p()
    calls["cudaMalloc"](ctypes.byref(pointer), 8)
`,
  });
  testPythonFixes({
    "spells the release through the same object": [
      gateway("result[1:][0]", "def run():\n    pointer = gpu.cuMemAlloc(8)\n    print(pointer)\n"),
      gateway(
        "result[1:][0]",
        "def run():\n    pointer = gpu.cuMemAlloc(8)\n    print(pointer)\n    gpu.cuMemFree(pointer)\n",
      ),
    ],
  });
});
