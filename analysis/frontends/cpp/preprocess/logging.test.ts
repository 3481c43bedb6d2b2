import { describe, expect, it } from "vitest";
import { testFindings } from "../../../../test/support/rule-cases";
import { readDirectives, type Macro } from "../../../syntax/directives";
import { levelledLogOf } from "./logging";

function callOf(statements: string): string | undefined {
  const { macros } = readDirectives("main.cu", `#define M(kind, x) do { ${statements} } while (0)`);
  return levelledLogOf(macros.get("M")?.[0] as Macro)
    ?.call.map(({ text }) => text)
    .join("");
}

describe("a logging macro", () => {
  it.each([
    "if (log_level >= 2) log_line(x);",
    "if (verbose && (kind & mask)) { log_line(x); }",
    "const int now = load(&the_level); if (now > 2 || now < 0) log_line(x);",
  ])("is its call alone in %s", (statements) => expect(callOf(statements)).toBe("log_line(x)"));

  it.each([
    "int status = cudaGetLastError(); if (status && log_level) log_line(x);",
    "int now = level_of(x); if (now) log_line(x);",
    "int now = the_level; if (now) log_line(now, x);",
    "the_level = next_level(); if (the_level) log_line(x);",
    "if (log_level) log_line(x); else abort();",
    "if (log_level) { log_line(x); throw 1; }",
    "if (log_level) log_fatal(x);",
    "if (log_level) release(x);",
    "if (!ready) log_line(x);",
  ])("is not what %s is", (statements) => expect(callOf(statements)).toBeUndefined());

  testFindings(["null-error-string", "leak"], {
    "still reads its arguments, and makes a call that it tests": `#define NOTE(level, ...) do { if ((level) > quiet_level) printf(__VA_ARGS__); } while (0)
      void tell(CUresult status) {
        const char* text;
        cuGetErrorString(status, &text);
        NOTE(LOUD, "%s", text); // expect: null-error-string
      }
      void take() {
        void* p;
        NOTE(cudaMalloc(&p, 8), "failed"); // expect: leak
      }`,
  });
});
