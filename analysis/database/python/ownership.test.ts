import { describe } from "vitest";
import { PYTHON_PRELUDE, testPythonFindings } from "../../../test/support/python";

const ALLOCATE = "check(driver.cuMemAlloc(size))";

function handing(statements: string, mark = ""): string {
  return `import atexit, contextlib, ctypes, dataclasses, functools, weakref
import numpy as np
import far
@dataclasses.dataclass
class Record:
    pointer: int
def work(size, owner):
    buffer = ${ALLOCATE}${mark}
    ${statements.replaceAll("\n", "\n    ")}
`;
}

describe("a handle is handed on", () => {
  const ways = [
    "return buffer",
    "return int(buffer) + 16",
    "return size, buffer",
    'return {"pointer": buffer}',
    "return Record(buffer)",
    "return np.ctypeslib.as_array(ctypes.cast(buffer, far.kind), (size,)).reshape(2, -1)",
    "return (ctypes.c_char * size).from_address(buffer)",
    "return lambda: driver.cuMemFree(buffer)",
    "return functools.partial(driver.cuMemFree, buffer)",
    "owner.buffer = buffer",
    "owner.buffers.append((size, buffer))",
    "owner.sizes[buffer] = size",
    "owner.buffers += [buffer]",
    'setattr(owner, "buffer", buffer)',
    "far.adopt(pointer=buffer)",
    'owner.set_tensor_address("x", buffer)',
    "far.adopt(*[buffer])",
    "atexit.register(driver.cuMemFree, buffer)\ncheck(driver.cuCtxSynchronize())",
    "weakref.finalize(owner, driver.cuMemFree, buffer)\ncheck(driver.cuCtxSynchronize())",
    "owner.addCleanup(lambda: driver.cuMemFree(buffer))\ncheck(driver.cuCtxSynchronize())",
    "with contextlib.ExitStack() as stack:\n    stack.callback(driver.cuMemFree, buffer)\n    check(driver.cuCtxSynchronize())",
    "@atexit.register\ndef undo():\n    driver.cuMemFree(buffer)",
    "table = [None] * size\nfor rank in range(size):\n    if rank == owner.rank:\n        table[rank] = buffer\nreturn table",
  ];
  testPythonFindings(Object.fromEntries(ways.map((way) => [way, handing(way)])));
});

describe("a handle is only used", () => {
  const ways = [
    'print(f"{buffer}", hex(int(buffer)))',
    "return ctypes.string_at(buffer, size)",
    "arguments = np.array([int(buffer)], dtype=np.uint64)\ncheck(driver.cuLaunchKernel(owner, arguments.ctypes.data))",
    "copy = driver.CUDA_MEMCPY2D()\ncopy.srcDevice = buffer\ncheck(driver.cuMemcpy2D(copy))",
    "everything = [buffer]\nreturn len(everything)",
    "owner.log.info(buffer)",
    'context = owner.create_execution_context()\ncontext.set_tensor_address("x", buffer)\ncontext.execute_v2([buffer])',
  ];
  testPythonFindings(Object.fromEntries(ways.map((way) => [way, handing(way, "  # expect: leak")])));
});

describe("wrappers", () => {
  testPythonFindings({
    "give and take ownership": `def allocate(size, zeroed=False):
    return ${ALLOCATE}
def release(*buffers):
    for buffer in buffers:
        driver.cuMemFree(buffer)
def right():
    release(allocate(size=4))
def wrong():
    first = allocate(4)  # expect: leak-on-error
    second = allocate(4)
    release(first, second)
`,
    "give several in a tuple": `def pair():
    return driver.cuEventCreate(0)[1], driver.cuEventCreate(0)[1]  # expect: unchecked-call, unchecked-call
def right():
    for event in pair():
        driver.cuEventDestroy(event)
def wrong():
    start, stop = pair()  # expect: leak
    driver.cuEventDestroy(start)
`,
    "give one among other things": `def connect(name, size, stream=None):
    if stream is None:
        stream = check(driver.cuStreamCreate(0))
    return name, size, stream
class Engine:
    def __init__(self, name, size):
        self.name, self.size, self.stream = connect(name, size)
    def close(self):
        driver.cuStreamDestroy(self.stream)
def wrong(name, size):
    name, size, stream = connect(name, size)  # expect: leak
    return name, size
`,
    "keep what they cache": `import functools
_streams = {}
@functools.lru_cache
def cached():
    return check(driver.cuStreamCreate(0))
def looked_up(key):
    if key not in _streams:
        _streams[key] = check(driver.cuStreamCreate(0))
    return _streams[key]
def work():
    check(driver.cuStreamSynchronize(cached()))
    check(driver.cuStreamSynchronize(looked_up(1)))
`,
    "a kernel needs its module": `def load(image):
    library = check(driver.cuLibraryLoadData(image, None, None, 0, None, None, 0))
    _, kernel = driver.cuLibraryGetKernel(library, b"k")  # expect: unchecked-call
    return driver.cuKernelGetFunction(kernel)
`,
  });
});

