/** Compiles and runs a case of each fix outside the leak rules, before and after. */
import { beforeAll, describe, expect, test } from "vitest";
import { checkSources, fixSources } from "../support/in-memory";
import { observe, runsOf } from "./observe";
import type { Behaviour, Run } from "./program";

const HEADER = `#pragma once
#include <cuda_runtime.h>
#include <stdio.h>
#include <stdexcept>
#define CHECK(call) do { if ((call) != cudaSuccess) throw std::runtime_error("check"); } while (0)
`;

/** What the fake runtime lacks. The analysis does not see it, as it would not see the real headers. */
const STAND_INS = `
struct cudaLaunchConfig_t { size_t dynamicSmemBytes; };
enum { cudaFuncAttributeMaxDynamicSharedMemorySize };
inline cudaError_t cudaFuncSetAttribute(const void*, int, size_t) { return cudaDeviceSynchronize(); }
inline cudaError_t cudaPeekAtLastError() { return cudaErrorInvalidValue; }
inline void kernel() {}
`;

interface FixCase {
  readonly source: string;
  readonly driver: string;
  /** Whether the runs show the fault. Absent where one thread, or this runtime, cannot show it. */
  readonly showsFault?: (runs: readonly Run[]) => boolean;
}

const someRun =
  (holds: (run: Run) => boolean) =>
  (runs: readonly Run[]): boolean =>
    runs.some(holds);
const callsTwice = someRun(({ calls }) => calls.length > 1);
const hidesFailure = someRun(({ failing, outcome }) => failing.startsWith("call") && outcome === "returned 0");

const CASES: Readonly<Record<string, FixCase>> = {
  "mismatched-release": {
    source: "void mismatch() { void* p; CHECK(cudaMallocHost(&p, 8)); cudaFree(p); }",
    driver: "mismatch(); return 0;",
    showsFault: someRun(({ faults }) => faults.length > 0),
  },
  "wrong-status": {
    source: "int twice() { if (cudaGetLastError() != cudaSuccess) return cudaGetLastError(); return 0; }",
    driver: "return twice();",
    showsFault: callsTwice,
  },
  "call-in-assert": {
    source: `#include <assert.h>
void asserted() {
  assert(cudaDeviceSynchronize() == cudaSuccess);
  assert(cudaDeviceSynchronize() == cudaSuccess);  // again
}`,
    driver: "asserted(); return 0;",
    showsFault: someRun(({ calls }) => calls.length < 2),
  },
  "repeated-call": {
    source: `#define PASS(call) \\
  if ((call) != cudaSuccess) return (call)
int repeated(bool wanted) { if (wanted) PASS(cudaDeviceSynchronize()); return 0; }`,
    driver: "return repeated(first);",
    showsFault: callsTwice,
  },
  "unchecked-call": {
    source: "void dropped() { CHECK(cudaDeviceSynchronize()); cudaDeviceSynchronize(); }",
    driver: "dropped(); return 0;",
    showsFault: hidesFailure,
  },
  "unchecked-launch": {
    source: "void launched() {\n  kernel<<<1, 1>>>();\n  CHECK(cudaDeviceSynchronize());\n}",
    driver: "launched(); return 0;",
    showsFault: someRun(({ calls }) => !calls.join().includes("cudaGetLastError")),
  },
  "stale-error": {
    source: `int recovered() {
  if (cudaDeviceSynchronize() != cudaSuccess) {
    fflush(stdout);
  }
  kernel<<<1, 1>>>();
  return cudaGetLastError();
}`,
    driver: "return recovered();",
    showsFault: (runs) => runs.find(({ failing }) => failing.startsWith("call"))?.outcome !== "returned 0",
  },
  "sticky-attribute": {
    source: `void plan(size_t bytes, cudaLaunchConfig_t& config) {
  CHECK(cudaFuncSetAttribute(nullptr, cudaFuncAttributeMaxDynamicSharedMemorySize, bytes));
  config.dynamicSmemBytes = bytes;
}`,
    driver: "cudaLaunchConfig_t config; plan(8, config); return 0;",
    showsFault: someRun(({ calls }) => calls.length > 0),
  },
  "needless-const-cast": {
    source:
      "int cast(int* to, const int* from) { int* p = const_cast<int*>(from); return cudaMemcpy(to, p, 4, cudaMemcpyDefault); }",
    driver: "return cast(nullptr, nullptr);",
  },
  "signed-size": {
    source: "void reserve(cudaLaunchConfig_t& config, int bytes) { config.dynamicSmemBytes = bytes; }",
    driver: "cudaLaunchConfig_t config; reserve(config, count); return config.dynamicSmemBytes;",
  },
  "copyable-owner": {
    source: `#include <type_traits>
struct Mark {
  ~Mark() { if (event) cudaEventDestroy(event); }
  cudaEvent_t event = nullptr;
};`,
    driver: "Mark mark; return first && std::is_copy_constructible<Mark>::value;",
    showsFault: someRun(({ outcome }) => outcome === "returned 1"),
  },
  // Its one object outlives the runs, so the fake runtime must not see it acquire.
  "racy-lazy-init": {
    source: `struct Lane {
  Lane(const Lane&) = delete;
  explicit Lane(bool real) { if (real) CHECK(cudaStreamCreate(&stream)); }
  ~Lane() { if (stream) cudaStreamDestroy(stream); }
  cudaStream_t stream = nullptr;
};
static Lane* lane = nullptr;
Lane* shared_lane() {
  if (!lane) lane = new Lane(false);
  return lane;
}`,
    driver: "return shared_lane() && shared_lane() == shared_lane();",
  },
  "global-leak": {
    source: `struct Pool {
  Pool(const Pool&) = delete;
  Pool() { CHECK(cudaMalloc(&memory, 8)); }
  ~Pool() { cudaFree(memory); }
  void* memory;
};
static Pool* pool = NULL;
void open_pool() { pool = new Pool(); }
bool is_open() { return pool != NULL && (*pool).memory && pool->memory; }`,
    driver: "return is_open();",
  },
};

