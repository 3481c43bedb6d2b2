import { APIS } from "./resources";

export function macro(signature: string, body: readonly string[]): string {
  const lines = [`#define ${signature}`, "  do {", ...body.map((line) => `    ${line}`)];
  const width = Math.max(...lines.map((line) => line.length));
  return [...lines.map((line) => `${line.padEnd(width)} \\`), "  } while (0)", ""].join("\n");
}

function macros(write: (api: string, type: string, success: string) => readonly string[]): string[] {
  return Object.entries(APIS).flatMap(([api, { type, success }]) => write(api, type, success));
}

/** The header of every generated case. No message holds a line number, which a fix would change. */
export const CHECKS_HEADER = [
  "#pragma once",
  "#include <cublas_v2.h>",
  "#include <cuda.h>",
  "#include <cuda_runtime.h>",
  "#include <stdbool.h>",
  "#include <stdio.h>",
  "#include <stdlib.h>",
  "",
  "#define BYTES (256 * sizeof(float))",
  "",
  ...macros((api, type, success) => [
    macro(`${api}_TRY(call)`, [`${type} code_ = (call);`, `if (code_ != ${success}) return (int)code_;`]),
    macro(`${api}_GOTO(call, result, label)`, [
      `${type} code_ = (call);`,
      `if (code_ != ${success}) {`,
      "  result = (int)code_;",
      "  goto label;",
      "}",
    ]),
    macro(`${api}_MUST(call)`, [
      `if ((call) != ${success}) {`,
      '  fprintf(stderr, "%s failed\\n", #call);',
      "  exit(EXIT_FAILURE);",
      "}",
    ]),
  ]),
  "#ifdef __cplusplus",
  "#include <stdexcept>",
  "",
  "inline const char* describe(cudaError_t code) { return cudaGetErrorString(code); }",
  "inline const char* describe(cublasStatus_t code) { return cublasGetStatusString(code); }",
  "inline const char* describe(CUresult code) {",
  "  const char* name = nullptr;",
  "  cuGetErrorName(code, &name);",
  '  return name ? name : "unknown";',
  "}",
  "",
  ...macros((api, type, success) => [
    macro(`${api}_CHECK(call)`, [
      `${type} code_ = (call);`,
      `if (code_ != ${success}) throw std::runtime_error(describe(code_));`,
    ]),
    macro(`${api}_ENSURE(call)`, [`if ((call) != ${success}) throw std::runtime_error(describe(call));`]),
  ]),
  "#endif",
  "",
].join("\n");
