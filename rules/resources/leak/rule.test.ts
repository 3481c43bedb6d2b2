import { describe, expect, it } from "vitest";
import { checkSources } from "../../../test/support/in-memory";
import { casesFor, PATH_RULES, testFindings } from "../../../test/support/rule-cases";

describe("leak", () => {
  testFindings(PATH_RULES, {
    ...casesFor(
      [
        ["device memory", "void* h; cudaMalloc(&h, 8);", "cudaFree(h);"],
        ["pinned memory", "void* h; cudaMallocHost(&h, 8);", "cudaFreeHost(h);"],
        ["managed memory", "void* h; cudaMallocManaged(&h, 8);", "cudaFree(h);"],
        ["driver memory", "CUdeviceptr h; cuMemAlloc(&h, 8);", "cuMemFree(h);"],
        ["a stream", "cudaStream_t h; cudaStreamCreate(&h);", "cudaStreamDestroy(h);"],
        ["a context", "CUcontext h; cuCtxCreate(&h, 0, 0);", "cuCtxDestroy(h);"],
        ["a module", 'CUmodule h; cuModuleLoad(&h, "k.ptx");', "cuModuleUnload(h);"],
        ["a cuBLAS handle", "cublasHandle_t h; cublasCreate(&h);", "cublasDestroy(h);"],
        [
          "a program released by address",
          'nvrtcProgram h; nvrtcCreateProgram(&h, "", "", 0, 0, 0);',
          "nvrtcDestroyProgram(&h);",
        ],
        ["memory in a filled struct", "cudaPitchedPtr h; cudaMalloc3D(&h, extent);", "cudaFree(h.ptr);"],
        ["an array beside CUDA", "int* h = new int[4]; cudaMemset(0, 0, 0);", "delete[] h;"],
      ],
      "follows %s",
      (_, acquire, release) => `
      void loses() { ${acquire} }  // expect: leak
      void keeps() { ${acquire} ${release} }`,
    ),

    "blames, of two swapped buffers, only the variable that is never released": `
      void relax(int rounds) {
        float *front, *back;
        cudaMalloc(&front, 64);
        cudaMalloc(&back, 64);  // expect: leak
        for (int round = 0; round < rounds; round++) { float* held = front; front = back; back = held; }
        cudaFree(front);
      }`,

    "leaves host memory alone where CUDA is not used": `void plain(cudaStream_t) { int* numbers = new int[4]; numbers[0] = cudaSuccess; }`,

    "follows the value through aliases and casts": `
      void aliased() {
        CUdeviceptr raw;
        cuMemAlloc(&raw, 64);
        auto* bytes = reinterpret_cast<char*>(raw);
        char* copy = bytes;
        bytes = nullptr;
        cuMemFree((CUdeviceptr)copy);
      }`,

    "sees a handle overwritten, also by the next round of a loop": `
      void twice() {
        void* block;
        cudaMalloc(&block, 1);  // expect: leak
        cudaMalloc(&block, 2);
        cudaFree(block);
      }
      void rounds(int count) {
        cudaEvent_t mark;
        for (int i = 0; i < count; ++i) cudaEventCreate(&mark);  // expect: leak
        cudaEventDestroy(mark);
      }`,

    "reports an early return on which nothing failed": `
      void scale(int count) {
        float* scratch;
        OR_EXIT(cudaMalloc(&scratch, 64));  // expect: leak
        if (count == 0) return;
        cudaFree(scratch);
      }`,

    "tells the constant elements of an array apart": `
      void pair() {
        cudaEvent_t marks[2];
        cudaEventCreate(&marks[0]);
        cudaEventCreate(&marks[1]);  // expect: leak
        cudaEventDestroy(marks[0]);
      }`,

    "is quiet when the handle is returned, stored or handed out": `
      void* cache;
      struct Plan { void* table; };
      void* returned() { void* p; cudaMalloc(&p, 1); return p; }
      void global() { cudaMalloc(&cache, 1); }
      void out(void** result) { cudaMalloc(result, 1); }
      void reference(void*& result) { cudaMalloc(&result, 1); }
      Plan inside() { Plan plan; cudaMalloc(&plan.table, 1); return plan; }
      void listed(std::vector<void*>& all) { void* p; cudaMalloc(&p, 1); all.push_back(p); }
      std::pair<void*, int> paired() { void* p; cudaMalloc(&p, 1); return {p, 1}; }
      void once() { static void* p = nullptr; if (!p) cudaMalloc(&p, 1); }`,

    ...casesFor(
      [
        "return std::optional<void*>(p);",
        "auto both = std::make_pair(p, 1); cudaFree(both.first);",
        "auto both = std::make_pair(1, p); cudaFree(both.second);",
        "sizes[p] = 1;",
        "sizes.emplace(p, 1);",
        "sizes.insert_or_assign(p, 1);",
        "sizes.insert({p, 1});",
        "sizes = std::map<void*, int>{{p, 1}};",
        "std::vector<void*> mine{p}; std::copy(mine.begin(), mine.end(), std::back_inserter(all));",
        "std::tie(cache, std::ignore) = std::make_tuple(p, 1);",
        "slot_for(1) = p;",
        "CHECKED_FREE(p);",
        "for (void* each : {p}) cudaFree(each);",
        "memcpy(&cache, &p, sizeof p);",
      ],
      "is quiet after %s",
      (handOver) =>
        `auto f(std::map<void*, int>& sizes, std::vector<void*>& all) { void* p; cudaMalloc(&p, 1); ${handOver} }`,
    ),

    "is quiet when a guard out of sight was given the variable's address": `void f() { void* p = nullptr; Guard guard{&p}; cudaMalloc(&p, 1); }`,

    "is quiet when the process ends or the device is reset": `
      [[noreturn]] void fatal();
      void ends() { void* p; cudaMalloc(&p, 1); std::exit(0); }
      void dies() { void* p; cudaMalloc(&p, 1); fatal(); }
      void resets() { void* p; cudaMalloc(&p, 1); cudaDeviceReset(); }`,

    "takes kernels and libraries to borrow, even the handle's address": `
      void launch(void* kernel) {
        float *left, *right;
        cudaMalloc(&left, 4);   // expect: leak
        cudaMalloc(&right, 4);  // expect: leak
        add<float, 2> << <1, 32>> >(left);
        void* arguments[] = {&right};
        cudaLaunchKernel(kernel, 1, 32, arguments, 0, 0);
      }`,

    "takes a function out of sight to keep a handle, unless the caller releases it afterwards": `
      void given() { void* p; cudaMalloc(&p, 1); adopt(p); }
      void givenOrFreed(bool share) { void* p; cudaMalloc(&p, 1); if (share) adopt(p); else cudaFree(p); }
      bool givenIfAccepted() { void* p; cudaMalloc(&p, 1); if (!adopt(p)) { cudaFree(p); return false; } return true; }
      void lent(bool quick) {
        void* p;
        cudaMalloc(&p, 1);  // expect: leak
        inspect(p);
        if (quick) return;
        cudaFree(p);
      }`,

    "knows that mapping does not consume a handle, and that each retain owes a release": `
      void grow(CUdeviceptr base) {
        CUmemGenericAllocationHandle chunk;
        cuMemCreate(&chunk, 64, nullptr, 0);  // expect: leak
        cuMemMap(base, 64, 0, chunk, 0);
      }
      void peek(void* address) {
        CUmemGenericAllocationHandle chunk;
        cuMemRetainAllocationHandle(&chunk, address);  // expect: leak
      }`,

    "is quiet about a mapped handle that is found again by its address": `
      CUdeviceptr make() {
        CUmemGenericAllocationHandle chunk;
        CUdeviceptr base;
        cuMemCreate(&chunk, 64, nullptr, 0);
        cuMemAddressReserve(&base, 64, 0, 0, 0);
        cuMemMap(base, 64, 0, chunk, 0);
        return base;
      }
      void unmake(void* base) {
        CUmemGenericAllocationHandle chunk;
        cuMemRetainAllocationHandle(&chunk, base);
        cuMemRelease(chunk);
        cuMemRelease(chunk);
      }`,

    "is quiet about a loop that only raises a handle's count": `
      void share(void* address, int users) {
        CUmemGenericAllocationHandle chunk;
        for (int i = 0; i < users; ++i) cuMemRetainAllocationHandle(&chunk, address);
      }`,
  });

  it("is only info in main, where failures are not reported", async () => {
    const findings = await checkSources({
      "main.cu": `int main() {
        void *lost, *freed;
        cudaMalloc(&lost, 1);
        cudaMalloc(&freed, 1);
        if (cudaDeviceSynchronize() != cudaSuccess) return 1;
        cudaFree(freed);
      }`,
    });
    const leaks = findings.filter(({ rule }) => rule.startsWith("leak"));
    expect(leaks).toMatchObject([{ rule: "leak", severity: "info", symbol: "lost" }]);
  });

  testFindings(PATH_RULES, {
    "holds an allocation through the address of its field, and a module through its kernel": `
      struct Job { Header header; };
      void submit(Queue* queue) { Job* job = new Job; cudaSetDevice(0); queue->tail = &job->header; }
      CUfunction load() { CUmodule m; CUfunction f; cuModuleLoad(&m, "k"); cuModuleGetFunction(&f, m, "f"); return f; }
      void once() { CUmodule m; CUfunction f; cuModuleLoad(&m, "k"); cuModuleGetFunction(&f, m, "f"); run(f); }  // expect: leak`,

    "sees through loggers, timing helpers and the structs of a library": `
      void step(float* data) { cudaMemset(data, 0, 1); }
      template <class F, class... Args> void time_it(F f, Args&&... args) { f(std::forward<Args>(args)...); }
      void logged() { void* p; cudaMalloc(&p, 1); debugLog("at %p", p); }  // expect: leak
      void timed() { float* p; cudaMalloc(&p, 1); time_it(step, p, 1); }  // expect: leak
      void described() { void* p; cudaMalloc(&p, 1); cudaMemsetParams how = {0}; how.dst = p; }  // expect: leak`,

    "knows that a capture into a given graph makes no other": `
      void record(cudaStream_t lane) {
        cudaGraph_t graph;
        cudaGraphCreate(&graph, 0);
        cudaStreamBeginCaptureToGraph(lane, graph, nullptr, nullptr, 0, cudaStreamCaptureModeRelaxed);
        cudaStreamEndCapture(lane, &graph);
        cudaGraphDestroy(graph);
      }`,

    "does not read device code": `__global__ void kernel() { cudaStream_t s; cudaStreamCreateWithFlags(&s, 1); }
      void launch() { kernel<<<1, 1>>>(); }`,
  });
});
