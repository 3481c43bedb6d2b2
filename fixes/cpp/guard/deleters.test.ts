import { expect, test } from "vitest";
import { checkSources, fixSources } from "../../../test/support/in-memory";
import { CHECKS } from "../../../test/support/marked";

function waiting(name: string): string {
  return `// Waits.
void ${name}(cudaStream_t lane) {
  cudaEvent_t done;
  OR_THROW(cudaEventCreate(&done));
  OR_THROW(cudaEventRecord(done, lane));
  cudaEventDestroy(done);
}
`;
}

/** The type of a graph has no short name for what it points to. */
function building(name: string): string {
  return waiting(name)
    .replace("cudaEventCreate(&done)", "cudaGraphCreate(&done, 0)")
    .replace("cudaEventRecord(done, lane)", "cudaStreamSynchronize(lane)")
    .replaceAll("cudaEvent", "cudaGraph");
}

const TWO = `${building("first")}\n${building("second")}`;

async function fixed(code: string, others: Record<string, string> = {}, path = "a.cu"): Promise<string> {
  const files = { "checks.h": CHECKS, [path]: `#include "checks.h"\n\n${code}`, ...others };
  return (await fixSources(files, { unsafe: false }))[path] ?? "";
}

test("two functions share one deleter, and each guard is one line", async () => {
  const text = await fixed(TWO);
  expect(text).toContain(`
namespace {
struct CudaGraphDeleter {
  using pointer = cudaGraph_t;
  void operator()(cudaGraph_t handle) const { cudaGraphDestroy(handle); }
};
}  // namespace

// Waits.
void first(`);
  expect(text.match(/struct /g)).toHaveLength(1);
  expect(text.match(/^ {2}std::unique_ptr<cudaGraph_t, CudaGraphDeleter> done_guard\(done\);$/gm)).toHaveLength(2);
});

test.each([
  ["a header", TWO, {}, "a.cuh"],
  ["a file that another includes", TWO, { "all.cu": '#include "a.cu"\n' }, "a.cu"],
  ["a unity build", TWO, { "CMakeLists.txt": "set(CMAKE_UNITY_BUILD ON)" }, "a.cu"],
  ["a file that has the name", `int CudaGraphDeleter;\n\n${TWO}`, {}, "a.cu"],
])("%s gets no named deleter", async (_, code, others, path) => {
  expect((await fixed(code, others, path)).match(/decltype\(&cudaGraphDestroy\)/g)).toHaveLength(2);
});

test.each([
  ["a namespace that is closed", `namespace one {\n\n${building("first")}}\n\n${building("second")}`],
  ["an #if", `#ifdef EXTRA\n\n${building("first")}#endif\n\n${building("second")}`],
])("a deleter inside %s serves no function after it", async (_, code) => {
  expect((await fixed(code)).split("void second")[1]).not.toContain("CudaGraphDeleter");
});

test("guards that fit a line need no deleter", async () => {
  const text = await fixed(`${waiting("first")}\n${waiting("second")}`);
  expect(text.match(/<CUevent_st, decltype\(&cudaEventDestroy\)> done_guard\(done, cudaEventDestroy\);/g)).toHaveLength(
    2,
  );
});

test("the project's deleter comes first", async () => {
  const deleter =
    "namespace gpu {\nstruct Closer { void operator()(cudaEvent_t event) { cudaEventDestroy(event); } };\n}\n";
  expect(await fixed(waiting("first"), { "checks.h": CHECKS + deleter })).toContain(
    "std::unique_ptr<CUevent_st, gpu::Closer> done_guard(done);",
  );
});

test("a deleter that does more does not take the place of the release", async () => {
  const deleter =
    "struct Closer { void operator()(cudaEvent_t e) { cudaEventSynchronize(e); cudaEventDestroy(e); } };\n";
  expect(await fixed(waiting("first"), { "checks.h": CHECKS + deleter })).toContain(
    "cudaEventDestroy(done_guard.release());",
  );
});

test("a project that is built as C++11 gets nothing newer", async () => {
  const text = await fixed(waiting("first").replaceAll("cuda", "hip"), {
    Makefile: "# -std=c++98 is too old\nFLAGS = -std=c++11\n",
  });
  expect(text).toContain("typename std::remove_pointer<hipEvent_t>::type");
});

