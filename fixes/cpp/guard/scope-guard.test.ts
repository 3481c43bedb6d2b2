import { expect, test } from "vitest";
import { checkSources, fixSources } from "../../../test/support/in-memory";
import { CHECKS } from "../../../test/support/marked";

const ON_LEAVE = `struct ScopeExit {
  ScopeExit(std::function<void()> action) : action(action) {}
  ~ScopeExit() { if (action) action(); }
  std::function<void()> action;
};
`;

const TEMPLATE = `template <class F> class Deferred {
 public:
  explicit Deferred(F action) : action(std::move(action)), armed(true) {}
  ~Deferred() { if (armed) action(); }
  void cancel() { armed = false; }
 private:
  F action;
  bool armed;
};
`;
const MAKER = "template <class F> Deferred<F> defer(F action) { return Deferred<F>(std::move(action)); }\n";

function project(ending: string, guard = ON_LEAVE): Record<string, string> {
  const source = `#include "checks.h"
void wait(cudaStream_t lane) {
  cudaEvent_t done;
  OR_THROW(cudaEventCreate(&done));
  OR_THROW(cudaEventRecord(done, lane));
${ending}
}
`;
  return { "checks.h": CHECKS + guard, "a.cu": source };
}

async function firstFix(files: Record<string, string>): Promise<string> {
  const fix = (await checkSources(files))[0]?.fixes[0];
  return `${fix?.safety}: ${fix?.title}`;
}

test("the project's scope guard takes the place of the last release", async () => {
  expect((await fixSources(project("  cudaEventDestroy(done);"), { unsafe: false }))["a.cu"]).toContain(`
  OR_THROW(cudaEventCreate(&done));
  ScopeExit done_guard{[&] { cudaEventDestroy(done); }};
  OR_THROW(cudaEventRecord(done, lane));
}`);
});

test.each([
  ["checked", "  OR_THROW(cudaEventDestroy(done));"],
  ["followed by a call", "  cudaEventDestroy(done);\n  cudaDeviceSynchronize();"],
])("it is unsafe where the release is %s", async (_, ending) => {
  expect(await firstFix(project(ending))).toBe("unsafe: Release `done` with a ScopeExit");
});

test.each([
  ["the handle is handed on", "  latest = done;", `${ON_LEAVE}cudaEvent_t latest;`],
  ["the class is a template", "  cudaEventDestroy(done);", `template <class T> ${ON_LEAVE}`],
  ["only some builds have the class", "  cudaEventDestroy(done);", `#ifdef EXTRAS\n${ON_LEAVE}#endif\n`],
  ["its constructor is private", "  cudaEventDestroy(done);", ON_LEAVE.replace("struct", "class")],
  ["it is made unarmed", "  cudaEventDestroy(done);", TEMPLATE.replace("armed(true)", "armed(false)") + MAKER],
  ["C++14 cannot deduce its argument", "  cudaEventDestroy(done);", TEMPLATE],
  ["its destructor does more", "  cudaEventDestroy(done);", ON_LEAVE.replace("if (action)", "if (isUnwinding())")],
])("a unique_ptr comes first where %s", async (_, ending, guard) => {
  expect(await firstFix(project(ending, guard))).toBe("safe: Guard `done` with a std::unique_ptr");
});

test("a release whose status is returned stays", async () => {
  const files = project("  return cudaEventDestroy(done);");
  files["a.cu"] = files["a.cu"]?.replace("void wait", "cudaError_t wait") ?? "";
  expect((await fixSources(files, { unsafe: true }))["a.cu"]).toContain(
    "return cudaEventDestroy(done_guard.release());",
  );
});

test.each([
  ["in another namespace", `namespace util {\n${ON_LEAVE}}\n`, {}, "util::ScopeExit done_guard{[&] {"],
  ["that a function makes", TEMPLATE + MAKER, {}, "auto done_guard = defer([&] { cudaEventDestroy(done); });"],
  [
    "whose argument C++17 deduces",
    TEMPLATE,
    { "CMakeLists.txt": "set(CMAKE_CXX_STANDARD 17)" },
    "Deferred done_guard{[&] {",
  ],
])("a scope guard %s is used", async (_, guard, others, line) => {
  const files = { ...project("  cudaEventDestroy(done);", guard), ...others };
  expect((await fixSources(files, { unsafe: false }))["a.cu"]).toContain(line);
});
