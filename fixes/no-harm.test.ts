/** Code in which the plainest fix would break a build, or do harm when it runs. */
import { describe, expect, test } from "vitest";
import { checkSources, fixSources, UNDO_GUARD, type Sources } from "../test/support/in-memory";
import { CHECKS } from "../test/support/marked";

async function fixed(sources: Sources | string, { unsafe = false, path = "main.cu" } = {}): Promise<string> {
  const files = typeof sources === "string" ? { [path]: `#include "checks.h"\n${sources}` } : sources;
  return (await fixSources({ "checks.h": CHECKS, ...files }, { unsafe, declined: UNDO_GUARD }))[path] ?? "";
}

/** The safeties of the fixes of each warning. */
async function offers(source: string): Promise<string[][]> {
  const findings = await checkSources({ "checks.h": CHECKS, "main.cu": `#include "checks.h"\n${source}` });
  return findings
    .filter(({ severity }) => severity === "warning" || severity === "error")
    .map(({ fixes }) => [...new Set(fixes.map(({ safety }) => safety))]);
}

const scratch = (check: string, name = "scratch"): string => `
  void* ${name};
  ${check}(cudaMalloc(&${name}, 8));
  ${check}(cudaMemset(${name}, 0, 8));
  ${check}(cudaFree(${name}));
`;
const LEAKS = scratch("OR_THROW");

describe("inside the argument of a macro", () => {
  test("a cast is replaced by its operand alone", async () => {
    const source =
      "void put(void* to, const void* from) { OR_THROW(cudaMemcpy(to, const_cast<void*>(from), 4, kind)); }";
    expect(await fixed(source)).toContain("{ OR_THROW(cudaMemcpy(to, from, 4, kind)); }");
  });

  test("a call that the macro joins from two arguments is not replaced", async () => {
    const source = `#define APPLY(f, arguments) f arguments
      void f() { void* pinned; OR_EXIT(cudaMallocHost(&pinned, 8)); OR_EXIT(APPLY(cudaFree, (pinned))); }`;
    expect(await fixed(source, { unsafe: true })).toContain("APPLY(cudaFree, (pinned))");
  });

  test.each([
    ["is not found", "", "ON_WORKER", false],
    ["is not found, and is spelled like a function", "", "on_worker", false],
    ["is a function", "template <class F> void on_worker(F job) { job(); }\n", "on_worker", true],
    ["is a method", "", "pool.on_worker", true],
  ])("that %s", async (_, definition, callee, hasGuard) => {
    const text = await fixed(`${definition}void f() {\n  ${callee}([&] {${LEAKS}  });\n}`);
    expect(text).toContain(hasGuard ? "unique_ptr" : "catch (...)");
  });
});

