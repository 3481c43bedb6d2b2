import { describe } from "vitest";
import { testPythonFindings } from "../../../test/support/python";

/** The first function is right whatever the helper does; the second leaks if the helper raises. */
function using(helper: string, wrap: (call: string) => string, verdict = "  # expect: leak-on-error"): string {
  return `${helper}
def right(size):
    buffer = ${wrap("driver.cuMemAlloc(size)")}
    try:
        ${wrap("driver.cuMemsetD8(buffer, 0, size)")}
    finally:
        ${wrap("driver.cuMemFree(buffer)")}

def wrong(size):
    buffer = ${wrap("driver.cuMemAlloc(size)")}${verdict}
    ${wrap("driver.cuMemsetD8(buffer, 0, size)")}
    ${wrap("driver.cuMemFree(buffer)")}
`;
}

const wrapped = (call: string): string => `sure(${call})`;

describe("a helper means what its body does", () => {
  testPythonFindings({
    "it picks by length": using(
      `def sure(result):
    if result[0].value:
        raise RuntimeError("{}".format(result[0]))
    if len(result) == 1:
        return None
    elif len(result) == 2:
        return result[1]
    else:
        return result[1:]`,
      wrapped,
    ),
    "it slices, and reuses a name": using(
      `def sure(call):
    status, rest = call[0], call[1:]
    assert status == driver.CUresult.CUDA_SUCCESS, status
    if len(rest) == 1:
        rest = rest[0]
    return rest`,
      wrapped,
    ),
    "it asks for the type, and calls itself": using(
      `def sure(value):
    if isinstance(value, tuple):
        sure(value[0])
        return value[-1]
    elif isinstance(value, runtime.cudaError_t):
        if value != runtime.cudaError_t.cudaSuccess:
            raise RuntimeError(value)
    elif isinstance(value, driver.CUresult):
        if value is not driver.CUresult.CUDA_SUCCESS:
            raise RuntimeError(value)
    else:
        raise TypeError(value)`,
      wrapped,
    ),
    "it takes the tuple spread out": using(
      `def sure(status, value=None, *more):
    match status:
        case driver.CUresult.CUDA_SUCCESS:
            return value
        case _:
            raise RuntimeError(status)`,
      (call) => `sure(*${call})`,
    ),
    "it makes the call": using(
      `def sure(function, *args, **options):
    status, *values = function(*args, **options)
    if status not in (driver.CUresult.CUDA_SUCCESS, driver.CUresult.CUDA_ERROR_NOT_READY) or status:
        raise RuntimeError(function.__name__)
    return values[0] if values else None`,
      (call) => `sure(${call.replace("(", ", ")}`,
    ),
    "it is a static method": using(
      `class Errors:
    @staticmethod
    def sure(result):
        if result[0] > 0:
            raise RuntimeError()
        return result[1] if result[1:] else None`,
      (call) => `Errors.sure(${call})`,
    ),
    "it ends the process": using(
      `import sys
def sure(result):
    if result[0]:
        sys.exit(1)
    return result[-1]`,
      wrapped,
      "",
    ),
    "it only logs": using(
      `def sure(result):
    if result[0]:
        print("failed")
    return result[-1]`,
      wrapped,
      "",
    ),
    "it is out of sight, which is said where it matters": using(
      "from far import check_it",
      (call) => `check_it(${call})`,
      "",
    ).replace(/(def wrong.*\n.*\n.*)/, "$1  # expect: unknown-check"),
  });
});

describe("a test that cannot be read is taken to ask for a failure", () => {
  const tests = [
    'if status.name != "CUDA_SUCCESS":\n        raise OSError()',
    "if status != type(status)(0):\n        raise OSError()",
    "if status not in far.GOOD:\n        return",
    "if far.is_good(status):\n        driver.cuEventDestroy(event)\n    return",
    "assert far.is_good(status)",
  ];
  const body = (test: string): string => `def work(far):
    status, event = driver.cuEventCreate(0)
    ${test}
    driver.cuEventDestroy(event)
`;
  testPythonFindings({
    ...Object.fromEntries(tests.map((test) => [test, body(test)])),
    "but a test of a checked value goes both ways": `def work():
    event = check(driver.cuEventCreate(0))  # expect: leak
    if check(driver.cuDeviceGetCount()) > 1:
        return
    driver.cuEventDestroy(event)
`,
    "in a helper": using(
      `import far
def sure(result):
    if type(result[0]) is not driver.CUresult or far.is_broken():
        raise TypeError()
    if getattr(result[0], "value") != 0:
        raise RuntimeError()
    return result[-1]`,
      wrapped,
    ),
  });
});

describe("a status is followed", () => {
  testPythonFindings({
    "through a tuple in a variable": `def fill(size):
    made = driver.cuMemAlloc(size)  # expect: leak-on-error
    if made[0] != driver.CUresult.CUDA_SUCCESS:
        return False
    buffer = made[1]
    if driver.cuMemsetD8(buffer, 0, size)[0]:
        return False
    driver.cuMemFree(buffer)
    return True
`,
    "through a wrapper that returns the tuple": `def allocate(size):
    return driver.cuMemAlloc(size)

def right(size):
    status, buffer = allocate(size)
    if status:
        return
    driver.cuMemFree(buffer)

def also_right(size):
    driver.cuMemFree(check(allocate(size)))

def wrong(size):
    status, buffer = allocate(size)  # expect: leak
    assert not status
`,
    "into a nested helper": `def fill(size):
    def sure(status):
        if status != 0:
            raise RuntimeError(status)
    status, buffer = driver.cuMemAlloc(size)
    sure(status)
    status, event = driver.cuEventCreate(0)  # expect: leak
    try:
        sure(status)
    finally:
        driver.cuMemFree(buffer)
`,
    "into unittest's assertion": `import unittest
class Case(unittest.TestCase):
    def test_one(self):
        status, buffer = driver.cuMemAlloc(4)
        self.assertEqual(status, driver.CUresult.CUDA_SUCCESS)
        driver.cuMemFree(buffer)
`,
    "round a retry": `def allocate(size):
    for attempt in range(3):
        status, buffer = driver.cuMemAlloc(size)
        if status == driver.CUresult.CUDA_SUCCESS:
            break
    else:
        raise MemoryError()
    return buffer

def wait(stream):
    event = check(driver.cuEventCreate(0))
    while True:
        (status,) = driver.cuEventQuery(event)
        if status != driver.CUresult.CUDA_ERROR_NOT_READY:
            break
    driver.cuEventDestroy(event)
`,
  });
});
