import { testPythonFindings, testPythonFixes } from "../../../test/support/python";

testPythonFindings({
  "a handle that may be null": `def current():
    return check(driver.cuCtxGetCurrent())
def tests(stream: driver.CUstream):
    context = current()
    assert context  # expect: handle-truthiness
    if context == 0:  # expect: handle-truthiness
        return context or None  # expect: handle-truthiness
    return 1 if stream else 0  # expect: handle-truthiness
`,
  "an attribute that starts null": `class Buffer:
    def __init__(self):
        self.pointer = driver.CUdeviceptr(0)
    def close(self):
        if self.pointer:  # expect: handle-truthiness
            driver.cuMemFree(self.pointer)
`,
  "None is no sign of a missing context": `def ensure():
    context = check(driver.cuCtxGetCurrent())
    if context is None:  # expect: handle-truthiness
        context = check(driver.cuCtxCreate(None, 0, 0))
    return context
`,
  "truth that tells a handle from None": `def work(size, stream: driver.CUstream = None):
    status, buffer = driver.cuMemAlloc(size)
    if not buffer:
        return None
    if not stream:
        stream = driver.CUstream(0)
    return buffer, stream
`,
  "truth beside a test that works": `def one():
    context = check(driver.cuCtxGetCurrent())
    return context and int(context) != 0
def other():
    context = check(driver.cuCtxGetCurrent())
    return bool(context) and context != driver.CUcontext(0)
`,
});

testPythonFixes({
  "the test keeps its sense": [
    "def f():\n    return 1 if check(driver.cuCtxGetCurrent()) else 0\n",
    "def f():\n    return 1 if int(check(driver.cuCtxGetCurrent())) != 0 else 0\n",
  ],
  "a call that may have failed gives None": [
    "def f(on):\n    _, context = driver.cuCtxGetCurrent()\n    return on and not context\n",
    "def f(on):\n    _, context = driver.cuCtxGetCurrent()\n    return on and (context is None or int(context) == 0)\n",
  ],
  "a handle that is also the value has none": ["def f(other):\n    return check(driver.cuCtxGetCurrent()) or other\n"],
});
