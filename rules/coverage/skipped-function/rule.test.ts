import { expect, it } from "vitest";
import { MemoryProject } from "../../../test/support/in-memory";
import type { FileReport } from "../../finding";
import { checkFile } from "../../runner/check";

async function reportOf(text: string): Promise<FileReport> {
  const memory = await MemoryProject.open({ "a.cu": text });
  return checkFile(memory.project, memory.path("a.cu"));
}

const repeat = (count: number, line: (n: number) => string): string =>
  Array.from({ length: count }, (_, n) => line(n)).join("\n");

it.each([
  ["a jump that does not parse", "void* p; cudaMalloc(&p, 1); if (p = = 1) return; cudaFree(p);", /syntax error/],
  ["a CUDA call that does not parse", "void* p; cudaMalloc(&p, = 1);", /syntax error/],
  ["a handle in a statement that does not parse", "void* p; cudaMalloc(&p, 1); use(p, = 1);", /syntax error/],
  ["nothing but a launch", "switch (n) { case 0: { case 1: kernel<<<1, 1>>>(); } }", /case label/],
])("names a function with %s, and does not count it as analysed", async (_, body, reason) => {
  const { findings, analysedFunctions } = await reportOf(`void work(int n) { ${body} }`);
  expect(findings.filter(({ rule }) => rule === "skipped-function")).toMatchObject([
    { span: { start: 5, end: 9 }, message: expect.stringMatching(reason) },
  ]);
  expect(analysedFunctions).toBe(0);
});

it.each([
  ["an old-style definition", "void work(n) int n; { void* p; cudaMalloc(&p, n); }", 1],
  ["a name in parentheses", "void (*work(int n))(int) { void* p; CHECK(cudaMalloc(&p, n)); cudaMalloc(&p, n); }", 1],
  ["a declaration", "cudaError_t cudaMalloc(void**, size_t);", 0],
  ["code that no build compiles", "#if 0\nvoid work() { void* p; cudaMalloc(&p, 1); }\n#endif", 0],
])("counts the acquisitions outside all known functions in %s", async (_, text, count) => {
  expect((await reportOf(`void first() {}\n${text}\nvoid last() {}`)).skipped).toHaveLength(count);
});

it("is quiet for a statement that does not parse and has nothing to do with the GPU", async () => {
  const report = await reportOf("void work() { void* p; cudaMalloc(&p, 1); int n = = 1; cudaFree(p); }");
  expect(report).toMatchObject({ skipped: [], analysedFunctions: 1 });
});

it("names a function with too many paths to follow its releases, and keeps its other findings", async () => {
  const count = 24;
  const { findings } = await reportOf(`void work(${repeat(count, (n) => `void* p${n},`)} int) {
    void* lost;
    cudaMalloc(&lost, 1);
    ${repeat(count, (n) => `if (want(${n})) cudaFree(p${n});`)}
    ${repeat(count, (n) => `if (other(${n})) cudaMemset(p${n}, 0, 1);`)}
  }`);
  expect(findings.map(({ rule }) => rule)).toEqual(
    expect.arrayContaining(["skipped-function", "leak", "unchecked-call"]),
  );
  expect(findings[0]?.message).toBe("`work` is not fully checked, because it has too many paths");
});