describe("lists", () => {
  testPythonFindings({
    "released in finally, in any manner": `def work(sizes):
    buffers, named, more = [], {}, []
    try:
        for size in sizes:
            buffers.append(${ALLOCATE})
            named[size] = ${ALLOCATE}
            more.append((size, ${ALLOCATE}))
    finally:
        while buffers:
            driver.cuMemFree(buffers.pop())
        if len(named) > 0:
            for key, buffer in named.items():
                driver.cuMemFree(buffer)
        for at, (size, buffer) in enumerate(reversed(more)):
            driver.cuMemFree(buffer)
`,
    "lost when a later round fails, or never released": `def work(sizes):
    buffers = [${ALLOCATE} for size in sizes]  # expect: leak-on-error
    [driver.cuMemFree(buffer) for buffer in buffers]
def forget(sizes):
    for size in sizes:
        buffer = ${ALLOCATE}  # expect: leak
`,
  });
});

function owner(rest: string, mark = ""): string {
  return `import weakref
import far
class Buffer:
    def __init__(self, size):
        self.pointer = ${ALLOCATE}${mark}
${rest}
`;
}

describe("classes", () => {
  const closing = (name: string): string => `    def ${name}(self, *details):\n        driver.cuMemFree(self.pointer)`;
  const FILL = "        check(driver.cuMemsetD8(self.pointer, 0, size))\n";
  testPythonFindings({
    "release in close": owner(closing("close")),
    "release in __exit__": owner(closing("__exit__")),
    "release in __del__, which runs although __init__ raised": owner(FILL + closing("__del__")),
    "release through a finalizer": owner(`        weakref.finalize(self, driver.cuMemFree, self.pointer)\n${FILL}`),
    "release after a swap": owner(
      "    def close(self):\n        old, self.pointer = self.pointer, None\n        driver.cuMemFree(old)",
    ),
    "release by reflection": owner(
      '    def close(self):\n        for name in ["pointer"]:\n            driver.cuMemFree(getattr(self, name))',
    ),
    "release through code out of sight": owner("    def close(self):\n        far.give_back(self.pointer)"),
    "release through a property": owner(
      "    @property\n    def handle(self):\n        return self.pointer\n    def close(self):\n        driver.cuMemFree(self.handle)",
    ),
    "release in a subclass": owner(`class Owned(Buffer):\n${closing("close")}`),
    "released by another module": {
      "buffer.py": PYTHON_PRELUDE + owner(""),
      "user.py": "from cuda.bindings import driver\ndef drop(thing):\n    driver.cuMemFree(thing.pointer)\n",
    },
    "never release": owner(
      "    def close(self):\n        self.pointer = None\n    def fill(self):\n        check(driver.cuMemsetD8(self.pointer, 0, 1))",
      "  # expect: member-leak",
    ),
    "never release, although another class does so with its own": owner(
      `    def run(self):\n        far.launch(self.pointer)\n    def close(self):\n        pass\nclass Other:\n${closing("close")}`,
      "  # expect: member-leak",
    ),
    "raise before anyone has the object": owner(FILL + closing("close"), "  # expect: constructor-leak"),
    "close themselves when they raise": owner(
      `        try:\n    ${FILL}        except Exception:\n            self.close()\n            raise\n${closing("close")}`,
    ),
    "raise in __enter__": `class Timer:
    def __enter__(self):
        self.start = check(driver.cuEventCreate(0))  # expect: constructor-leak
        self.stop = check(driver.cuEventCreate(0))
        return self
    def __exit__(self, *details):
        for event in (self.start, self.stop):
            driver.cuEventDestroy(event)
`,
    "take over a handle": `class Owner:
    def __init__(self, pointer):
        self.pointer = pointer
    def __del__(self):
        driver.cuMemFree(self.pointer)
    @classmethod
    def make(cls, size):
        return cls(${ALLOCATE})
def work(size):
    owner = Owner(${ALLOCATE})
    other = Owner.make(size)
    check(driver.cuCtxSynchronize())
`,
  });
});

describe("globals", () => {
  testPythonFindings({
    "released at exit": `import atexit
_context = None
_buffers = []
def start():
    global _context
    if _context is None:
        _context = check(driver.cuCtxCreate(None, 0, 0))
    return _context
def allocate(size):
    start()
    _buffers.append(${ALLOCATE})
    return _buffers[-1]
def stop():
    for buffer in _buffers:
        driver.cuMemFree(buffer)
    driver.cuCtxDestroy(_context)
atexit.register(stop)
`,
    "never released": `_stream = None
def start():
    global _stream
    _stream = check(driver.cuStreamCreate(0))  # expect: global-leak
`,
  });
});