describe("with #if branches", () => {
  test.each(["#ifndef USE_ROCM", "#ifdef WITH_EXTRA"])("no deleter is shared across %s", async (directive) => {
    const source = `void f() {\n${directive}${scratch("OR_THROW", "extra")}#endif${LEAKS}}`;
    const text = await fixed(source.replaceAll("cuda", "hip"));
    const [inside = "", after = ""] = text.split("#endif").map((part) => /auto (\w+) = \[\]/.exec(part)?.[1]);
    expect(inside).not.toBe(after);
    expect(text).toContain(`extra_guard(extra, ${inside})`);
    expect(text).toContain(`scratch_guard(scratch, ${after})`);
  });

  test("a status that a branch declares gets a block of its own", async () => {
    const source = `cudaError_t f(void) {
  void* cell;
  OR_RETURN(cudaMalloc(&cell, 8));
#ifdef PARANOID
  OR_RETURN(cudaMemset(cell, 9, 8));
#endif
  OR_RETURN(cudaMemset(cell, 0, 8));
  return cudaFree(cell);
}`;
    expect(await fixed(source, { path: "main.c" })).toMatch(
      /PARANOID\n {2}\{\n {4}cudaError_t status[^]*#endif\n {2}cudaError_t status/,
    );
  });

  test("a release that another build's allocation fits stays", async () => {
    const source = `void f() {
  void* staging;
#if defined(USE_MUSA)
  OR_EXIT(cudaMallocManaged(&staging, 8));
#else
  OR_EXIT(cudaHostAlloc(&staging, 8, 0));
#endif
  OR_EXIT(cudaFree(staging));
}`;
    expect(await offers(source)).toEqual([[]]);
  });

  test("a branch that was not read may keep the handle", async () => {
    const branch = (directive: string): string =>
      `void f() {${LEAKS.replace("  OR_THROW(cudaMemset", `${directive}\n  remember(scratch);\n#endif\n$&`)}}`;
    expect(await offers(branch("#ifdef USE_MUSA"))).toEqual([["unsafe"]]);
    expect(await offers(branch("#if 0"))).toEqual([["safe"]]);
  });

  test("a build that leaves out the release may mean to keep the handle", async () => {
    const source = `void f() {${LEAKS.replace(/.*cudaFree.*\n/, "#ifndef USE_MUSA\n$&#endif\n")}}`;
    expect(await offers(source)).toEqual([["unsafe"]]);
  });

  test("no try block hides what such a branch declares", async () => {
    const source = `void f() {
  int home;
  OR_THROW(cudaGetDevice(&home));
  OR_THROW(cudaSetDevice(1));
  OR_THROW(cudaDeviceSynchronize());
#ifdef USE_ROCM
  int lanes = 64;
#endif
  OR_THROW(cudaDeviceSynchronize());
  OR_THROW(cudaSetDevice(home));
#ifdef USE_ROCM
  tune(lanes);
#endif
}`;
    expect(await fixed(source)).toContain("    throw;\n  }\n#ifdef USE_ROCM\n  int lanes = 64;\n#endif\n  try {");
  });
});

describe("a try block", () => {
  test.each([
    ["a field that is an array", "cudaDeviceProp kept;\n  label = kept.name;"],
    ["an address that a callee may keep", "int kept = 0;\n  watch(&kept);"],
    ["a reference that a callee may keep", "int kept = 0;\n  watch(kept);"],
    ["an address that a queued copy reads", "int kept = 0;\n  cudaMemcpyAsync(target, &kept, 4, kind, stream);"],
  ])("does not end a local that lives on through %s", async (_, statements) => {
    const text = await fixed(`void f(const char* label) {
  int home;
  OR_THROW(cudaGetDevice(&home));
  OR_THROW(cudaSetDevice(1));
  OR_THROW(cudaDeviceSynchronize());
  ${statements}
  OR_THROW(cudaDeviceSynchronize());
  OR_THROW(cudaSetDevice(home));
  puts(label);
}`);
    expect(text).toContain("catch (...)");
    expect(text).toMatch(/^( +)\w+ kept[^]*\n\1puts\(label\)/m);
  });

  test("does not reach past the loop that releases the elements", async () => {
    const text = await fixed(`int f(int count) {
  int** rows = new int*[count];
  for (int i = 0; i < count; ++i) rows[i] = new int[4];
  OR_THROW(cudaDeviceSynchronize());
  Outcome outcome = fill();
  OR_THROW(cudaDeviceSynchronize());
  for (int i = 0; i < count; ++i) delete[] rows[i];
  delete[] rows;
  return finish(outcome);
}`);
    expect(text).toMatch(/^ {2}return finish/m);
  });
});

test.each([
  ["checked", "OR_THROW(cudaMalloc(&cells, 8));"],
  ["unchecked", "cudaMalloc(&cells, 8);"],
])("a member whose %s allocation may have failed is null before a handler releases it", async (_, allocation) => {
  const text = await fixed(`struct Grid {
  cudaEvent_t ready;
  void* cells;
  Grid() {
    OR_THROW(cudaEventCreate(&ready));
    ${allocation}
    OR_THROW(cudaDeviceSynchronize());
  }
  ~Grid() { cudaFree(cells); cudaEventDestroy(ready); }
};`);
  expect(text).toMatch(/cells = nullptr;[^]*cudaMalloc\(&cells[^]*catch \(\.\.\.\) \{\n\s*cudaFree\(cells\)/);
});

describe("a release", () => {
  test("takes the stream of the overload that acquired", async () => {
    const source = (rest: string): string =>
      `void* f(cudaMemPool_t pool, cudaStream_t queue) {
  void* cells;
  OR_THROW(cudaMallocAsync(&cells, 8, ${rest}));
  OR_THROW(cudaDeviceSynchronize());
  return cells;
}`;
    for (const rest of ["queue", "pool, queue"])
      expect(await fixed(source(rest))).toContain("cudaFreeAsync(ptr, queue)");
  });

  test.each([
    ["cudaError_t", "{ give_back(ptr)"],
    ["[[nodiscard]] cudaError_t", "{ (void)give_back(ptr)"],
    ["MUST_USE cudaError_t", "{ (void)give_back(ptr)"],
    ["__attribute__((warn_unused_result)) cudaError_t", "{ (void)!give_back(ptr)"],
  ])("that returns %s is called as %s", async (head, call) => {
    const wrapper = `${head} give_back(void* p) { return cudaFree(p); }\n`.replaceAll("give_back", "free_block");
    const text = await fixed(`${wrapper}void f() {${LEAKS.replace("cudaFree", "free_block")}}`);
    expect(text).toContain(call.replace("give_back", "free_block"));
  });

  test("is not copied from a call of the destructor that is only named like one", async () => {
    const text = await fixed(`void release_arena(cudaStream_t key) { arenas.erase(key); }
struct Lane {
  Lane() {
    OR_THROW(cudaStreamCreate(&stream));
    OR_THROW(cudaDeviceSynchronize());
  }
  ~Lane() { release_arena(stream); cudaStreamDestroy(stream); }
  cudaStream_t stream;
};`);
    expect(text).toMatch(/catch \(\.\.\.\) \{\n\s*cudaStreamDestroy\(stream\);/);
  });

  test.each([
    [
      "an argument",
      "void take(void** out, bool isMapped) { if (isMapped) map_range(out); else OR_THROW(cudaMalloc(out, 8)); }",
      "void* p; take(&p, flag);",
    ],
    [
      "its result",
      "void* take(bool isMapped) { if (isMapped) return map_range(); void* p; OR_THROW(cudaMalloc(&p, 8)); return p; }",
      "void* p = take(flag);",
    ],
  ])("is not guessed for an allocator with a second source for %s", async (_, allocator, use) => {
    expect(await offers(`${allocator}\nvoid f(bool flag) { ${use} OR_EXIT(cudaMemset(p, 0, 8)); }`)).toEqual([[]]);
  });
});

describe("a guard", () => {
  const RETURNS = `cudaError_t f() {${scratch("OR_RETURN")}  return cudaSuccess;\n}`;

  test.each([
    ["a macro", "#define BOTH __host__ __device__\nBOTH "],
    ["a macro of a macro", "#define SIDES __host__ __device__\n#define BOTH inline SIDES\nBOTH "],
    [
      "a macro for the device pass",
      "#ifdef __CUDA_ARCH__\n#define BOTH __host__ __device__\n#else\n#define BOTH\n#endif\nBOTH ",
    ],
    ["a macro that is not found", "LIB_HOST_DEVICE "],
  ])("is not put where %s may make the function run on the device", async (_, head) => {
    const text = await fixed(head + RETURNS);
    expect(text).not.toContain("unique_ptr");
    expect(text).toContain("if (status != cudaSuccess)");
  });

  test("is put where a macro only exports the function", async () => {
    expect(await fixed(`#define EXPORTED __attribute__((visibility("default")))\nEXPORTED ${RETURNS}`)).toContain(
      "unique_ptr",
    );
  });
});

describe("an include", () => {
  const part = `inline void f() {${LEAKS}}\n`;
  const fixedPart = (includer: string, others: Sources = {}): Promise<string> =>
    fixed({ "main.cu": `#include "checks.h"\n${includer}\n`, "part.cuh": part, ...others }, { path: "part.cuh" });

  test.each([
    ["in a namespace", 'namespace lib {\n#include "part.cuh"\n}'],
    ["in a namespace that a macro opens", 'LIB_BEGIN_NAMESPACE\n#include "part.cuh"\nLIB_END_NAMESPACE'],
    ["through a header that is in a namespace", 'namespace lib {\n#include "all.h"\n}'],
  ])("is not added to a file that is included %s", async (_, includer) => {
    const text = await fixedPart(includer, { "all.h": includer.includes("all.h") ? '#include "part.cuh"\n' : "" });
    expect(text).not.toContain("#include");
    expect(text).toContain("catch (...)");
  });

  test("is added to one that is included at the top level", async () => {
    expect(await fixedPart('namespace lib {}\n#include "part.cuh"')).toContain("#include <memory>");
  });

  test("goes into a module's global fragment", async () => {
    const source = `module;\n#include "checks.h"\nexport module grid;\n${part}`;
    expect(await fixed({ "main.cu": source })).toMatch(/^module;\n#include "checks.h"\n\n#include <memory>\nexport/);
  });

  test("is not added to a module that has none", async () => {
    const source = `export module grid;\nvoid wait() { if (cudaDeviceSynchronize()) throw 1; }
void f() {\n  void* p = nullptr;\n  cudaMalloc(&p, 8);\n  wait();\n  cudaFree(p);\n}`;
    expect(await fixed({ "main.cu": source })).toMatch(/^export module grid;[^#]*catch[^#]*$/);
  });
});

describe("where an unresolved function is given the handle", () => {
  const handing = (end: string): string => `void f() {${LEAKS.replace(/.*cudaFree.*\n/, end)}}`;

  test("for good, the guard lets go first, and is safe", async () => {
    expect(await fixed(handing("  register_buffer(scratch);\n"))).toContain(
      "  scratch_guard.release();\n  register_buffer(scratch);",
    );
  });

  test("before its release, no fix is safe", async () => {
    expect(await offers(handing("  inspect(scratch);\n  cudaFree(scratch);\n"))).toEqual([["unsafe"]]);
  });
});
