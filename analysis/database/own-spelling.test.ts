import { describe, expect, test } from "vitest";
import { checkSources, fixSources } from "../../test/support/in-memory";

const NAMES = ["Malloc", "Memset", "Free", "GetLastError", "Success", "Error_t"];

function layer(define: (name: string, vendor: string) => string, names = NAMES): string {
  const arm = (vendor: string): string => [...new Set(names.map((name) => define(name, vendor)))].join("\n");
  return `#pragma once\n#define JOIN(a, b) a##b\n#ifdef USE_ROCM\n${arm("hip")}\n#else\n${arm("cuda")}\n#endif\n`;
}

const PARAMETERS: Readonly<Record<string, string>> = {
  Malloc: "(p, n)",
  Memset: "(p, v, n)",
  Free: "(p)",
  GetLastError: "()",
};
const renaming = (name: string, vendor: string): string => `#define gpu${name} ${vendor}${name}`;
const gpu = (name: string): string => `gpu${name}`;
const pasted = (name: string): string => `GPU(${name})`;

const LAYERS: readonly (readonly [string, string, (name: string) => string])[] = [
  ["renaming macros", layer(renaming), gpu],
  [
    "forwarding macros",
    layer((name, vendor) => `#define gpu${name}${PARAMETERS[name] ?? ""} ${vendor}${name}${PARAMETERS[name] ?? ""}`),
    gpu,
  ],
  ["a pasting macro", layer((_, vendor) => `#define GPU(name) ${vendor}##name`), pasted],
  ["a macro that has another paste", layer((_, vendor) => `#define GPU(name) JOIN(${vendor}, name)`), pasted],
  [
    "renaming macros over a pasting one",
    layer((_, vendor) => `#define GPU(name) ${vendor}##name`) +
      NAMES.map((name) => `#define gpu${name} GPU(${name})\n`).join(""),
    gpu,
  ],
  [
    "aliases",
    layer((name, vendor) => `${name === "Error_t" ? "using" : "constexpr auto"} gpu${name} = ${vendor}${name};`),
    gpu,
  ],
];

function project(header: string, spell: (name: string) => string, body: string): Record<string, string> {
  const text = `#include "layer.h"
#define MUST(call) do { if ((call) != @Success) throw Failure(); } while (0)
#define TRY(call) do { @Error_t status = (call); if (status != @Success) return status; } while (0)
int run() {\n${body}\n}\n`;
  return { "layer.h": header, "main.cpp": text.replace(/@(\w+)/g, (_, name: string) => spell(name)) };
}

async function fixed(files: Record<string, string>): Promise<string> {
  return (await fixSources(files, { unsafe: true }))["main.cpp"] ?? "";
}

const FORGETS = "  void* block;\n  MUST(@Malloc(&block, 8));\n  return 0;";
const leaksOnError = (check: string): string =>
  `  void* block;\n  ${check}(@Malloc(&block, 8));\n  ${check}(@Memset(block, 0, 8));\n  ${check}(@Free(block));\n  return 0;`;

describe.each(LAYERS)("through %s", (_, header, spell) => {
  test.each([
    ["a new release", FORGETS, "Free"],
    ["a release for an exception", leaksOnError("MUST"), "Free"],
    ["a release before a check that returns", leaksOnError("TRY"), "Free"],
    ["the check of a launch", "  MUST(@Memset(out, 0, 8));\n  fill<<<1, 1>>>(out);\n  return 0;", "GetLastError"],
  ])("%s is in the file's own spelling", async (_, body, name) => {
    const files = project(header, spell, body);
    const text = await fixed(files);
    expect(text).not.toBe(files["main.cpp"]);
    expect(text).toContain(`${spell(name)}(`);
    expect(text).not.toMatch(/cuda|hip/);
    expect(await checkSources({ ...files, "main.cpp": text })).toEqual([]);
  });

  test("messages name the call as it is written", async () => {
    const [leak] = await checkSources(project(header, spell, leaksOnError("MUST")));
    expect(leak?.message).toContain(`if the ${spell("Memset")} on line`);
    const [dropped] = await checkSources(project(header, spell, "  @Memset(out, 0, 8);\n  return 0;"));
    expect(dropped?.message).toContain(`The status of ${spell("Memset")} is dropped`);
  });
});

test("no release is written that the layer lacks", async () => {
  const files = project(layer(renaming, ["Malloc", "Success"]), gpu, FORGETS);
  expect((await checkSources(files)).map(({ rule, fixes }) => [rule, fixes])).toEqual([["leak", []]]);
});

describe("inline forwarders", () => {
  const allocate = (vendor: string): string =>
    `inline int gpuMalloc(void** p, size_t n) { return ${vendor}Malloc(p, n); }`;
  const free = (vendor: string): string => `inline int gpuFree(void* p) { return ${vendor}Free(p); }`;
  const spell = (name: string): string => (name === "Success" ? "0" : gpu(name));

  test("release with their counterpart", async () => {
    const header = layer((_, vendor) => `${allocate(vendor)}\n${free(vendor)}`);
    expect(await fixed(project(header, spell, FORGETS))).toContain("gpuFree(");
  });

  test("get no release of one vendor's", async () => {
    const files = project(
      layer((_, vendor) => allocate(vendor)),
      spell,
      FORGETS,
    );
    expect((await checkSources(files)).map(({ rule, fixes }) => [rule, fixes])).toEqual([["leak", []]]);
  });
});
