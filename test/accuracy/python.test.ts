/** What docs/python.md lists as not seen. Each case has a fault, where its mark is. */
import { inPython } from "../support/python";
import { ALL_RULES, casesFor, testExpectedFailures } from "../support/rule-cases";

testExpectedFailures(
  ALL_RULES,
  inPython({
    "an unresolved call that raises": `
def run(path):
    buffer = check(driver.cuMemAlloc(8))  # expect: leak-on-error
    load(path)
    check(driver.cuMemFree(buffer))
`,
    "an unresolved function that only borrows": `
def run():
    buffer = check(driver.cuMemAlloc(8))  # expect: leak
    inspect(buffer)
`,
    "a decorated function that only borrows": `
@timed
def clear(buffer):
    check(driver.cuMemsetD8(buffer, 0, 8))

def run():
    buffer = check(driver.cuMemAlloc(8))  # expect: leak
    clear(buffer)
`,
    "an object that is never closed": `
class Buffer:
    def __init__(self):
        self.pointer = check(driver.cuMemAlloc(8))

    def close(self):
        check(driver.cuMemFree(self.pointer))

def run():
    buffer = Buffer()  # expect: leak
`,
    "a release that an ExitStack repeats": `
import contextlib

def run():
    with contextlib.ExitStack() as stack:
        buffer = check(driver.cuMemAlloc(8))
        stack.callback(driver.cuMemFree, buffer)  # expect: double-release
        check(driver.cuMemFree(buffer))
`,
    ...casesFor(
      [
        ["pycuda.driver", "pycuda.driver.Device(0).make_context()"],
        ["numba.cuda", "numba.cuda.cudadrv.driver.driver.cuMemAlloc(8)"],
      ],
      "CUDA through %s",
      (module, call) => `
import ${module}

def run():
    ${call}  # expect: leak
`,
    ),
    "a kernel that calls a wrapper": `
def take():
    return check(driver.cuMemAlloc(8))

@jit
def run():
    buffer = take()  # expect: leak
`,
    "a function with a syntax error": `
def run():
    buffer = check(driver.cuMemAlloc(8))  # expect: leak
    total = = 1
`,
  }),
);
