import { expect, test } from "vitest";
import { checkSources, fixSources } from "../../test/support/in-memory";
import { PYTHON_PRELUDE, testPythonFixes } from "../../test/support/python";

testPythonFixes({
  "the release moves into finally with its comment, and strings stay as they are": [
    `def build(source):
    program = check(nvrtc.nvrtcCreateProgram(source, b"k", 0, [], []))
    banner = f"""one
    {source}
three"""
    check(nvrtc.nvrtcCompileProgram(program, 0, []))

    # Done with it.
    check(nvrtc.nvrtcDestroyProgram(program))  # checked
    return banner
`,
    `def build(source):
    program = check(nvrtc.nvrtcCreateProgram(source, b"k", 0, [], []))
    try:
        banner = f"""one
    {source}
three"""
        check(nvrtc.nvrtcCompileProgram(program, 0, []))
    finally:
        # Done with it.
        check(nvrtc.nvrtcDestroyProgram(program))  # checked
    return banner
`,
  ],
  "the block starts after the check, and repeated releases go": [
    `def fill(size):
    status, buffer = driver.cuMemAlloc(size)
    if status:
        return False
    if size % 4:
        driver.cuMemFree(buffer)
        raise ValueError(size)
    check(driver.cuMemsetD8(buffer, 0, size))
    driver.cuMemFree(buffer)
`,
    `def fill(size):
    status, buffer = driver.cuMemAlloc(size)
    if status:
        return False
    try:
        if size % 4:
            raise ValueError(size)
        check(driver.cuMemsetD8(buffer, 0, size))
    finally:
        driver.cuMemFree(buffer)
`,
  ],
  "two resources nest": [
    `def copy(size):
    one = check(driver.cuMemAlloc(size))
    other = check(driver.cuMemAlloc(size))
    check(driver.cuMemcpyDtoD(one, other, size))
    driver.cuMemFree(one)
    driver.cuMemFree(other)
`,
    `def copy(size):
    one = check(driver.cuMemAlloc(size))
    try:
        other = check(driver.cuMemAlloc(size))
        try:
            check(driver.cuMemcpyDtoD(one, other, size))
        finally:
            driver.cuMemFree(other)
    finally:
        driver.cuMemFree(one)
`,
  ],
  "what is returned is released only on an exception": [
    `def make(size, stream):
    if stream is None:
        buffer = check(driver.cuMemAlloc(size))
    else:
        buffer = check(driver.cuMemAllocAsync(size, stream))
    check(driver.cuMemsetD8(buffer, 0, size))
    return buffer
`,
    `def make(size, stream):
    if stream is None:
        buffer = check(driver.cuMemAlloc(size))
    else:
        buffer = check(driver.cuMemAllocAsync(size, stream))
    try:
        check(driver.cuMemsetD8(buffer, 0, size))
    except BaseException:
        driver.cuMemFree(buffer)
        raise
    return buffer
`,
  ],
  "a flag spares a borrowed context": [
    `def free_memory():
    context = check(driver.cuCtxGetCurrent())
    if int(context) == 0:
        context = check(driver.cuCtxCreate(None, 0, 0))
    return check(driver.cuMemGetInfo())
`,
    `def free_memory():
    context = check(driver.cuCtxGetCurrent())
    owns_context = False
    try:
        if int(context) == 0:
            context = check(driver.cuCtxCreate(None, 0, 0))
            owns_context = True
        return check(driver.cuMemGetInfo())
    finally:
        if owns_context:
            driver.cuCtxDestroy(context)
`,
  ],
  "a context that is made for the caller stays": [
    `def start():
    check(driver.cuInit(0))
    context = check(driver.cuCtxCreate(None, 0, 0))
`,
  ],
  "the loop that releases a list moves": [
    `def work(count):
    events = []
    for _ in range(count):
        events.append(check(driver.cuEventCreate(0)))
    for event in events:
        driver.cuEventDestroy(event)
`,
    `def work(count):
    events = []
    try:
        for _ in range(count):
            events.append(check(driver.cuEventCreate(0)))
    finally:
        for event in events:
            driver.cuEventDestroy(event)
`,
  ],
  "a context manager cleans up after its block": [
    `import contextlib
@contextlib.contextmanager
def current(context):
    check(driver.cuCtxPushCurrent(context))
    yield
    check(driver.cuCtxPopCurrent())
`,
    `import contextlib
@contextlib.contextmanager
def current(context):
    check(driver.cuCtxPushCurrent(context))
    try:
        yield
    finally:
        check(driver.cuCtxPopCurrent())
`,
  ],
  "a capture is ended, and its graph destroyed": [
    `def record(stream, event):
    check(driver.cuStreamBeginCapture(stream, 0))
    check(driver.cuEventRecord(event, stream))
    return check(driver.cuStreamEndCapture(stream))
`,
    `def record(stream, event):
    check(driver.cuStreamBeginCapture(stream, 0))
    try:
        check(driver.cuEventRecord(event, stream))
    except BaseException:
        driver.cuGraphDestroy(driver.cuStreamEndCapture(stream)[1])
        raise
    return check(driver.cuStreamEndCapture(stream))
`,
  ],
  "a constructor undoes, and close gets the missing release": [
    `class Timer:
    def __init__(self):
        self.start = check(driver.cuEventCreate(0))
        self.stop = check(driver.cuEventCreate(0))

    def close(self):
        driver.cuEventDestroy(self.start)
`,
    `class Timer:
    def __init__(self):
        self.start = check(driver.cuEventCreate(0))
        try:
            self.stop = check(driver.cuEventCreate(0))
        except BaseException:
            driver.cuEventDestroy(self.start)
            raise

    def close(self):
        driver.cuEventDestroy(self.start)
        if self.stop is not None:
            driver.cuEventDestroy(self.stop)
            self.stop = None
`,
  ],
  "a kernel, or a list, is never taken for the handle in it": [
    `def load(image):
    _, module = driver.cuModuleLoadData(image)
    _, kernel = driver.cuModuleGetFunction(module, b"k")
    return kernel
def work(image):
    kernel = load(image)
    events = [check(driver.cuEventCreate(0))]
    check(driver.cuLaunchKernel(kernel, events[0]))
`,
  ],
  "statements that share a line are left alone": [
    `def fill(size):
    buffer = check(driver.cuMemAlloc(size)); check(driver.cuMemsetD8(buffer, 0, size)); driver.cuMemFree(buffer)
`,
  ],
  "a handler further out that releases too is left alone": [
    `def fill(size, strict):
    try:
        buffer = check(driver.cuMemAlloc(size))
        assert not strict
        driver.cuMemFree(buffer)
    except KeyError:
        driver.cuMemFree(buffer)
`,
  ],
});

