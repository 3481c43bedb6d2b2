/** Every marked case is also checked with the prefilters off. These are the ones that stretch them. */
import { describe } from "vitest";
import { PYTHON_PRELUDE, testPythonFindings } from "../../test/support/python";
import { testFindings } from "../../test/support/rule-cases";

const TAKE = "void* take0() { void* made; if (cudaMalloc(&made, 8)) abort(); return made; }\n";
const wrapper = (level: number): string => `void* take${level}() { return take${level - 1}(); }\n`;
const losing = (call: string): string => `void lose() { void* lost = ${call}; } // expect: leak\n`;

describe("the prefilters keep a leak", () => {
  testFindings(["leak"], {
    "behind as many wrappers as are followed": TAKE + [1, 2, 3].map(wrapper).join("") + losing("take3()"),
    "behind a wrapper in a file that spells no CUDA": {
      "device.cu": TAKE,
      "pool.cc": wrapper(1),
      "user.cc": losing("take1()"),
    },
    "behind macros and wrappers in turn": {
      "device.h": `${TAKE}#define TAKE_A() take0()\n#define TAKE_B() TAKE_A()\n#define TAKE_C() TAKE_B()\n#define TAKE() TAKE_C()\n`,
      "user.cc": `#include "device.h"\n${losing("TAKE()")}`,
    },
    "behind a macro that only renames the call": {
      "names.h": "#define gpuMalloc cudaMalloc\n",
      "user.cc": '#include "names.h"\nvoid lose() { void* lost; gpuMalloc(&lost, 8); } // expect: leak',
    },
    "behind a macro that pastes the call's name": {
      "names.h": "#define GPU(name) cuda##name\n",
      "user.cc": '#include "names.h"\nvoid lose() { void* lost; GPU(Malloc)(&lost, 8); } // expect: leak',
    },
    "behind a wrapper whose name many files define": {
      ...Object.fromEntries(
        Array.from({ length: 15 }, (_, n) => [`other${n}.cc`, "static void* take0() { return 0; }"]),
      ),
      "device.h": TAKE,
      "user.cc": `#include "device.h"\n${losing("take0()")}`,
    },
    "behind a wrapper that each of many files has for itself": {
      "device.h": TAKE,
      ...Object.fromEntries(
        Array.from({ length: 15 }, (_, n) => [
          `user${n}.cc`,
          `#include "device.h"\nstatic ${wrapper(1)}${losing("take1()")}`,
        ]),
      ),
    },
    "of a call through a loaded pointer": {
      "a.cc": "void lose() { CUdeviceptr lost; p_cuMemAlloc(&lost, 8); } // expect: leak",
    },
    "of a call with template arguments": {
      "a.cc": "void lose() { float* lost; cudaMalloc<float>(&lost, 8); } // expect: leak",
    },
  });
});

describe("the prefilters keep a mismatch", () => {
  testFindings(["mismatched-release"], {
    "of host memory beside a wrapper": `${TAKE}void* stage() {
      float* copy = new float[4];
      delete copy; // expect: mismatched-release
      return take0();
    }`,
  });
});

describe("the prefilters keep a leak in Python", () => {
  const wrappers = [1, 2, 3].map((level) => `def take${level}():\n    return take${level - 1}()\n`).join("");
  testPythonFindings({
    "behind as many wrappers as are followed": {
      "app.py": `${PYTHON_PRELUDE}def take0():\n    return check(driver.cuMemAlloc(8))\n${wrappers}def lose():\n    lost = take3()  # expect: leak\n`,
    },
  });
});
