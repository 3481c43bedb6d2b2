import { describe, expect, it } from "vitest";
import { MemoryProject, type Sources } from "../../test/support/in-memory";
import type { Settings } from "./settings";

async function found(files: Sources, settings: Partial<Settings>): Promise<string[]> {
  return (await MemoryProject.open(files, settings)).findings().map(({ rule, symbol }) => `${rule} ${symbol}`);
}

describe("a configured check", () => {
  const twoAllocations = (test: string): Sources => ({
    "a.cu": `int run() { void *a, *b; SURELY(cudaMalloc(&a, 8)${test}); SURELY(cudaMalloc(&b, 8)${test}, "b"); cudaFree(b); cudaFree(a); return 0; }`,
  });

  it.each([
    ["throw", ["leak-on-error a"]],
    ["return", ["leak-on-error a"]],
    ["exit", []],
    ["continue", []],
  ] as const)("that is said to %s is walked so, given a status or a comparison", async (meaning, expected) => {
    for (const test of ["", " == cudaSuccess"]) {
      expect(await found(twoAllocations(test), { checks: { SURELY: meaning } })).toEqual(expected);
    }
  });

  it("gives way to a definition in reach", async () => {
    const text = `#define SURELY(call, ...) if (call) abort()\n${twoAllocations("")["a.cu"]}`;
    expect(await found({ "a.cu": text }, { checks: { SURELY: "throw" } })).toEqual([]);
  });
});

describe("a configured resource", () => {
  const resources: Settings["resources"] = [
    {
      name: "slab",
      acquire: [
        { function: "slab_take", handle: 2 },
        { function: "Arena::get", handle: "result" },
      ],
      release: [{ function: "slab_give", handle: 2 }],
    },
  ];

  it.each([
    ["is lost", "Slab s; slab_take(8, &s);", ["leak s"]],
    ["is lost when taken by reference", "Slab s; slab_take(8, s);", ["leak s"]],
    ["is lost when a method returns it", "Slab s = arena->get();", ["leak s"]],
    ["is lost through a wrapper", "Slab s = fresh();", ["leak s"]],
    ["is released", "Slab s; slab_take(8, &s); slab_give(0, s);", []],
    ["is released twice", "Slab s; slab_take(8, &s); slab_give(0, s); slab_give(0, s);", ["double-release s"]],
    ["is not held after a failure told by false", "Slab s; if (!slab_take(8, &s)) return; slab_give(0, s);", []],
    ["is not held after a failure told by a code", "Slab s; if (slab_take(8, &s)) return; slab_give(0, s);", []],
    ["is not given by another class's method", "Slab s = other.get();", []],
  ])("%s", async (_, body, expected) => {
    const text = `Slab fresh() { Slab made; slab_take(8, &made); return made; }\nvoid run(Arena* arena, Other other) { ${body} }`;
    expect(await found({ "a.cc": text }, { resources })).toEqual(expected);
  });

  it("is released by a fix only as the code shows, since the call's other arguments are unknown", async () => {
    const text = (ending: string): Sources => ({
      "a.cc": `void run(bool skip) {\n  Slab s;\n  slab_take(8, &s);\n  if (skip) {\n    return;\n  }\n${ending}}\n`,
    });
    const fixed = async (ending: string): Promise<string | undefined> =>
      (await MemoryProject.open(text(ending), { resources })).fixed(true)["a.cc"];
    expect(await fixed("  slab_give(0, s);\n")).toContain("    slab_give(0, s);\n    return;");
    expect(await fixed("")).toBe(text("")["a.cc"]);
  });
});

it("takes a function to keep or to borrow a handle as configured, whatever its body shows", async () => {
  const files = {
    "a.cu": `void enlist(int, void*) {}
      void one() { void* kept; cudaMalloc(&kept, 8); enlist(0, kept); }
      void two() { void* lent; cudaMalloc(&lent, 8); inspect(lent); }`,
  };
  const leaks = async (settings: Partial<Settings>): Promise<string[]> =>
    (await found(files, settings)).filter((finding) => finding.startsWith("leak"));
  expect(await leaks({})).toEqual(["leak kept"]);
  expect(await leaks({ keeps: ["enlist"], borrows: ["inspect"] })).toEqual(["leak lent"]);
});

it("looks for an include in the configured folders first", async () => {
  const files = {
    "src/near/check.h": "#define CHECK(call) if (call) abort()",
    "far/away/check.h": "#define CHECK(call) if (call) throw 1",
    "src/a.cu":
      "#include <check.h>\nvoid run() { void* a; CHECK(cudaMalloc(&a, 8)); CHECK(cudaMemset(a, 0, 8)); cudaFree(a); }",
  };
  expect(await found(files, {})).toEqual([]);
  expect(await found(files, { includePaths: ["/project/far/away"] })).toEqual(["leak-on-error a"]);
});
