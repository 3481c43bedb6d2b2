import { expect, test } from "vitest";
import { MemoryProject } from "../../test/support/in-memory";
import { hasSomethingToFollow } from "./triage";

const HELPERS = `
struct Context {
  cudaStream_t lane;
  void prepare() { if (!lane) cudaStreamCreate(&lane); }
};
struct Owner { cudaEvent_t event; Owner() { cudaEventCreate(&event); } };
void* make() { void* block; cudaMalloc(&block, 1); return block; }
void scratch() { cudaFree(make()); }
void use(int device) { cudaSetDevice(device); }
int current() { int device; cudaGetDevice(&device); return device; }
void pause() { ncclGroupStart(); }
`;

test.each([
  ["a wrapper that gives", "make();", true],
  ["a wrapper that keeps nothing", "scratch();", false],
  ["a method that fills its own object", "context.prepare();", false],
  ["an owner on the heap", "keep(new Owner());", true],
  ["a read of the device", "int device; cudaGetDevice(&device);", false],
  ["two changes with nothing saved", "use(1); cudaSetDevice(2);", false],
  ["a change and a restore", "int old; cudaGetDevice(&old); use(1); use(old);", true],
  ["a change and a restore, saved by a wrapper", "int old = current(); use(1); use(old);", true],
  ["a wrapper that opens a bracket", "pause();", true],
  ["a lambda that gives", "auto get = [] { return make(); }; get();", true],
  ["a lambda that changes and restores", "int old = current(); auto go = [](int d) { use(d); }; go(1); go(old);", true],
  ["a lambda that computes", "auto twice = [](int n) { return 2 * n; }; cudaMemset(0, 0, twice(1));", false],
])("whether a function with %s is walked", async (_, body, isWalked) => {
  const memory = await MemoryProject.open({ "a.cu": `${HELPERS}void work(Context& context) { ${body} }` });
  const { project } = memory;
  const graphs = project.files.functionsNamed(memory.path("a.cu"), "work").flatMap((one) => project.graph(one) ?? []);
  expect(graphs.map((graph) => hasSomethingToFollow(graph, project.knowledge, undefined))).toEqual([isWalked]);
});
