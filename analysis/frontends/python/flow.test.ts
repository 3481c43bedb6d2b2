import { describe, expect, test } from "vitest";
import { checkFile } from "../../../rules/runner/check";
import { MemoryProject } from "../../../test/support/in-memory";
import { PYTHON_PRELUDE, testPythonFindings } from "../../../test/support/python";

describe("exceptions", () => {
  testPythonFindings({
    "finally runs on every way out": `def work(items):
    for item in items:
        buffer = check(driver.cuMemAlloc(item))
        try:
            if item == 1:
                continue
            if item == 2:
                break
            if item == 3:
                return check(driver.cuMemGetInfo())
            assert item < 9
        finally:
            driver.cuMemFree(buffer)
`,
    "a handler that releases and raises again": `def make(size):
    buffer = check(driver.cuMemAlloc(size))
    try:
        check(driver.cuMemsetD8(buffer, 0, size))
    except RuntimeError:
        driver.cuMemFree(buffer)
        raise
    return buffer
`,
    "a handler for another class": `def make(size):
    buffer = check(driver.cuMemAlloc(size))  # expect: leak-on-error
    try:
        check(driver.cuMemsetD8(buffer, 0, size))
    except ValueError:
        driver.cuMemFree(buffer)
        raise
    return buffer
`,
    "a handler that gives up after a call out of sight": `import far
def work(size):
    buffer = check(driver.cuMemAlloc(size))  # expect: leak-on-error
    try:
        far.compute(size)
    except OSError:
        return None
    driver.cuMemFree(buffer)
`,
    "a call out of sight does not raise by itself": `import far
def work(size):
    buffer = check(driver.cuMemAlloc(size))
    far.compute(buffer)
    driver.cuMemFree(buffer)
`,
    "handles that start as None": `def work(size):
    first = second = None
    try:
        first = check(driver.cuMemAlloc(size))
        second = check(driver.cuMemAlloc(size))
        check(driver.cuMemcpyDtoD(first, second, size))
    finally:
        if first:
            driver.cuMemFree(first)
        if second is not None:
            driver.cuMemFree(second)
`,
    "one loop releases several": `def work(size):
    first = second = 0
    try:
        first = check(runtime.cudaMalloc(size))
        second = check(runtime.cudaMalloc(size))
    finally:
        for one in (first, second):
            if one:
                runtime.cudaFree(one)
`,
    "a swallowed exception goes on after the with": `import contextlib, pytest
def work(size):
    buffer = check(driver.cuMemAlloc(size))
    with contextlib.suppress(RuntimeError):
        check(driver.cuMemsetD8(buffer, 0, size))
    with pytest.raises(RuntimeError):
        check(driver.cuMemsetD8(buffer, 0, size + 1))
    driver.cuMemFree(buffer)
`,
    "a borrowed context is not destroyed": `def work():
    context = check(driver.cuCtxGetCurrent())
    created = int(context) == 0
    if created:
        context = check(driver.cuCtxCreate(None, 0, 0))
    try:
        buffer = check(driver.cuMemGetInfo())
    finally:
        if created:
            driver.cuCtxDestroy(context)
`,
    "a context that is popped and destroyed": `def work():
    context = check(driver.cuCtxCreate(None, 0, 0))
    driver.cuCtxDestroy(check(driver.cuCtxPopCurrent()))
`,
    "destroying the context frees what is in it": `def work():
    context = check(driver.cuCtxCreate(None, 0, 0))
    try:
        buffer = check(driver.cuMemAlloc(4))
    finally:
        driver.cuCtxDestroy(context)
`,
  });
});

describe("generators", () => {
  const scoped = (decorator: string, mark: string): string => `import contextlib, pytest
@${decorator}
def stream():
    handle = check(driver.cuStreamCreate(0))${mark}
    yield handle
    driver.cuStreamDestroy(handle)

def user():
    with stream() as handle:
        check(driver.cuStreamSynchronize(handle))
`;
  testPythonFindings({
    "a context manager is left by the exceptions of its block": scoped(
      "contextlib.contextmanager",
      "  # expect: leak-on-error",
    ),
    "a fixture always runs to its end": scoped('pytest.fixture(scope="module")', ""),
    "what is yielded may be kept": `def buffers(sizes):
    for size in sizes:
        yield check(driver.cuMemAlloc(size))
`,
  });
});

describe("state", () => {
  testPythonFindings({
    "the device, the context stack and a capture": `def on_device(device):
    before = check(runtime.cudaGetDevice())
    check(runtime.cudaSetDevice(device))  # expect: state-not-restored
    check(runtime.cudaDeviceSynchronize())
    check(runtime.cudaSetDevice(before))

def in_context(context):
    check(driver.cuCtxPushCurrent(context))  # expect: state-not-restored
    check(driver.cuCtxSynchronize())
    check(driver.cuCtxPopCurrent())

def capture(stream, event):
    check(driver.cuStreamBeginCapture(stream, 0))  # expect: state-not-restored
    check(driver.cuEventRecord(event, stream))
    return check(driver.cuStreamEndCapture(stream))
`,
    "device 0 is not None": `def work(device):
    before = None
    try:
        before = check(runtime.cudaGetDevice())
        check(runtime.cudaSetDevice(device))
        check(runtime.cudaDeviceSynchronize())
    finally:
        if before is not None:
            runtime.cudaSetDevice(before)
`,
    "restored in finally, or by a class": `class Current:
    def __init__(self, context):
        self.context = context
    def __enter__(self):
        check(driver.cuCtxPushCurrent(self.context))
        return self
    def __exit__(self, *details):
        check(driver.cuCtxPopCurrent())

def work(context, device):
    before = check(runtime.cudaGetDevice())
    if before != device:
        check(runtime.cudaSetDevice(device))
    try:
        with Current(context):
            check(driver.cuCtxSynchronize())
    finally:
        if before != device:
            runtime.cudaSetDevice(before)
`,
  });
});

