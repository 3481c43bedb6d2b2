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
