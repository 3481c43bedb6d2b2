import { expect, test } from "vitest";
import { checkSources, fixSources } from "../../test/support/in-memory";
import { CHECKS } from "../../test/support/marked";

async function verdicts(source: string, path = "src/stage.cu"): Promise<string[]> {
  const findings = await checkSources({ "checks.h": CHECKS, [path]: `#include "checks.h"\n${source}` });
  return findings.filter(({ rule }) => rule.includes("leak")).map(({ severity, impact }) => `${severity} ${impact}`);
}

const stage = (statements: string): string => `void stage(int count) {
  void *rows, *more;
  OR_THROW(cudaMalloc(&rows, 8));
  ${statements}
}\n`;

test.each([
  ["nothing", "", "warning high"],
  ["bad input", "if (count < 0) throw 1; cudaFree(rows);", "warning high"],
  ["a lack of memory", "OR_THROW(cudaMalloc(&more, 8)); cudaFree(more); cudaFree(rows);", "warning high"],
  ["a dead context", "OR_THROW(cudaDeviceSynchronize()); cudaFree(rows);", "warning low"],
])("a leak that takes %s", async (_, statements, expected) => {
  expect(await verdicts(stage(statements))).toEqual([expected]);
});

const LOGGER = "void logLine(const char* text) { if (puts(text) < 0) throw 1; }\n";

test("a leak that only a failing logger causes is a hint", async () => {
  expect(await verdicts(LOGGER + stage('logLine("hello"); cudaFree(rows);'))).toEqual(["hint low"]);
});

test.each([
  ["logWarning", "hint low"],
  ["logError", "warning low"],
])("a leak where %s throws while it tells of a failure is a %s", async (logger, verdict) => {
  const exits = `if (cudaDeviceSynchronize() != cudaSuccess) ${logger}("lost");\ncudaFree(rows);`;
  expect(await verdicts(LOGGER.replace("logLine", logger) + stage(exits))).toEqual([verdict]);
});

test("the message is about the likeliest exit", async () => {
  const exits = 'logLine("hello");\nOR_THROW(cudaDeviceSynchronize());\nif (count < 0) throw 1;\ncudaFree(rows);';
  const [finding] = await checkSources({ "a.cu": CHECKS + LOGGER + stage(exits) });
  expect(finding?.message).toBe("Device memory `rows` leaks if the exception on line 13 is thrown");
});

test.each([
  ["src/latest.cu", "warning"],
  ["tools/library/stage.cu", "warning"],
  ["examples/stage.cu", "info"],
  ["Samples/0_Simple/stage.cu", "info"],
  ["tests/stage.cu", "info"],
  ["src/stage_test.cu", "info"],
  ["src/test.cu", "info"],
  ["src/StageBenchmark.cu", "info"],
])("in %s a leak is a %s", async (path, severity) => {
  expect(await verdicts(stage(""), path)).toEqual([`${severity} high`]);
});

test.each([
  ["once", "stage(1);", "info low"],
  ["in a loop", "for (;;) stage(1);", "warning high"],
])("a leak in a function that main calls %s", async (_, statement, expected) => {
  expect(await verdicts(`${stage("")}int main() { ${statement} }`)).toEqual([expected]);
});

test.each([
  ["no GPU call touches", "host[0] = 1; OR_EXIT(cudaMemset(rows, 0, 8));", "info low"],
  ["a copy reads", "OR_EXIT(cudaMemcpy(rows, host, 8, cudaMemcpyDefault));", "warning high"],
])("host memory that %s", async (_, statements, expected) => {
  expect(await verdicts(`void stage(void* rows) { char* host = new char[8]; ${statements} }`)).toEqual([expected]);
});

test("the arms of an #if share one finding", async () => {
  const arms = "#if WIDE\n  cudaMalloc(&rows, 16);\n#else\n  cudaMalloc(&rows, 8);\n#endif";
  expect(await verdicts(`void stage() {\n  void* rows;\n${arms}\n}`)).toHaveLength(1);
});

test("a release that is commented out is not put back", async () => {
  const files = { "a.cu": CHECKS + stage("// cudaFree(rows);") };
  expect(await fixSources(files, { unsafe: true })).toEqual(files);
  expect(await verdicts(stage("// cudaFree(rows);"))).toHaveLength(1);
});
