import { describe, expect, it } from "vitest";
import { MemoryProject } from "../../test/support/in-memory";
import { CHECKS } from "../../test/support/marked";
import { PATH_RULES, testFindings } from "../../test/support/rule-cases";
import type { FileReport } from "../finding";
import { checkFile } from "./check";
import { explainCheck } from "./explain";

const LEAKS = "void leaks() {\n  void* lost;\n  cudaMalloc(&lost, 1);\n}\n";

async function reportOf(text: string): Promise<FileReport> {
  const memory = await MemoryProject.open({ "a.cu": text, "checks.h": CHECKS });
  return checkFile(memory.project, memory.path("a.cu"));
}

const leaked = ({ findings }: FileReport): string[] =>
  findings.filter(({ rule }) => rule.startsWith("leak")).map(({ symbol }) => symbol);

describe("suppression comments", () => {
  testFindings(PATH_RULES, {
    "silence their rule on their own line, or on the next if they stand alone": `
      void f() {
        void *a, *b, *c, *d, *e, *g;
        cudaMalloc(&a, 1);  // cuda-hygiene-ignore leak: freed by the driver
        cudaMalloc(&b, 1);  // expect: leak
        // cuda-hygiene-ignore member-leak, leak: lives as long as the process
        OR_EXIT(
            cudaMalloc(&c, 1));
        cudaMalloc(&d, 1);  // cuda-hygiene-ignore leak-on-error: another rule, expect: leak
        puts("// cuda-hygiene-ignore leak: only text");
        cudaMalloc(&e, 1);  // expect: leak
      }`,
  });
});

describe("broken code", () => {
  const sound = `#include "checks.h"
void sound(int count) {
  float* a;
  OR_EXIT(cudaMalloc(&a, count));
  @
  cudaFree(a);
}
${LEAKS}`;

  it.each([
    "cudaFr",
    "if (count",
    "for (;;) {",
    "}",
    'puts("open',
    "int x = = ;",
    "goto nowhere;",
    "kernel<<<1,",
    "#if",
  ])("gives no false warning, and costs no other function its finding, with %s half typed", async (typed) =>
    expect(leaked(await reportOf(sound.replace("@", typed)))).toEqual(["lost"]),
  );

  it("survives every prefix of a file", async () => {
    const text = sound.replace("@", "auto f = [&](int i) { return i ? a : nullptr; }; k<<<1, 2>>>(a);");
    for (let length = 0; length <= text.length; length++) {
      const report = await reportOf(text.slice(0, length));
      expect(report.skipped.filter(({ reason }) => reason.includes("internal"))).toEqual([]);
      expect(leaked(report)).not.toContain("a");
    }
  });

  it("finds the one leak among 40 independent conditional acquisitions", async () => {
    const each = (line: (n: number) => string): string => Array.from({ length: 40 }, (_, n) => line(n)).join("\n");
    const acquire = each((n) => `void* p${n} = nullptr; if (want(${n})) cudaMalloc(&p${n}, 1);`);
    const release = each((n) => (n === 17 ? "" : `if (p${n}) cudaFree(p${n});`));
    expect(leaked(await reportOf(`void f() {\n${acquire}\n${release}\n}`))).toEqual(["p17"]);
  });
});

describe("explaining a check", () => {
  async function explain(name: string, definitions = ""): Promise<ReturnType<typeof explainCheck>> {
    const text = `#include "checks.h"\n${definitions}\nvoid f() { ${name}(cudaDeviceSynchronize()); }`;
    const memory = await MemoryProject.open({ "a.cu": text, "checks.h": CHECKS });
    return explainCheck(memory.project, memory.path("a.cu"), text.lastIndexOf(name) + 1);
  }

  it.each([
    ["OR_THROW", "throws"],
    ["OR_RETURN", "returns from the function"],
    ["OR_GOTO", "jumps to a label"],
    ["OR_EXIT", "ends the process"],
    ["OR_LOG", "carries on"],
  ])("says that %s %s, and where it read that", async (name, meaning) => {
    const explanation = await explain(name);
    expect(explanation?.meaning).toBe(`When its call fails, ${name} ${meaning}.`);
    expect(explanation?.sources[0]?.span.path).toMatch(/checks\.h$/);
  });

  it("points into the function that a macro calls", async () => {
    const explanation = await explain("MUST", "void must(int e) { if (e) throw e; }\n#define MUST(call) must(call)");
    expect(explanation?.meaning).toContain("throws");
    expect(explanation?.sources).toHaveLength(2);
  });

  it("says what it assumes of one that it cannot find", async () => {
    expect((await explain("MISSING_CHECK"))?.meaning).toMatch(/No definition.*end the process/);
    expect((await explain("C10_CUDA_CHECK"))?.meaning).toMatch(/throws.*well-known/);
  });

  it("says nothing of other macros", async () => {
    expect(await explain("TIMED", "#define TIMED(call) do { tick(); call; } while (0)")).toBeUndefined();
  });
});
