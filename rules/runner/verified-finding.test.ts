import { expect, test } from "vitest";
import { applyEdits } from "../../fixes/edit/apply-edits";
import type { Fix } from "../../fixes/fix";
import { MemoryProject } from "../../test/support/in-memory";
import { CHECKS } from "../../test/support/marked";
import { checkFile } from "./check";
import { verifyFor } from "./verified-finding";

/** What becomes of a fix, planned as safe, that replaces each text by the one after it. It is for the first finding. */
async function verdict(source: string, ...replacements: (readonly [string, string])[]): Promise<string> {
  const text = `#include "checks.h"\n${source}`;
  const memory = await MemoryProject.open({ "checks.h": CHECKS, "main.cu": text });
  const path = memory.path("main.cu");
  const [finding] = checkFile(memory.project, path).findings.filter(({ severity }) => severity === "warning");
  if (!finding) throw new Error("the source has no finding to fix");
  const edits = replacements.map(([old, added]) => {
    const start = text.indexOf(old);
    if (start < 0) throw new Error(`the source has no ${old}`);
    return { path, start, end: start + old.length, text: added };
  });
  const fix: Fix = { title: "", safety: "safe", edits };
  return [...verifyFor(memory.project, finding, [fix])][0]?.safety ?? "dropped";
}

const EARLY_RETURN = `int stage(bool isEmpty) {
  void* block;
  OR_EXIT(cudaMalloc(&block, 8));
  if (isEmpty) { return -1; }
  OR_EXIT(cudaFree(block));
  return 0;
}`;

test.each([
  ["mends the fault", "cudaFree(block); return -1;", "safe"],
  ["leaves the finding", "puts(0); return -1;", "dropped"],
  ["brings another finding", "cudaFree(block); cudaFree(block); return -1;", "dropped"],
  ["does not parse", "cudaFree(block); return -1 int;", "dropped"],
  ["unbalances the braces", "cudaFree(block); return -1; {", "dropped"],
])("a fix that %s", async (_, text, expected) => {
  expect(await verdict(EARLY_RETURN, ["return -1;", text])).toBe(expected);
});

const THROWS = `void stage() {
  void* block;
  OR_THROW(cudaMalloc(&block, 8));
  OR_THROW(cudaDeviceSynchronize());
  cudaFree(block);
  report();
}`;
const OPEN = ["OR_THROW(cudaDeviceSynchronize());", "try { OR_THROW(cudaDeviceSynchronize());"] as const;
const HANDLER = "} catch (...) { cudaFree(block); throw; }";

test("an unresolved call is taken to throw, so no handler may release what is gone by then", async () => {
  expect(await verdict(THROWS, OPEN, ["  cudaFree(block);", `${HANDLER} cudaFree(block);`])).toBe("safe");
  expect(await verdict(THROWS, OPEN, ["report();", `report(); ${HANDLER}`])).toBe("dropped");
});

test("a call that is declared noexcept is not", async () => {
  const source = `void report() noexcept { puts("done"); }\n${THROWS.replace("report();", "report(); ")}`;
  expect(await verdict(source, OPEN, ["report(); ", `report(); ${HANDLER}`])).toBe("safe");
});

test.each([
  [20, "safe"],
  [21, "unsafe"],
])("a try block around %i lines is %s", async (count, expected) => {
  const lines = "  OR_THROW(cudaDeviceSynchronize());\n".repeat(count);
  const source = `void stage() {\n  void* block;\n  OR_EXIT(cudaMalloc(&block, 8));\n${lines}  cudaFree(block);\n}`;
  expect(await verdict(source, [lines, `try {\n${lines}${HANDLER}\n`])).toBe(expected);
});

const IN_BRANCH = EARLY_RETURN.replace("  if (isEmpty)", "#ifndef USE_ROCM\n  prepare();\n#endif\n  if (isEmpty)");

test.each([
  ["declared in a branch and used after it", "int code = -1;", "cudaFree(block); return code;", "dropped"],
  [
    "declared in a branch, and again in a block of its own",
    "int code = 0;",
    "int code = -1; cudaFree(block); return code;",
    "safe",
  ],
])("a name that is %s", async (_, inBranch, atReturn, expected) => {
  expect(await verdict(IN_BRANCH, ["prepare();", inBranch], ["return -1;", atReturn])).toBe(expected);
});

test("a name is not declared in a branch and again after it", async () => {
  const source = IN_BRANCH.replace("USE_ROCM", "NDEBUG");
  const release = ["if (isEmpty) { ", "int code = 1; if (isEmpty) { cudaFree(block); "] as const;
  expect(await verdict(source, ["prepare();", "int other = 0;"], release)).toBe("safe");
  expect(await verdict(source, ["prepare();", "int code = 0;"], release)).toBe("dropped");
});

test("verifying changes nothing in the project, and follows its edits", async () => {
  const memory = await MemoryProject.open({ "checks.h": CHECKS, "main.cu": `#include "checks.h"\n${EARLY_RETURN}` });
  const titles = (): string[] => memory.findings().flatMap(({ fixes }) => fixes.map(({ title }) => title));
  const before = titles();
  expect(before).toContain("Release `block` before leaving");
  memory.write(memory.path("main.cu"), `\n\n#include "checks.h"\n${EARLY_RETURN.replaceAll("block", "rows")}`);
  expect(titles()).toEqual(before.map((title) => title.replace("block", "rows")));
});

test("a fix that lays bare another loss of its handle comes with the fix of that one", async () => {
  const source = `#include "checks.h"
struct Timer {
  Timer(const Timer&) = delete;
  Timer() {
    OR_THROW(cudaEventCreate(&stop));
    OR_THROW(cudaDeviceSynchronize());
  }
  ~Timer() {
    puts("done");
  }
  cudaEvent_t stop;
};`;
  const memory = await MemoryProject.open({ "checks.h": CHECKS, "main.cu": source });
  const [finding, ...others] = memory.findings();
  expect([finding?.rule, others]).toEqual(["member-leak", []]);
  const fixed = applyEdits(source, finding?.fixes[0]?.edits ?? []);
  expect(fixed.match(/cudaEventDestroy\(stop\)/g)).toHaveLength(2);
  memory.write(memory.path("main.cu"), fixed);
  expect(memory.findings()).toEqual([]);
});
