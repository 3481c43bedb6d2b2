import { describe, expect, it } from "vitest";
import type { CheckMeaning } from "../../../analysis/base/settings";
import { checkSources, MemoryProject } from "../../../test/support/in-memory";
import { testFindings } from "../../../test/support/rule-cases";

const RULES = ["unknown-check", "leak", "leak-on-error", "constructor-leak", "state-not-restored"];

/** A function that holds a buffer over the statement. */
const holding = (statement: string, name = "fill"): string => `void ${name}(int size) {
  void* buffer;
  OR_EXIT(cudaMalloc(&buffer, size));
  ${statement}
  cudaFree(buffer);
}
`;
const SET = "cudaMemset(buffer, 0, size)";
const MARK = "// expect: unknown-check";

describe("a check with no definition", () => {
  testFindings(RULES, {
    "is reported once in a file, at the first use that matters": `void wait() { FAR(cudaDeviceSynchronize()); }
      ${holding(`FAR(${SET}); ${MARK}\nFAR(${SET});`)}${holding(`FAR(${SET});`, "again")}`,
    "is reported beside another": holding(`FAR(${SET}); ${MARK}\nOTHER(${SET}); ${MARK}`),
    "is reported in each file": {
      "a.cu": `#include "checks.h"\n${holding(`FAR(${SET}); ${MARK}`)}`,
      "b.cu": `#include "checks.h"\n${holding(`FAR(${SET}); ${MARK}`, "again")}`,
    },
    "may be a function of any name": holding(`gpu::must(${SET}); ${MARK}`),
    "may stand in a callee": `void wait() { FAR(cudaDeviceSynchronize()); }\n${holding(`wait(); ${MARK}`)}`,
    "may stand in a wrapper that acquires": `void* take() { void* made; FAR(cudaMalloc(&made, 8)); return made; }
      void both() {
        void* first = take();
        void* second = take(); ${MARK}
        cudaFree(second); cudaFree(first);
      }`,
    "may leave a constructor": `struct Pair {
        Pair() {
          FAR(cudaMalloc(&first, 8));
          FAR(cudaMalloc(&second, 8)); ${MARK}
        }
        ~Pair() { cudaFree(second); cudaFree(first); }
        void *first, *second;
      };`,
    "may leave the device changed": `void on(int device) {
        int before;
        OR_EXIT(cudaGetDevice(&before));
        OR_EXIT(cudaSetDevice(device));
        FAR(cudaDeviceSynchronize()); ${MARK}
        cudaSetDevice(before);
      }`,
    "may return from a function that cannot throw": holding(`FAR(${SET}); ${MARK}`).replace(") {", ") noexcept {"),
    "has definitions of which one throws": `#ifdef STRICT
      #define EITHER(call) if (call) throw 1
      #else
      #define EITHER(call) if (call) abort()
      #endif
      ${holding(`EITHER(${SET}); ${MARK}`)}`,
    "quiet where its definitions only end the process or go on": `#ifdef STRICT
      #define EITHER(call) if (call) abort()
      #else
      #define EITHER(call) if (call) puts("failed")
      #endif
      ${holding(`EITHER(${SET});`)}`,
    "quiet around the acquisition and the releases": `void pair() {
        void *first, *second;
        FAR(cudaMalloc(&first, 8));
        OR_EXIT(cudaMalloc(&second, 8));
        FAR(cudaFree(second));
        FAR(cudaFree(first));
      }`,
    "quiet where a handler releases": holding(`try { FAR(${SET}); } catch (...) { cudaFree(buffer); throw; }`),
    "quiet in main": holding(`FAR(${SET});`).replace("void fill(int size)", "int main(int size, char**)"),
    "quiet for what is reported as lost anyway": holding(`FAR(${SET}); OR_THROW(${SET});`).replace(
      "size));",
      "size)); // expect: leak-on-error",
    ),
    "quiet for a logger that is given the status": holding(`log_status(${SET});`),
  });
});

describe("a check in reach that hands its failure to code that is not", () => {
  const throughFunction = (body: string, mark: string): string =>
    `void must(cudaError_t status) { ${body} }\n${holding(`must(${SET}); ${mark}`)}`;
  const leaking = (text: string): string => text.replace("size));", "size)); // expect: leak-on-error");

  testFindings(RULES, {
    "from a macro": `#define MUST(call) if ((call) != cudaSuccess) { FAR_ERROR("failed"); }
      ${holding(`MUST(${SET}); ${MARK}`)}`,
    "from a function": throughFunction(`if (status != cudaSuccess) far::raiseError("failed");`, MARK),
    "as a comparison": throughFunction("CHECK_EQ(status, cudaSuccess) << 1;", MARK),
    "throws with a severity that says so": leaking(throughFunction(`if (status) LOG(FATAL_THROW) << "failed";`, "")),
    "throws with such a severity under a condition": leaking(throughFunction("LOG_IF(ERROR_THROW, status) << 1;", "")),
    "quiet where that condition cannot hold": throughFunction("if (!status) LOG_IF(ERROR_THROW, status) << 1;", ""),
    "quiet where it only logs": throughFunction(`if (status) { LOG(ERROR) << 1; LOG_ERROR("failed"); }`, ""),
    "quiet where it then ends the process": throughFunction(`if (status) { FAR_ERROR("failed"); abort(); }`, ""),
  });

  it("is followed through a namespace's alias", async () => {
    const text = `namespace acme::gpu { void check(cudaError_t status) { if (status) throw 1; } }
      namespace ag = acme::gpu;
      void fill() { void* buffer; ag::check(cudaMalloc(&buffer, 8)); ag::check(cudaMemset(buffer, 0, 8)); cudaFree(buffer); }`;
    expect((await checkSources({ "a.cu": text })).map(({ rule }) => rule)).toContain("leak-on-error");
  });
});

describe.each([
  ["FAR", `FAR(${SET});`],
  ["FAR_CHECK", `FAR_CHECK(context, ${SET}, "set");`],
  ["CHECK_EQ", `CHECK_EQ(cudaSuccess, ${SET}) << "set";`],
  ["error", `if (${SET} != cudaSuccess) ::far::error("set");\nstream.error(size);`],
])("configuring %s", (name, statement) => {
  const rulesWith = async (checks: Record<string, CheckMeaning>): Promise<string[]> => {
    const text = `#define OR_EXIT(call) if (call) abort()\n${holding(statement)}`;
    const findings = (await MemoryProject.open({ "a.cu": text }, { checks })).findings();
    return findings.filter(({ rule }) => RULES.includes(rule)).map(({ rule, symbol }) => `${rule} ${symbol}`);
  };

  it("turns the finding into the leak, or into nothing", async () => {
    expect(await rulesWith({})).toEqual([`unknown-check ${name}`]);
    expect(await rulesWith({ [name]: "throw" })).toEqual(["leak-on-error buffer"]);
    expect(await rulesWith({ [name]: "return" })).toEqual(["leak-on-error buffer"]);
    expect(await rulesWith({ [name]: "exit" })).toEqual([]);
    expect(await rulesWith({ [name]: "continue" })).toEqual([]);
  });
});