test("one fix guards all the handles of a function", async () => {
  const source = `#include "checks.h"
void copy() {
  void *from, *to;
  OR_THROW(cudaMalloc(&from, 8));
  OR_THROW(cudaMalloc(&to, 8));
  OR_THROW(cudaMemcpy(to, from, 8, cudaMemcpyDefault));
  cudaFree(from);
  cudaFree(to);
}`;
  const titles = (await checkSources({ "checks.h": CHECKS, "a.cu": source })).map(({ fixes }) => fixes[0]?.title);
  expect(titles).toEqual(Array(2).fill("Guard `from` and `to` with a std::unique_ptr each"));
});

test("a guard lets go once on the way to a return that keeps the handle", async () => {
  const text = await fixed(`CUfunction load(const char* path, CUmodule* kept) {
  CUmodule module;
  CUfunction kernel;
  OR_THROW(cuModuleLoad(&module, path));
  OR_THROW(cuModuleGetFunction(&kernel, module, "main"));
  if (kept) *kept = module;
  return kernel;
}`);
  expect(text.match(/module_guard\.release\(\)/g)).toHaveLength(1);
});

test("a deleter of HIP's is not declared where only CUDA is known to be", async () => {
  const text = await fixed(`${TWO}\n#ifdef WITH_AMD\n\n${building("third").replaceAll("cuda", "hip")}#endif\n`);
  expect(text.split("#ifdef")[0]).not.toContain("hip");
  expect(text).toContain("hipGraphDestroy(handle)");
});

test("functions of HIP share a deleter, which drops the status", async () => {
  expect(await fixed(TWO.replaceAll("cuda", "hip"))).toContain(
    "void operator()(hipGraph_t handle) const { (void)hipGraphDestroy(handle); }",
  );
});

test("the guard of an array that is declared with auto names its elements", async () => {
  const text = await fixed(`void send(void* target, int n) {
  auto* counts = new int[n]();
  OR_THROW(cudaMemcpy(target, counts, n * sizeof(int), cudaMemcpyDefault));
  delete[] counts;
}`);
  expect(text).toContain("std::unique_ptr<int[]> counts_guard(counts);");
});

test.each([
  ["a macro", "#ifdef WITH_AMD\n#define cudaEventDestroy(event) hipEventDestroy(event)\n#endif\n"],
  ["an overload", "inline void cudaEventDestroy(Timer& timer) { timer.stop(); }\n"],
])("a release that is also %s gets a lambda", async (_, header) => {
  expect(await fixed(waiting("first"), { "checks.h": CHECKS + header })).not.toContain("&cudaEventDestroy");
});

test("a handle whose type the project may rename is not spelled by its struct", async () => {
  const header = "#ifdef WITH_AMD\nusing cudaEvent_t = hipEvent_t;\n#endif\n";
  expect(await fixed(waiting("first"), { "checks.h": CHECKS + header })).toContain("remove_pointer_t<cudaEvent_t>");
});

test("two handles of one function share a deleter where their type is long", async () => {
  const text = await fixed(`void link() {
  cudaGraph_t outer, inner;
  OR_THROW(cudaGraphCreate(&outer, 0));
  OR_THROW(cudaGraphCreate(&inner, 0));
  OR_THROW(cudaDeviceSynchronize());
  cudaGraphDestroy(outer);
  cudaGraphDestroy(inner);
}`);
  expect(text).toContain("std::unique_ptr<cudaGraph_t, CudaGraphDeleter> inner_guard(inner);");
  expect(text).toMatch(/Synchronize\(\)\);\n\}$/);
});

test.each([
  ["something follows it", "", "  cudaEventDestroy(done);\n  cudaDeviceSynchronize();"],
  ["a comment introduces it", "", "  // Done with it.\n  cudaEventDestroy(done);"],
  ["a destructor would come before it", "  Marker marker;\n", "  cudaEventDestroy(done);"],
  [
    "a stream outlives it",
    "  cudaStream_t own;\n  OR_EXIT(cudaStreamCreate(&own));\n  cudaStreamDestroy(own);\n",
    "  cudaEventDestroy(done);",
  ],
])("a last release stays in its place where %s", async (_, middle, end) => {
  const source = waiting("first").replace("  cudaEventDestroy(done);", middle + end);
  expect(await fixed(source)).toContain("done_guard.reset();");
});
