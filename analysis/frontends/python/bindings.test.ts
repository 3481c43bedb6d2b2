import { expect, test } from "vitest";
import { testPythonFindings, testPythonFixes } from "../../../test/support/python";
import { whyUnrelated } from "../../../server/protocol";

const CTYPES = `
import ctypes
library = ctypes.CDLL("libcudart.so.12")

def must(code):
    if code != 0:
        raise OSError(code)
`;

testPythonFindings({
  "CuPy's calls raise, and give their handles": `
import cupy as cp
from cupy.cuda import cusolver
from cupy.cuda.driver import linkCreate

def fill(size):
    block = cp.cuda.runtime.malloc(size)  # expect: leak-on-error
    cp.cuda.runtime.memset(block, 0, size)
    cp.cuda.runtime.free(block)

def solve():
    dense = cusolver.create()  # expect: leak

def link():
    state = linkCreate()  # expect: leak

def careful():
    sparse = cusolver.spCreate()
    try:
        cusolver.spSetStream(sparse, 0)
    finally:
        cusolver.spDestroy(sparse)
`,
  "CuPy's handles are plain numbers, and its queries do not raise": `
from cupy_backends.cuda.api import driver as low, runtime as api

def poll():
    if not low.ctxGetCurrent():
        return
    event = api.eventCreate()
    ready = api.eventQuery(event) == 0
    api.eventDestroy(event)
    return ready
`,
  "nvjitlink raises": `
from cuda.bindings import nvjitlink

def link(options):
    linker = nvjitlink.create(len(options), options)  # expect: leak-on-error
    nvjitlink.complete(linker)
    nvjitlink.destroy(linker)
`,
  "hip-python gives tuples": `
from hip import hip, hiprtc

def ok(result):
    if isinstance(result[0], hip.hipError_t) and result[0] != hip.hipError_t.hipSuccess:
        raise RuntimeError(result[0])
    return result[1] if len(result) > 1 else None

def load(image):
    module = ok(hip.hipModuleLoadData(image))  # expect: leak-on-error
    ok(hip.hipDeviceSynchronize())
    ok(hip.hipModuleUnload(module))

def shaped():
    array = check(hip.hipMalloc(8)).configure(shape=(2,))
    check(hip.hipFree(array))

def wait():
    return hip.hipDeviceSynchronize() == hip.hipError_t.hipSuccess  # expect: wrong-status

def build(source):
    program = check(hiprtc.hiprtcCreateProgram(source, b"a", 0, [], []))
    check(hiprtc.hiprtcDestroyProgram(program.createRef()))
`,
  "ctypes writes through references": `${CTYPES}
def forgets():
    stream = ctypes.c_void_p()
    must(library.cudaStreamCreate(ctypes.byref(stream)))  # expect: leak

def gives(size):
    block = ctypes.c_void_p()
    must(library.cudaMalloc(ctypes.byref(block), size))
    return block.value

def fills_the_callers(block):
    must(library.cudaMalloc(ctypes.byref(block), 8))

def frees_twice():
    block = ctypes.c_void_p(gives(8))
    must(library.cudaFree(block))
    must(library.cudaFree(block))  # expect: double-release
`,
  "cuda.core owns a raw handle only with a memory resource": `
from cuda.core import Buffer, Stream

def wraps():
    raw = check(driver.cuStreamCreate(0))  # expect: leak
    Stream.from_handle(int(raw)).sync()

def hands_over(resource):
    block = check(driver.cuMemAlloc(8))
    Buffer.from_handle(block, 8, mr=resource)
`,
});

testPythonFixes({
  "in CuPy's spelling": [
    `
from cupy.cuda import cublas

def probe():
    handle = cublas.create()
    print(handle)
`,
    `
from cupy.cuda import cublas

def probe():
    handle = cublas.create()
    print(handle)
    cublas.destroy(handle)
`,
  ],
  "in HIP's spelling": [
    `
from hip import hip

def probe():
    block = check(hip.hipHostMalloc(8, 0))
    print(block)
`,
    `
from hip import hip

def probe():
    block = check(hip.hipHostMalloc(8, 0))
    print(block)
    hip.hipHostFree(block)
`,
  ],
  "through ctypes": [
    `${CTYPES}
def clear():
    block = ctypes.c_void_p()
    must(library.cudaMalloc(ctypes.byref(block), 8))
    must(library.cudaMemset(block, 0, 8))
    must(library.cudaFree(block))
`,
    `${CTYPES}
def clear():
    block = ctypes.c_void_p()
    must(library.cudaMalloc(ctypes.byref(block), 8))
    try:
        must(library.cudaMemset(block, 0, 8))
    finally:
        must(library.cudaFree(block))
`,
  ],
});

test("a file that names a configured function is checked", () => {
  const text = (): string => "block = pool.take_block(1)";
  expect(whyUnrelated("python", text)).toBeDefined();
  expect(whyUnrelated("python", text, ["take_block"])).toBeUndefined();
});
