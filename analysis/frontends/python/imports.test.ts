import { describe } from "vitest";
import { testPythonFindings } from "../../../test/support/python";

const leaking = (imports: string, module = "cu."): Record<string, string> => ({
  "app.py": `${imports}
def probe():
    status, stream = ${module}cuStreamCreate(0)  # expect: leak
    assert not status
`,
});

const HELPER = `def must(result):
    if result[0].value:
        raise RuntimeError(result[0])
    return result[1] if len(result) == 2 else None
`;

const usingHelper = (imports: string, helper: string): string => `from cuda.bindings import driver
${imports}
def clear(size):
    buffer = ${helper}(driver.cuMemAlloc(size))  # expect: leak-on-error
    ${helper}(driver.cuMemsetD8(buffer, 0, size))
    driver.cuMemFree(buffer)
`;

describe("the bindings are found", () => {
  testPythonFindings({
    "under an alias": leaking("import cuda.bindings.driver as cu"),
    "by their whole name": leaking("import cuda.bindings.driver", "cuda.bindings.driver."),
    "through their package": leaking("from cuda import bindings", "bindings.driver."),
    "under their old name": leaking("from cuda import cuda as cu, cudart"),
    "as single functions": leaking("from cuda.bindings.driver import cuInit, cuStreamCreate", ""),
    "after a star": leaking("from cuda.bindings.driver import *", ""),
    "with a fallback to the old name": leaking(
      "try:\n    from cuda.bindings import driver as cu\nexcept ImportError:\n    from cuda import cuda as cu",
    ),
    "with a fallback to None": leaking(
      "try:\n    import cuda.bindings.driver as cu\nexcept ImportError:\n    cu = None",
    ),
    "when imported by a string": leaking('import importlib\ncu = importlib.import_module("cuda.bindings.driver")'),
    "through a function that imports them": leaking(
      "def load():\n    from cuda.bindings import driver\n    return driver",
      "load().",
    ),
    "when a function fills a global": leaking(
      "cu = None\ndef load():\n    global cu\n    from cuda.bindings import driver as cu",
    ),
    "through a module of the project": {
      ...leaking("from pkg.compat import cu"),
      "pkg/__init__.py": "",
      "pkg/compat.py": "from cuda.bindings import driver as cu",
    },
    "inside a function, and in an attribute": {
      "app.py": `class Probe:
    def __init__(self):
        from cuda.bindings import runtime
        self.api = runtime
    def run(self):
        status, event = self.api.cudaEventCreate()  # expect: leak
        assert not status
`,
    },
  });
});

describe("other things of the same name are left alone", () => {
  testPythonFindings({
    "another library loaded with ctypes": {
      "app.py": `import ctypes
cu = ctypes.CDLL("libstub.so")
def start(out):
    if cu.cuInit(0) != 0:
        raise OSError()
    cu.cuStreamCreate(out, 0)
`,
    },
    "a parameter that hides the module": `def start(driver):
    return driver.cuInit(0) == 0
`,
    "a struct that is named like a function": `def describe():
    runtime.cudaResourceDesc()
`,
    "circular imports": {
      "one.py": "from two import cu\ndef f():\n    cu.cuStreamCreate(0)\n",
      "two.py": "from one import cu\n",
    },
  });
});

describe("a check helper is found", () => {
  testPythonFindings({
    "beside a script": { "util.py": HELPER, "app.py": usingHelper("from util import must", "must") },
    "by a relative import": {
      "pkg/__init__.py": "",
      "pkg/util.py": HELPER,
      "pkg/sub/app.py": usingHelper("from .. import util", "util.must"),
    },
    "through a package that passes it on": {
      "src/pkg/__init__.py": "from .util import *",
      "src/pkg/util.py": HELPER,
      "app.py": usingHelper("from pkg import must as sure", "sure"),
    },
    "through a package that imports its own module": {
      "pkg/__init__.py": "from . import util",
      "pkg/util.py": HELPER,
      "app.py": usingHelper("import pkg", "pkg.util.must"),
    },
    "by its well-known name": { "app.py": usingHelper("from elsewhere import checkCudaErrors", "checkCudaErrors") },
  });
});