const pathOf = (rule: string): string => `${rule.replaceAll("-", "_")}.cpp`;
const ORIGINAL = Object.fromEntries(
  Object.entries(CASES).map(([rule, { source }]) => [pathOf(rule), `#include "check.h"\n${source}\n`]),
);

function run(files: Readonly<Record<string, string>>): Promise<Map<string, Behaviour>> {
  const forHost = Object.entries(files).map(([path, text]) => [path, text.replaceAll("<<<1, 1>>>", "")] as const);
  return observe({
    files: { ...Object.fromEntries(forHost), "check.h": `#define NDEBUG\n${HEADER}${STAND_INS}` },
    cases: Object.entries(CASES).map(([rule, { driver }]) => ({ path: pathOf(rule), driver })),
  });
}

describe("the fix of", () => {
  let fixed: Record<string, string>;
  let before: Map<string, Behaviour>;
  let after: Map<string, Behaviour>;

  beforeAll(async () => {
    fixed = await fixSources({ "check.h": HEADER, ...ORIGINAL }, { unsafe: true });
    [before, after] = [await run(ORIGINAL), await run(fixed)];
  }, 300_000);

  test.each(Object.entries(CASES))("%s compiles, removes the fault and does no harm", async (rule, { showsFault }) => {
    const path = pathOf(rule);
    const rulesIn = async (text = ""): Promise<string[]> =>
      (await checkSources({ "check.h": HEADER, [path]: text })).map((finding) => finding.rule);
    expect(await rulesIn(ORIGINAL[path])).toContain(rule);
    expect(await rulesIn(fixed[path])).toEqual([]);

    const [old, repaired] = [runsOf(before, path), runsOf(after, path)];
    if (showsFault) expect([showsFault(old), showsFault(repaired)]).toEqual([true, false]);
    expect(repaired[0]?.outcome).toBe(old[0]?.outcome);
    const harms = repaired
      .filter(({ failing }) => !failing.startsWith("undo"))
      .flatMap((one) => [...one.faults, ...one.held]);
    expect(harms).toEqual([]);
  });
});
