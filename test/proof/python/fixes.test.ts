import { describe, expect, test } from "vitest";
import { fixSources } from "../../support/in-memory";
import { PYTHON_PRELUDE } from "../../support/python";
import { randomPython } from "./generate";
import { harmsOf, judge, observe, type Runs } from "./judge";

function program(body: string, before = ""): string {
  return `${PYTHON_PRELUDE}${before}\ndef run(first, second, registry):\n    ${body.replaceAll("\n", "\n    ")}\n`;
}

const outcomesOf = (runs: Runs = {}): string[] => [...new Set(Object.values(runs).map(({ outcome }) => outcome))];

describe("the judge", () => {
  const RIGHT =
    "buffer = check(driver.cuMemAlloc(1))\ncheck(driver.cuMemsetD8(buffer, 0, 1))\ndriver.cuMemFree(buffer)";
  test.each([
    ["a second release", `${RIGHT}\ndriver.cuMemFree(buffer)`, /released memory/],
    ["a borrowed context that is destroyed", `${RIGHT}\ndriver.cuCtxDestroy(driver.CUcontext(0))`, /must not release/],
    ["another result", `${RIGHT}\nreturn 1`, /became "returns 1"/],
    ["a new leak", RIGHT.replace("driver.cuMemFree", "id"), /more is lost/],
  ])("notices %s", (_, wrong, harm) => {
    const [before = {}, after = {}] = observe([program(RIGHT), program(wrong)]);
    expect(harmsOf(before, after).join()).toMatch(harm);
  });
});

test.each([
  { unsafe: false, share: 0.5 },
  { unsafe: true, share: 0.8 },
])("random functions come to no harm, and lose less (unsafe fixes: $unsafe)", async ({ unsafe, share }) => {
  const verdicts = await judge(
    Array.from({ length: 40 }, (_, seed) => randomPython(seed)),
    unsafe,
  );
  expect(verdicts.filter(({ harms }) => harms.length > 0)).toEqual([]);
  const [before = 0, after = 0] = (["lostBefore", "lostAfter"] as const).map((key) =>
    verdicts.reduce((sum, one) => sum + one[key], 0),
  );
  expect(before - after).toBeGreaterThan(before * share);
});

test.each([
  [
    "a capture",
    program(`stream = check(driver.cuStreamCreate(0))
check(driver.cuStreamBeginCapture(stream, 0))
check(driver.cuLaunchKernel(stream))
graph = check(driver.cuStreamEndCapture(stream))
driver.cuStreamDestroy(stream)
return graph, 1`),
  ],
  [
    "a class",
    program(
      "Timer().close()",
      `class Timer:
    def __init__(self):
        self.start = check(driver.cuEventCreate(0))
        self.stop = check(driver.cuEventCreate(0))
        check(driver.cuEventRecord(self.start))
    def close(self):
        driver.cuEventDestroy(self.start)`,
    ),
  ],
  [
    "a context manager",
    program(
      "with scratch() as buffer:\n    check(driver.cuMemsetD8(buffer, 0, 1))",
      `import contextlib
@contextlib.contextmanager
def scratch():
    buffer = check(driver.cuMemAlloc(1))
    yield buffer
    driver.cuMemFree(buffer)`,
    ),
  ],
])("%s loses nothing after its fixes", async (_, source) => {
  const [verdict] = await judge([source], true);
  expect(verdict).toMatchObject({ harms: [], unconfirmed: [], lostAfter: 0 });
  expect(verdict?.lostBefore).toBeGreaterThan(0);
});

test.each([
  [
    "a null context",
    "_, context = driver.cuCtxGetCurrent()\nreturn (not context), first",
    ["returns [True, False]", "returns [False, True]", "returns [True, True]"],
  ],
  ["a result tuple", "return driver.cuInit(0) == driver.CUresult.CUDA_SUCCESS", ["returns True", "returns False"]],
  [
    "an unknown code",
    "return driver.cuGetErrorName(1)[1].decode()",
    ["returns CUDA_ERROR_UNKNOWN", "returns unknown error"],
  ],
])("the fix for %s gives the answers that were meant", async (_, body, outcomes) => {
  const fixed = await fixSources({ "case.py": program(body) }, { unsafe: false });
  expect(fixed["case.py"]).not.toBe(program(body));
  expect(outcomesOf(observe([fixed["case.py"] ?? ""])[0])).toEqual(outcomes);
});
