import { beforeAll, describe, expect, test } from "vitest";
import { compareRuns, type Comparison } from "./compare";
import { printFigures } from "./figures";
import { generateProgram } from "./generate/cases";
import { CHECKS_HEADER } from "./generate/checks";
import { judgeFixes, judgeVerdicts } from "./judge";
import { observe, runsOf } from "./observe";
import { leakingLines, type Behaviour, type Program } from "./program";

const ALLOCATE = "void* memory = 0; CUDA_TRY(cudaMalloc(&memory, BYTES));";
const FILL = "cudaError_t error = cudaMemset(memory, 0, BYTES);";

/** Bodies of C functions. The first statement is on line 3. */
const BODIES = {
  leaky: [ALLOCATE, "CUDA_TRY(cudaMemset(memory, 0, BYTES));", "cudaFree(memory); return 0;"],
  mended: [ALLOCATE, FILL, "cudaFree(memory); return error;"],
  freed_twice: [ALLOCATE, FILL, "cudaFree(memory); cudaFree(memory); return error;"],
  freed_early: [ALLOCATE, "cudaFree(memory);", FILL, "return error;"],
  never_freed: [ALLOCATE, FILL, "return error;"],
  other_result: [ALLOCATE, FILL, "cudaFree(memory); return error ? -1 : 0;"],
  reordered: ["cudaMemset(0, 0, BYTES);", ALLOCATE, "cudaFree(memory); return 0;"],
  null_stream: ["cudaStream_t stream = 0; cudaStreamCreate(&stream); return cudaStreamDestroy(stream);"],
  wild_event: ["return cudaEventDestroy((cudaEvent_t)0xfefefefe);"],
  dying: [ALLOCATE, "CUDA_MUST(cudaMemset(memory, 0, BYTES));", "cudaFree(memory); return 0;"],
  failed_release: [
    ALLOCATE,
    "cudaEvent_t event; if (!cudaEventCreate(&event)) CUDA_TRY(cudaEventDestroy(event));",
    "cudaFree(memory); return 0;",
  ],
  device: ["CUDA_TRY(cudaSetDevice(1));", "CUDA_TRY(cudaDeviceSynchronize());", "return cudaSetDevice(0);"],
  warning: ["int unused; return 0;"],
};
type Name = keyof typeof BODIES;

function source(name: string, body: readonly string[]): string {
  return ['#include "checks.h"', `int ${name}(void) {`, ...body, "}", ""].join("\n");
}

function programOf(names: readonly Name[]): Program {
  return {
    files: {
      "checks.h": CHECKS_HEADER,
      ...Object.fromEntries(names.map((name) => [`${name}.c`, source(name, BODIES[name])])),
    },
    cases: names.map((name) => ({ path: `${name}.c`, driver: `return ${name}();` })),
  };
}

describe("the proof harness", () => {
  let seen: Map<string, Behaviour>;
  beforeAll(async () => {
    seen = await observe(programOf(Object.keys(BODIES) as Name[]));
  });
  const leaks = (name: Name): number[] => [...leakingLines(runsOf(seen, `${name}.c`))];
  const faults = (name: Name): string[] => runsOf(seen, `${name}.c`).flatMap((run) => run.faults);
  const compare = (before: Name, after: Name): Comparison =>
    compareRuns(runsOf(seen, `${before}.c`), runsOf(seen, `${after}.c`));

  test("books a leak, or a changed state, to the line that acquired it", () => {
    expect(leaks("leaky")).toEqual([3]);
    expect(leaks("device")).toEqual([3]);
  });

  test.each(["mended", "dying", "failed_release"] as const)("finds no leak in %s", (name) => {
    expect(leaks(name)).toEqual([]);
  });

  test("notices the release of a null or an uninitialised handle", () => {
    expect(faults("null_stream")).toEqual(["release of null in cudaStreamDestroy"]);
    expect(faults("wild_event")).toEqual(["release of an uninitialised handle in cudaEventDestroy"]);
  });

  test("takes a warning for a broken build, of that case alone", () => {
    expect([...seen].filter(([, behaviour]) => "buildError" in behaviour).map(([path]) => path)).toEqual(["warning.c"]);
  });

  test("accepts a good fix, and sees through one that does nothing", () => {
    expect(compare("leaky", "mended")).toEqual({ removed: [3], remaining: [], harms: [] });
    expect(compare("leaky", "leaky")).toEqual({ removed: [], remaining: [3], harms: [] });
  });

  test.each([
    ["freed_twice", "double release"],
    ["freed_early", "use after release"],
    ["never_freed", "new leak"],
    ["other_result", "returned -1 instead of returned 2"],
    ["reordered", "the other calls changed"],
  ] as const)("rejects the fix %s", (name, harm) => {
    expect(compare("leaky", name).harms).toContainEqual(expect.stringContaining(harm));
  });

  test("tells missed leaks from false alarms", async () => {
    const findings = ["leaky.c", "mended.c"].map((path) => ({ rule: "leak-on-error", path, line: 3 }));
    expect(
      await judgeVerdicts(programOf(["leaky", "mended", "device"]), seen, () => Promise.resolve(findings)),
    ).toEqual({
      acquisitions: 3,
      leaking: 2,
      missed: [{ path: "device.c", line: 3 }],
      falseAlarms: [{ path: "mended.c", line: 3 }],
    });
  });

  test("counts the leaks of a broken build as remaining", async () => {
    const fixed = { "leaky.c": source("leaky", BODIES.mended), "device.c": source("device", BODIES.warning) };
    const judgement = await judgeFixes(programOf(["leaky", "device"]), seen, () => Promise.resolve(fixed), {
      unsafe: true,
    });
    expect(judgement).toMatchObject({
      leaks: 2,
      remaining: [{ path: "device.c", line: 3 }],
      brokenBuilds: [{ path: "device.c" }],
      addedFaults: [],
    });
  });
});

describe("the generator", () => {
  test("makes a case from its seed alone", () => {
    expect(generateProgram(0, 10).files).toMatchObject(generateProgram(7, 3).files);
  });

  test("makes correct and leaking cases, which compile cleanly and have no other fault", async () => {
    const program = generateProgram(1, 40);
    const seen = await observe(program);
    const cases = program.cases.map(({ path }) => runsOf(seen, path));
    expect(cases.flat().flatMap((run) => run.faults)).toEqual([]);
    const leaking = cases.filter((runs) => leakingLines(runs).size > 0).length;
    expect(leaking).toBeGreaterThan(8);
    expect(leaking).toBeLessThan(32);
  });
});

test("the figures fail an engine that reports nothing", async () => {
  const lines: string[] = [];
  const engine = { checkSources: () => Promise.resolve([]), fixSources: () => Promise.resolve({}) };
  expect(await printFigures(["--count", "2", "--verdicts-only"], engine, (line) => lines.push(line))).toBe(false);
  expect(lines.at(-1)).toMatch(/^verdicts: .* [1-9]\d* missed, 0 false alarms$/);
});
