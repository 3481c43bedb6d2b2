import { describe } from "vitest";
import { casesFor, PATH_RULES, testFindings } from "../../../test/support/rule-cases";

const using = (use: string): string => `
  std::string describe(CUresult code) {
    const char* text = "none";
    cuGetErrorString(code, &text);
    ${use}
  }`;

describe("null-error-string", () => {
  testFindings(PATH_RULES, {
    ...casesFor(
      [
        "std::cout << text;",
        'printf("%s", text);',
        "std::string copy = text;",
        'auto joined = std::string("x") + text;',
        "throw std::runtime_error(text);",
        "return text;",
      ],
      "reports %s",
      (use) => using(`${use}  // expect: null-error-string`),
    ),

    ...casesFor(
      ['puts(text ? text : "?");', "if (text != nullptr) puts(text);", 'if (!text) text = "?"; puts(text);'],
      "is quiet about %s",
      (use) => using(use),
    ),

    "is quiet when the lookup's status is tested, or its callee tests the string": `
      void show(const char* text) { if (text) puts(text); }
      void tested(CUresult code) { const char* text; if (cuGetErrorName(code, &text) == CUDA_SUCCESS) puts(text); }
      void passed(CUresult code) { const char* text; cuGetErrorName(code, &text); show(text); }`,

    "reports a macro once, in the header that defines it": {
      "driver.h": [
        "#define DRIVER(call) do { \\",
        "  CUresult code = pfn_##call; \\",
        "  const char* text; \\",
        "  if (code) { pfn_cuGetErrorName(code, &text); \\",
        '    printf(#call " %s", text); /* expect: null-error-string */ \\',
        "  } } while (0)",
      ].join("\n"),
      "use.cu": `#include "driver.h"\nvoid start() { DRIVER(cuInit(0)); DRIVER(cuCtxSynchronize()); }`,
    },
  });
});

testFindings(PATH_RULES, {
  "reports a lookup once where the macro's argument is the table that it is called through": `
    #define CALL(table, call) do { CUresult code = table->call; const char* name; table->cuGetErrorName(code, &name); puts(name); } while (0) // expect: null-error-string
    void start(Driver* driver) {
      CALL(driver, cuInit(0));
      CALL(driver, cuCtxSynchronize());
    }`,
});
