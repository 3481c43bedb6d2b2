import { describe, expect, it } from "vitest";
import { PATH_RULES, testFindings } from "../../../../test/support/rule-cases";
import { readDirectives, type Macro } from "../../../syntax/directives";
import { dispatchedParameters, withOneAlternative } from "./dispatch";

function macroOf(body: string): Macro {
  return readDirectives("main.cu", `#define M(c, x) ${body}`).macros.get("M")?.[0] as Macro;
}

describe("a dispatching macro", () => {
  it.each([
    ["if ( c ) { a ; x } else { b ; x }", "if ( c , 1 ) { a ; x } else { }"],
    ["if ( c ) { x } else if ( d ) { x } else { fail ; }", "if ( c , 1 ) { x } else { }"],
    ["if ( c ) { x } else if ( d ) { x } fail ;", "if ( c , 1 ) { x } else { } fail ;"],
    ["switch ( c ) { HALF ( x ) FLOAT ( x ) default : fail ; }", "switch ( c ) { HALF ( x ) default : fail ; }"],
    [
      "switch ( c ) { case A : { x } break ; case B : x ; break ; default : fail ; }",
      "switch ( c ) { case A : case B : x ; break ; default : fail ; }",
    ],
  ])("keeps one copy of the argument in %s", (body, reduced) => {
    const macro = macroOf(body);
    expect(dispatchedParameters(macro)).toEqual([1]);
    expect(withOneAlternative(macro.body, "x").map(({ text }) => text)).toEqual(reduced.split(" "));
  });

  it.each(["x ; x ;", "if ( c ) { x } x", "if ( c ) { x ; x } else { fail ; }", "if ( c ) x ; else { x"])(
    "is not what %s is",
    (body) => expect(dispatchedParameters(macroOf(body))).toEqual([]),
  );

  testFindings(PATH_RULES, {
    "is checked when it is nested twenty deep": `
      #define BY_FLAG(test, name, ...) \\
        if (test) { constexpr bool name = true; __VA_ARGS__ } else { constexpr bool name = false; __VA_ARGS__ }
      #define BY_TYPE(code, T, ...) switch (code) { \\
        case kHalf: { using T = short; __VA_ARGS__ } break; \\
        case kFloat: { using T = float; __VA_ARGS__ } break; \\
        default: throw 1; }
      void run(int code, const bool* flags) {
        void *kept, *freed;
        cudaMalloc(&kept, 8); // expect: leak
        ${"BY_TYPE(code, T, BY_FLAG(*flags++, FLAG, ".repeat(10)}
          cudaMalloc(&freed, 8); work<T, FLAG><<<1, 1>>>(kept, freed); cudaFree(freed);
        ${"))".repeat(10)}
      }`,
  });
});
