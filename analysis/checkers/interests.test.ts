import { expect, test } from "vitest";
import { MemoryProject } from "../../test/support/in-memory";
import { interestsAChecker } from "./function";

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
int asked() { return current(); }
void fill(void** out) { *out = make(); }
void fill_fixed(void** const out) { fill(out); }
template <class Out> void fill_any(Out out) { *out = make(); }
size_t address() { return (size_t)make(); }
Owner* use_owner() { Owner owner; return nullptr; }
cudaError_t finish() { return cudaDeviceSynchronize(); }
int count() { return 1; }
void pause() { ncclGroupStart(); }
`;

test.each([
  ["a wrapper that gives", "make();", true],
  ["a wrapper that keeps nothing", "scratch();", false],
  ["a method that fills its own object", "context.prepare();", false],
  ["an owner on the heap in a global", "the_owner = new Owner();", true],
  ["host memory and no CUDA call", "context.prepare(); keep(new int);", false],
  ["a wrapper that gives through another's parameter", "void* block; fill(&block);", true],
  ["a wrapper that gives through a constant pointer", "void* block; fill_fixed(&block);", true],
  ["a wrapper that gives through a template's parameter", "void* block; fill_any(&block);", true],
  ["a wrapper that gives as a number", "address();", true],
  ["a wrapper that only uses an owner", "use_owner();", false],
  ["a check of a status", "UNSEEN_CHECK(finish());", true],
  ["a check of no status", "context.prepare(); UNSEEN_CHECK(count());", false],
  ["a read of the device", "int device; cudaGetDevice(&device);", false],
  ["two changes with nothing saved", "use(1); cudaSetDevice(2);", false],
  ["a change and a restore", "int old; cudaGetDevice(&old); use(1); use(old);", true],
  ["a change and a restore, saved by a wrapper", "int old = current(); use(1); use(old);", true],
  ["a change and a restore, saved two wrappers away", "int old = asked(); use(1); use(old);", true],
  ["a wrapper that opens a bracket", "pause();", true],
  ["a lambda that gives", "auto get = [] { return make(); }; get();", true],
  ["a lambda that changes and restores", "int old = current(); auto go = [](int d) { use(d); }; go(1); go(old);", true],
  ["a lambda that computes", "auto twice = [](int n) { return 2 * n; }; cudaMemset(0, 0, twice(1));", false],
])("whether a function with %s is executed", async (_, body, isExecuted) => {
  const memory = await MemoryProject.open({ "a.cu": `${HELPERS}void work(Context& context) { ${body} }` });
  const { project } = memory;
  const cfgs = project.files.functionsNamed(memory.path("a.cu"), "work").flatMap((one) => project.cfg(one) ?? []);
  expect(cfgs.map((cfg) => interestsAChecker(cfg, project.summaryProvider, undefined))).toEqual([isExecuted]);
});
