import { describe } from "vitest";
import { testPythonFindings } from "../../../test/support/python";

const ALLOCATE = "check(driver.cuMemAlloc(8))";
const LEAK = "  # expect: member-leak";

/** A faulty and a correct text, which differ in the statement at `$release`. `$mark` is where the fault is told. */
function withAndWithout(name: string, release: string, text: string): Record<string, string> {
  return {
    [`${name}: released`]: text.replace("$release", release).replace("$mark", ""),
    [`${name}: forgotten`]: text.replace("$release", "pass").replace("$mark", LEAK),
  };
}

describe("a handle that an attribute holds", () => {
  testPythonFindings({
    ...withAndWithout(
      "at a position of a list in a dictionary",
      "driver.cuEventDestroy(pair[1])",
      `class Clock:
    def add(self, name, first):
        second = check(driver.cuEventCreate(0))$mark
        self.pairs[name] = [first, second]
    def close(self):
        for pair in self.pairs.values():
            driver.cuEventDestroy(pair[0])
            $release
`,
    ),
    ...withAndWithout(
      "at the position that it was appended at",
      "driver.cuMemFree(self.buffers[1])",
      `class Batch:
    def __init__(self):
        self.buffers = []
        self.buffers.append(${ALLOCATE})
        self.buffers.append(${ALLOCATE})$mark
    def __del__(self):
        driver.cuMemFree(self.buffers[0])
        $release
`,
    ),
    ...withAndWithout(
      "in a record that a wrapper makes",
      "driver.cuMemFree(self.block.address)",
      `class Block:
    def __init__(self, pointer):
        self._pointer = pointer
    @property
    def address(self):
        return self._pointer
def new_block():
    return Block(${ALLOCATE})
class Job:
    def __init__(self):
        self.block = new_block()$mark
    def close(self):
        $release
`,
    ),
    ...withAndWithout(
      "of a dataclass that is given it",
      "driver.cuMemFree(self.pointer)",
      `from dataclasses import dataclass
@dataclass
class Tensor:
    name: str
    pointer: int
    def free(self):
        $release
def make(name):
    return Tensor(name, pointer=${ALLOCATE})$mark
`,
    ),
    ...withAndWithout(
      "of the class itself",
      "driver.cuMemFree(pointer)",
      `class Slab:
    table = {}
    def __init__(self, key):
        self.key = key
        Slab.table[key] = ${ALLOCATE}$mark
    def close(self):
        pointer = Slab.table.pop(self.key)
        $release
`,
    ),
    ...withAndWithout(
      "beside a list that is swept with the same name",
      "driver.cuMemFree(pointer)",
      `class Pool:
    def grow(self):
        self.large.append(${ALLOCATE})$mark
    def close(self):
        for pointer in self.small:
            driver.cuMemFree(pointer)
        for pointer in self.large:
            $release
`,
    ),
    ...withAndWithout(
      "beside a list that it is zipped with",
      "driver.cuMemFree(large)",
      `class Pool:
    def grow(self):
        self.large.append(${ALLOCATE})$mark
    def close(self):
        for small, large in zip(self.small, self.large):
            driver.cuMemFree(small)
            $release
`,
    ),
    ...withAndWithout(
      "and that is lent as it is made",
      "driver.cuMemFree(self.scratch)",
      `import ctypes
class Runner:
    def start(self, engine):
        scratch = ${ALLOCATE}$mark
        self.scratch = scratch
        engine.activate((ctypes.c_void_p * 1)(scratch))
    def close(self):
        $release
`,
    ),
    ...withAndWithout(
      "as the subject of a registration",
      "runtime.cudaHostUnregister(self.array.ctypes.data)",
      `class Staging:
    def pin(self):
        check(runtime.cudaHostRegister(self.array.ctypes.data, 8, 0))$mark
    def close(self):
        $release
`,
    ),
    ...withAndWithout(
      "that one teardown empties",
      "self.free()",
      `class Queue:
    def __init__(self):
        self.stream = check(driver.cuStreamCreate(0))$mark
    def free(self):
        driver.cuStreamDestroy(self.stream)
    def __exit__(self, *details):
        $release
        self.stream = None
`,
    ),
    ...withAndWithout(
      "that the teardown leaves to a method which it does not call",
      "self._drop_table()",
      `class Index:
    def __init__(self):
        self.table = ${ALLOCATE}$mark
    def _drop_table(self):
        driver.cuMemFree(self.table)
    def __del__(self):
        driver.cuStreamDestroy(self.stream)
        $release
`,
    ),
    ...withAndWithout(
      "that a derived class releases for itself",
      "driver.cuMemFree(self.table)",
      `class Index:
    def fill(self):
        self.table = ${ALLOCATE}$mark
    def close(self):
        driver.cuStreamDestroy(self.stream)
        $release
class Small(Index):
    def shrink(self):
        driver.cuMemFree(self.table)
index = Index()
`,
    ),
  });
});

