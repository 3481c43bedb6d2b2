import { expect, test } from "vitest";
import { checkSources, fixSources } from "../../../test/support/in-memory";
import { CHECKS } from "../../../test/support/marked";

const STEPS = "    OR_THROW(cudaDeviceSynchronize());\n".repeat(10);

function constructorWith(ending: string, header = ""): Record<string, string> {
  const source = `#include "checks.h"
struct Lane {
  Lane(int rounds) {
    OR_THROW(cudaStreamCreate(&stream));
${STEPS}${ending}
    OR_THROW(cudaStreamSynchronize(stream));
  }
  Lane(const Lane&) = delete;
  ~Lane() { cudaStreamDestroy(stream); }
  cudaStream_t stream;
};
`;
  return { "checks.h": CHECKS + header, "a.cu": source };
}

async function fixed(files: Record<string, string>): Promise<string> {
  return (await fixSources(files, { unsafe: false }))["a.cu"] ?? "";
}

test("a long constructor gets a guard, which is dismissed wherever it finishes", async () => {
  expect(await fixed(constructorWith("    if (rounds == 0) return;"))).toContain(`
    auto release_stream = [&](void*) { cudaStreamDestroy(stream); };
    std::unique_ptr<void, decltype(release_stream)> stream_guard(&release_stream, release_stream);
${STEPS}    if (rounds == 0) {
      stream_guard.release();
      return;
    }
    OR_THROW(cudaStreamSynchronize(stream));
    stream_guard.release();
  }`);
});

test("the handler stays on offer", async () => {
  const [finding] = await checkSources(constructorWith(""));
  expect(finding?.fixes.map(({ title }) => title)).toEqual([
    "Release `stream` by a guard if a later step fails",
    "Release `stream` in a try/catch that rethrows",
  ]);
});

test("the project's own guard is used if it can be dismissed", async () => {
  const guard = `struct Cleanup {
  Cleanup(std::function<void()> step) : step(step) {}
  ~Cleanup() { if (step) step(); }
  void forget() { step = nullptr; }
  std::function<void()> step;
};`;
  const text = await fixed(constructorWith("", guard));
  expect(text).toContain("Cleanup stream_guard{[&] { cudaStreamDestroy(stream); }};");
  expect(text).toContain("stream_guard.forget();\n  }");
});

test.each([
  ["a macro returns", "    LEAVE_IF(rounds == 0);", "#define LEAVE_IF(test) if (test) return\n"],
  ["an unknown macro may return", "    LEAVE_IF(rounds == 0);", ""],
  ["another build may return", "#ifdef USE_MUSA\n    if (rounds == 0) return;\n#endif", ""],
])("no guard is safe where %s", async (_, ending, header) => {
  const [finding] = await checkSources(constructorWith(ending, header));
  expect(finding?.rule).toBe("constructor-leak");
  expect(finding?.fixes.filter(({ title, safety }) => safety === "safe" && title.includes("guard"))).toEqual([]);
});

test("such a guard hides no other loss, nor one after its dismissal", async () => {
  const source = `#include "checks.h"
struct Pair {
  Pair() {
    OR_THROW(cudaMalloc(&first, 4));
    auto undo = [&](void*) { cudaFree(first); };
    std::unique_ptr<void, decltype(undo)> guard(&undo, undo);
    OR_THROW(cudaMalloc(&second, 4));
    OR_THROW(cudaDeviceSynchronize());
    guard.release();
    LATER
  }
  Pair(const Pair&) = delete;
  ~Pair() { cudaFree(first); cudaFree(second); }
  void *first, *second;
};`;
  const lost = async (later: string): Promise<string[]> =>
    (await checkSources({ "checks.h": CHECKS, "a.cu": source.replace("LATER", later) }))
      .filter(({ rule }) => rule === "constructor-leak")
      .map(({ symbol }) => symbol);
  expect(await lost("")).toEqual(["second"]);
  expect(await lost("OR_THROW(cudaDeviceSynchronize());")).toEqual(["first", "second"]);
});