describe("releases", () => {
  testPythonFindings({
    "under the same question to a container as the acquisition": `def same(options, size):
    if "spill" in options:
        buffer = check(driver.cuMemAlloc(size))
    if "spill" not in options:
        return
    driver.cuMemFree(buffer)

def other(options, size):
    if "spill" in options:
        buffer = check(driver.cuMemAlloc(size))  # expect: leak
    if "tidy" in options:
        driver.cuMemFree(buffer)
`,
    "twice, late, and by the wrong call": `def twice(source):
    program = check(nvrtc.nvrtcCreateProgram(source, b"a", 0, [], []))
    try:
        nvrtc.nvrtcDestroyProgram(program)
    finally:
        nvrtc.nvrtcDestroyProgram(program)  # expect: double-release

def late(stream):
    check(driver.cuStreamDestroy(stream))
    check(driver.cuStreamSynchronize(stream))  # expect: use-after-release

def unfitting(size):
    staging = check(runtime.cudaMallocHost(size))
    runtime.cudaFree(staging)  # expect: mismatched-release

class Staging:
    def __init__(self, size):
        self.memory = check(driver.cuMemAllocHost(size))
    def close(self):
        driver.cuMemFree(self.memory)  # expect: mismatched-release
`,
    "a handle that is forgotten or made anew after its release": `def work(size):
    buffer = check(driver.cuMemAlloc(size))
    try:
        driver.cuMemFree(buffer)
        buffer = None
        buffer = check(driver.cuMemAlloc(size))
    finally:
        if buffer is not None:
            driver.cuMemFree(buffer)
`,
    "through another type, and by keyword": `import ctypes
def work(size, stream):
    address = int(check(driver.cuMemAlloc(size)))
    pointer = ctypes.c_void_p(address)
    driver.cuMemFreeAsync(hStream=stream, dptr=driver.CUdeviceptr(pointer.value))
`,
    "top-level code is a main function": `stream = check(driver.cuStreamCreate(0))  # expect: global-leak
buffer = check(driver.cuMemAlloc(4))
check(driver.cuMemsetD8(buffer, 0, 4))
check(driver.cuMemFree(buffer))
check(driver.cuMemFree(buffer))  # expect: double-release
`,
  });
});

describe("broken code", () => {
  const LEAK = "def lose():\n    stream = check(driver.cuStreamCreate(0))\n";

  test("costs only its own function, which is said", async () => {
    const memory = await MemoryProject.open({
      "app.py": `${PYTHON_PRELUDE}def half():\n    x = = driver.cuInit(0)\n\n${LEAK}`,
    });
    const { findings, skipped } = checkFile(memory.project, memory.path("app.py"));
    expect(findings.map(({ rule }) => rule)).toEqual(["skipped-function", "leak"]);
    expect(skipped).toMatchObject([{ name: "half", reason: "it has a syntax error" }]);
  });

  test("is said of the functions that an open bracket hides too", async () => {
    const memory = await MemoryProject.open({
      "app.py": `${PYTHON_PRELUDE}def half(n):\n    check(driver.cuMemsetD8(n\n\n${LEAK}\ndef plain():\n    pass\n`,
    });
    const { skipped } = checkFile(memory.project, memory.path("app.py"));
    expect(skipped.map(({ name }) => name)).toContain("lose");
    expect(skipped.map(({ name }) => name)).not.toContain("plain");
  });

  test("never fails inside, wherever the text ends", async () => {
    const text = `${PYTHON_PRELUDE}class A(B):\n    def __init__(self, *a, k=1):\n        try:\n            with x as (p, q): self.h = [check(driver.cuMemAlloc(n)) for n in a if n]\n        except (E, F) as e: raise\n        finally: del k\n${LEAK}`;
    const memory = await MemoryProject.open({ "app.py": "" });
    const reasons = new Set<string>();
    for (let length = PYTHON_PRELUDE.length; length <= text.length; length++) {
      memory.write(memory.path("app.py"), text.slice(0, length));
      const { skipped, findings } = checkFile(memory.project, memory.path("app.py"));
      for (const { reason } of skipped) reasons.add(reason);
      for (const finding of findings) if (finding.fixes.length === 0 && finding.fixError) reasons.add(finding.fixError);
    }
    expect([...reasons].filter((reason) => !reason.includes("syntax error"))).toEqual([]);
    expect(reasons).toContain("it has a syntax error");
  });
});

test("an edit to a helper in another module changes the findings of its users", async () => {
  const helper = (reaction: string): string =>
    `def sure(result):\n    if result[0]:\n        ${reaction}\n    return result[-1]\n`;
  const memory = await MemoryProject.open({
    "app.py": `from cuda.bindings import driver
from util import sure
def work():
    event = sure(driver.cuEventCreate(0))
    sure(driver.cuEventSynchronize(event))
    driver.cuEventDestroy(event)
`,
  });
  const rulesWith = (text: string | undefined): string[] => {
    memory.write(memory.path("util.py"), text);
    return memory.findings().map(({ rule }) => rule);
  };
  expect(
    [undefined, helper("raise OSError()"), helper("print()"), helper("assert False"), undefined].map(rulesWith),
  ).toEqual([[], ["leak-on-error"], [], ["leak-on-error"], []]);
});
