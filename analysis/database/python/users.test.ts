import { PYTHON_PRELUDE, testPythonFindings } from "../../../test/support/python";

const SCRIPT = `${PYTHON_PRELUDE}
blocks = []
for size in (8, 16):
    block = check(driver.cuMemAlloc(size))MARK
    blocks.append(block)
`;

testPythonFindings({
  "another script's global of the same name is not this one": {
    "one.py": SCRIPT.replace("MARK", "  # expect: global-leak"),
    "two.py": `${SCRIPT.replace("MARK", "")}for block in blocks:\n    driver.cuMemFree(block)\n`,
  },
  "a file that imports the global releases it": {
    "one.py": SCRIPT.replace("MARK", ""),
    "two.py": `${PYTHON_PRELUDE}import one\nfor block in one.blocks:\n    driver.cuMemFree(block)\n`,
  },
  "a class that closes itself only lends its attributes": `
class Scratch:
    def __init__(self, engine):
        self.block = check(driver.cuMemAlloc(8))  # expect: member-leak
        engine.activate(self.block)

    def address(self):
        return self.block

    def close(self):
        print("closed")
`,
  "unless it forgets the one that it returns": `
class Scratch:
    def __init__(self):
        self.block = check(driver.cuMemAlloc(8))

    def detach(self):
        block, self.block = self.block, None
        return block

    def close(self):
        print("closed")
`,
  "a finalizer takes only what its callback uses": `
import weakref

def finish(block, event):
    if event is not None:
        driver.cuMemFree(block)

class Scratch:
    def __init__(self):
        self.block = check(driver.cuMemAlloc(8))
        self.event = check(driver.cuEventCreate(0))  # expect: member-leak
        weakref.finalize(self, finish, self.block, self.event)

    def __del__(self):
        print("gone")
`,
});