function holding(methods: string, store = `self.pointer = ${ALLOCATE}`): string {
  return `import far
def give_back(pointer):
    end(pointer)
def end(pointer):
    driver.cuMemFree(pointer)
class Owner:
    def __init__(self):
        ${store}
    ${methods.replaceAll("\n", "\n    ")}
`;
}

describe("an attribute is in good hands", () => {
  const FREE = "def _free(self):\n    driver.cuMemFree(self.pointer)\n";
  testPythonFindings({
    "emptied after helpers of helpers have released it": holding(
      "def close(self):\n    give_back(self.pointer)\n    self.pointer = None",
    ),
    "emptied by a helper of the method that releases it": holding(
      `${FREE}def _release_names(self):\n    self.pointer = None\ndef close(self):\n    self._free()\n    self._release_names()`,
    ),
    "emptied as it is given to the caller": holding(
      "def close(self):\n    give_back(self.pointer)\ndef release(self):\n    old = self.pointer\n    self.pointer = None\n    return old",
    ),
    "moved to a list of what is released later": holding(
      "def release(self):\n    self.dead.append(self.pointer)\n    self.pointer = None\ndef close(self):\n    for one in self.dead:\n        end(one)",
    ),
    "left to a method that the caller ends it with": holding(
      `${FREE}def stop(self):\n    self._free()\ndef __del__(self):\n    driver.cuStreamDestroy(self.stream)`,
    ),
    "only a second name for what a list owns": holding(
      "def release_current(self):\n    self.current = None\ndef close(self):\n    for one in self.all:\n        end(one)",
      `self.current = ${ALLOCATE}\n        self.all = [self.current]`,
    ),
    "in a list that was put there while empty": holding(
      "def close(self):\n    while self.all:\n        end(self.all.pop())",
      `pointers = self.all = []\n        pointers.append(${ALLOCATE})`,
    ),
    "in a list that the caller owns": `class Filler:
    def fill(self, pointers):
        pointers.append(${ALLOCATE})
    def close(self):
        pass
`,
    "made for the caller, and only noted": `class Factory:
    def make(self):
        self.last = ${ALLOCATE}
        return self.last
    def close(self):
        pass
`,
    "made for the caller, who brings it back": `class Tracker:
    def take(self):
        pointer = ${ALLOCATE}
        self.live.append(pointer)
        return pointer
    def give(self, pointer):
        driver.cuMemFree(pointer)
    def close(self):
        self.live.clear()
`,
    "kept by the class for the whole process": `class Shared:
    @classmethod
    def start(cls):
        cls.pointer = ${ALLOCATE}
    def close(self):
        pass
`,
    "unregistered by an address that is worked out anew": holding(
      "def close(self):\n    runtime.cudaHostUnregister(self.base + self.offset)",
      "check(runtime.cudaHostRegister(self.address, 8, 0))",
    ),
  });
});

describe("a local handle is lost although it is put into", () => {
  testPythonFindings({
    "an array of ctypes": `import ctypes
def run():
    pointer = ${ALLOCATE}  # expect: leak
    arguments = (ctypes.c_void_p * 1)(int(pointer))
`,
    "an attribute that cannot be read back": `def run(context, job):
    pointer = ${ALLOCATE}  # expect: leak
    context.device_memory = pointer
def hand_over(job):
    job.device_memory = ${ALLOCATE}
`,
  });
});
