import { describe, expect, it } from "vitest";
import { checkSources } from "../../../../test/support/in-memory";
import { casesFor, PATH_RULES, testFindings } from "../../../../test/support/rule-cases";

const MAKERS = `
  void* make() { void* block; if (cudaMalloc(&block, 8)) exit(1); return block; }
  std::optional<void*> maybe() { void* block; if (cudaMalloc(&block, 8)) return std::nullopt; return block; }`;
const ALLOCATES = "void* block; if (cudaMalloc(&block, 8)) exit(1);";

const OPTIONALS = [
  `auto get = []() -> std::optional<void*> { ${ALLOCATES} return block; }; auto held = get();`,
  `auto get = [] { ${ALLOCATES} std::optional<void*> full = block; return full; }; auto held = get();`,
  `auto held = []() -> std::optional<void*> { ${ALLOCATES} return block; }();`,
  `auto get = []() -> std::optional<void*> { ${ALLOCATES} return block; }; decltype(get()) held = get();`,
  "auto get = [] { return maybe(); }; auto held = get();",
  "auto get = [] { return std::make_optional(make()); }; auto held = get();",
  "decltype(auto) held = maybe();",
  "std::optional held = make();",
];

async function fixCountsOfLeaks(code: string): Promise<number[]> {
  const findings = await checkSources({ "main.cu": `${MAKERS}\n${code}` });
  return findings.filter(({ rule }) => rule === "leak").map(({ fixes }) => fixes.length);
}

describe("an optional whose type is deduced", () => {
  testFindings(
    PATH_RULES,
    casesFor(
      OPTIONALS,
      "is released through its content after %s",
      (declaration) => `${MAKERS}
      void starred() { ${declaration} if (!held) return; cudaFree(*held); }
      void asked() { ${declaration} if (held.has_value()) cudaFree(held.value()); }`,
    ),
  );

  it.each(OPTIONALS)("leaks, and is not given to a release, after %s", async (declaration) =>
    expect(await fixCountsOfLeaks(`void forgets() { ${declaration} }`)).toEqual([0]),
  );

  it("is not given to a release when a function returns it", async () => {
    const maker = `auto get() { ${ALLOCATES} std::optional<void*> full = block; return full; }`;
    expect(await fixCountsOfLeaks(`${maker}\nvoid forgets() { auto held = get(); }`)).toEqual([0]);
  });

  it("is told from a plain handle, whose leak has a fix", async () => {
    const code = `void forgets() {\n  auto get = [] { ${ALLOCATES} return block; };\n  auto held = get();\n}`;
    expect(await fixCountsOfLeaks(code)).toEqual([2]);
  });
});

testFindings(PATH_RULES, {
  "a handle in the optional of a function with a deduced return type": `
    auto make() {
      void* block;
      std::optional<void*> made;
      if (cudaMalloc(&block, 8) == cudaSuccess) made = block;
      return made;
    }
    void run() {
      auto made = make();
      if (made.has_value()) cudaFree(made.value());
    }`,
});