test("a release joins the import of its acquisition", async () => {
  const before =
    "from cuda.bindings.driver import cuStreamCreate\r\ndef probe():\r\n\t_, stream = cuStreamCreate(0)\r\n";
  const { "app.py": after } = await fixSources({ "app.py": before }, { unsafe: true });
  expect(after).toBe(`${before.replace("\r", ", cuStreamDestroy\r")}\tcuStreamDestroy(stream)\r\n`);
});

test.each([
  ["safe", "check(driver.cuMemsetD8(buffer, 0, 1))\n    driver.cuMemFree(buffer)"],
  ["unsafe", "check(driver.cuMemsetD8(buffer, 0, 1))"],
  ["unsafe", "far.use(buffer)\n    check(driver.cuCtxSynchronize())\n    driver.cuMemFree(buffer)"],
])("the fix is %s after: %s", async (safety, rest) => {
  const text = `${PYTHON_PRELUDE}def work(far):\n    buffer = check(driver.cuMemAlloc(1))\n    ${rest}\n`;
  expect((await checkSources({ "app.py": text })).map(({ fixes }) => fixes[0]?.safety)).toEqual([safety]);
});

test("the release of a pitched allocation takes the pointer in it", async () => {
  const text = `${PYTHON_PRELUDE}def work(extent):\n    volume = check(runtime.cudaMalloc3D(extent))\n    check(runtime.cudaDeviceSynchronize())\n    runtime.cudaFree(volume.ptr)\n    return 0\n`;
  const forgotten = text.replace("    runtime.cudaFree(volume.ptr)\n", "");
  for (const source of [text, forgotten]) {
    const { "app.py": fixed } = await fixSources({ "app.py": source }, { unsafe: true });
    expect(fixed).toMatch(/finally:\n +runtime\.cudaFree\(volume\.ptr\)/);
  }
});
