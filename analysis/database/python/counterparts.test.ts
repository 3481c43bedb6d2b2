import { describe } from "vitest";
import { testPythonFindings } from "../../../test/support/python";

function pair(body: string, mark = ""): string {
  return `import far
_spare = []
def create_queue():
    return check(driver.cuStreamCreate(0))${mark}
def destroy_queue(queue, log=None):
    ${body}
`;
}

function allocator(body: string, mark = "", rest = ""): string {
  return `import far
class Allocator(far.Base):
    def __init__(self):
        self.live = []
    def allocate(self, size):
        pointer = check(driver.cuMemAlloc(size))${mark}
        self.live.append(pointer)
        return pointer
    def deallocate(self, pointer):
        ${body}
${rest}`;
}

const LEAK = "  # expect: leak";

describe("a wrapper that is named for a release", () => {
  testPythonFindings({
    "only waits": pair("check(driver.cuStreamSynchronize(queue))", LEAK),
    "only reports": pair('far.note(log, f"{queue}")', LEAK),
    releases: pair("check(driver.cuStreamDestroy(queue))"),
    "releases through a helper": `${pair("end(queue)")}def end(queue):\n    driver.cuStreamDestroy(queue)\n`,
    "keeps the handle for reuse": pair("_spare.append(queue)"),
    "hands it to code out of sight": pair("far.retire(queue)"),
    "is still to be written": pair("raise NotImplementedError"),
    "is of something else": pair("pass").replace("destroy_queue", "destroy_window"),
    "only strikes the handle off": allocator("self.live.remove(pointer)", LEAK),
    "leaves it to the teardown of an arena": allocator(
      "pass",
      "",
      "    def close(self):\n        for pointer in self.live:\n            driver.cuMemFree(pointer)\n",
    ),
    "is overridden": allocator(
      "pass",
      "",
      "class Eager(Allocator):\n    def deallocate(self, pointer):\n        driver.cuMemFree(pointer)\n",
    ),
    "does not end a registration": `def register_host(address, size):
    check(runtime.cudaHostRegister(address, size, 0))${LEAK}
def unregister_host(address):
    print(address)
`,
  });
});

function ordered(otherwise: string, mark = "", made = "check(driver.cuMemAlloc(size))"): string {
  return `import far
def allocate(size, stream=None):
    if stream is None:
        pointer = ${made}${mark}
    else:
        pointer = check(driver.cuMemAllocAsync(size, stream))
    return pointer
def free(pointer, stream=None):
    if stream is not None:
        check(driver.cuMemFreeAsync(pointer, stream))
    ${otherwise}
`;
}

describe("a release wrapper with an option", () => {
  testPythonFindings({
    "forgets one of its values": ordered("", LEAK),
    "releases for each": ordered("else:\n        check(driver.cuMemFree(pointer))"),
    "may release for each": ordered("elif far.is_running():\n        check(driver.cuMemFree(pointer))"),
    "skips the value for which nothing is made": ordered("", "", "far.arena.take(size)"),
  });
});

describe("a wrapper that makes a handle unless it is given one", () => {
  testPythonFindings({
    "makes none for a caller that gives one and drops the result": `def clear(size, pointer=None):
    if pointer is None:
        pointer = check(driver.cuMemAlloc(size))
    return pointer
def right(pointers):
    for pointer in pointers:
        clear(8, pointer)
def wrong():
    clear(8)${LEAK}
`,
  });
});
