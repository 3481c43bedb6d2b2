/** Small projects to edit and reword: seeded random functions among the faulty examples of the rule pages. */
import { readFileSync } from "node:fs";
import type { FileReport } from "../../rules/finding";
import { RULES } from "../../rules/registry";
import { checkFile } from "../../rules/runner/check";
import { skippedFunction } from "../../rules/coverage/skipped-function/rule";
import { pageOf } from "../../scripts/rule-pages";
import { generateProgram } from "../proof/generate/cases";
import { Random } from "../proof/generate/random";
import type { MemoryProject, Sources } from "../support/in-memory";

const EXAMPLES = RULES
  // A function that is skipped has no verdict to keep.
  .filter((rule) => rule !== skippedFunction)
  .map(({ id }) => pageOf(id))
  .flatMap((page) => /```cpp\n([^]*?)```/.exec(readFileSync(page, "utf8"))?.[1] ?? [])
  // Rewording drops comments.
  .filter((example) => !example.includes("cuda-hygiene-ignore"));

/** Callees above and below their callers, and in a header, so that an edit moves what other results were made from. */
const HELPERS = `#include "checks.h"
inline void* grab(int size) {
  void* memory;
  if (cudaMalloc(&memory, size) != cudaSuccess) throw 1;
  return memory;
}
`;
const CALLER = `static void settle();
void stage(int size) {
  void* inbox = grab(size);
  settle();
  cudaFree(inbox);
}
`;
const CALLEE = `#define SURELY(call) if (call) throw 2
static void settle() {
  SURELY(cudaDeviceSynchronize());
}
`;

export function projectFor(seed: number): Sources {
  const random = new Random(seed);
  const { files, cases } = generateProgram(seed * 10, 2);
  const generated = cases.map(({ path }) => files[path] ?? "");
  const parts = ['#include "helpers.h"', CALLER, random.pick(EXAMPLES), ...generated, CALLEE, random.pick(EXAMPLES)];
  return { "checks.h": files["checks.h"] ?? "", "helpers.h": HELPERS, "main.cu": parts.join("\n") };
}

/** As plain data, fixes included. */
export function reportsOf(memory: MemoryProject, names: readonly string[]): FileReport[] {
  return names.map((name) => JSON.parse(JSON.stringify(checkFile(memory.project, memory.path(name)))) as FileReport);
}

export function internalErrorsIn(reports: readonly FileReport[]): string[] {
  return reports.flatMap(({ skipped, findings }) => [
    ...skipped.filter(({ reason }) => reason.includes("internal")).map(({ name, reason }) => `${name}: ${reason}`),
    ...findings.flatMap(({ fixError }) => fixError ?? []),
  ]);
}
