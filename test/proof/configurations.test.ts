/** The judge of shaped cases sees each kind of harm, whatever the engine does. */
import { beforeAll, expect, test } from "vitest";
import { complaintsOf, judgeShapedCases, observeConfigurations, type CaseJudgement } from "./configurations";
import type { ShapedCase } from "./generate/shapes/cases";

const ALLOCATE = "void* p; CUDA_CHECK(cudaMalloc(&p, BYTES));";
const WAIT = "CUDA_CHECK(cudaDeviceSynchronize());";
const PROPERTIES = "cudaDeviceProp all; CUDA_CHECK(cudaGetDeviceProperties(&all, 1)); library_set_title(all.name);";
const undoing = (statements: string): string => `try { ${statements} } catch (...) { cudaFree(p); throw; }`;
const inArm = (statements: string): string => `\n#ifdef USE_ROCM\n${statements}\n#endif\n`;

/** A function's body, the same after a fix, and what the judge must say of that. */
const FIXES: Readonly<Record<string, readonly [before: string, after: string, complaint?: RegExp]>> = {
  harmless: [`${ALLOCATE} ${WAIT} cudaFree(p);`, `${ALLOCATE} ${undoing(WAIT)} cudaFree(p);`],
  other_configuration: [inArm(WAIT), inArm("missing();"), /^with -DUSE_ROCM: [^]*not declared/],
  split_argument: ["TIMED({});", "TIMED({ int a = 0, b = a; (void)b; });", /passed 2 arguments/],
  past_release: [
    `${ALLOCATE} cudaFree(p); library_step(0);`,
    `${ALLOCATE} ${undoing("cudaFree(p); library_step(0);")}`,
    /^double release/,
  ],
  ended_local: [`${PROPERTIES} library_print_title();`, `{ ${PROPERTIES} } library_print_title();`, /after its scope/],
  garbage: [
    `${ALLOCATE} cudaFree(p);`,
    `void* p; ${undoing("CUDA_CHECK(cudaMalloc(&p, BYTES));")} cudaFree(p);`,
    /^release of an uninitialised handle/,
  ],
  kept: [`${ALLOCATE} library_register(p);`, `${ALLOCATE} library_register(p); cudaFree(p);`, /a library keeps/],
};

function filesOf(name: string, body: string): Record<string, string> {
  return { [`${name}.cpp`]: `#include "checks.h"\n#include "library.h"\nvoid ${name}() {\n${body}\n}\n` };
}

let judgements: CaseJudgement[];
beforeAll(async () => {
  const cases = Object.entries(FIXES).map(([name, [before]]): ShapedCase => ({
    path: `${name}.cpp`,
    driver: `fake_spare_pointers(); ${name}(); return 0;`,
    files: filesOf(name, before),
    shapes: [],
    options: before.includes("USE_ROCM") ? ["USE_ROCM"] : [],
  }));
  const fixed = Object.entries(FIXES).flatMap(([name, [, after]]) => Object.entries(filesOf(name, after)));
  const fixSources = (): Promise<Record<string, string>> => Promise.resolve(Object.fromEntries(fixed));
  judgements = await judgeShapedCases(cases, await observeConfigurations(cases), fixSources, { unsafe: false });
}, 300_000);

test.each(Object.entries(FIXES))("the fix %s", (name, [, , complaint]) => {
  const complaints = judgements.flatMap(complaintsOf).filter(({ path }) => path === `${name}.cpp`);
  expect(complaints.map(({ text }) => text)).toEqual(complaint ? [expect.stringMatching(complaint)] : []);
});
