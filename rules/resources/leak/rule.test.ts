import { describe, expect, it } from "vitest";
import { checkSources } from "../../../test/support/in-memory";
import { expectPaths } from "../../../test/support/leak-rules";

describe("leak", () => {
  it.each([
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
  ])("follows %s", (_, acquire, release) =>
    expectPaths(`
      void loses() { ${acquire} }  // expect: leak
      void keeps() { ${acquire} ${release} }`),
  );

  it("blames, of two swapped buffers, only the variable that is never released", () =>
    expectPaths(`
      void relax(int rounds) {
        float *front, *back;
        cudaMalloc(&front, 64);
        cudaMalloc(&back, 64);  // expect: leak
        for (int round = 0; round < rounds; round++) { float* held = front; front = back; back = held; }
        cudaFree(front);
      }`));

  it("leaves host memory alone where CUDA is not used", () =>
    expectPaths(`void plain(cudaStream_t) { int* numbers = new int[4]; numbers[0] = cudaSuccess; }`));

  it("follows the value through aliases and casts", () =>
    expectPaths(`
      void aliased() {
        CUdeviceptr raw;
        cuMemAlloc(&raw, 64);
        auto* bytes = reinterpret_cast<char*>(raw);
        char* copy = bytes;
        bytes = nullptr;
        cuMemFree((CUdeviceptr)copy);
      }`));

  it("sees a handle overwritten, also by the next round of a loop", () =>
    expectPaths(`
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
      }`));

  it("reports an early return on which nothing failed", () =>
    expectPaths(`
      void scale(int count) {
        float* scratch;
        OR_EXIT(cudaMalloc(&scratch, 64));  // expect: leak
        if (count == 0) return;
        cudaFree(scratch);
      }`));

  it("tells the constant elements of an array apart", () =>
    expectPaths(`
      void pair() {
        cudaEvent_t marks[2];
        cudaEventCreate(&marks[0]);
        cudaEventCreate(&marks[1]);  // expect: leak
        cudaEventDestroy(marks[0]);
      }`));

  it("is quiet when the handle is returned, stored or handed out", () =>
    expectPaths(`
      void* cache;
      struct Plan { void* table; };
      void* returned() { void* p; cudaMalloc(&p, 1); return p; }
      void global() { cudaMalloc(&cache, 1); }
      void out(void** result) { cudaMalloc(result, 1); }
      void reference(void*& result) { cudaMalloc(&result, 1); }
      Plan inside() { Plan plan; cudaMalloc(&plan.table, 1); return plan; }
      void listed(std::vector<void*>& all) { void* p; cudaMalloc(&p, 1); all.push_back(p); }
      std::pair<void*, int> paired() { void* p; cudaMalloc(&p, 1); return {p, 1}; }
      void once() { static void* p = nullptr; if (!p) cudaMalloc(&p, 1); }`));

  it.each([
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
  ])("is quiet after %s", (handOver) =>
    expectPaths(
      `auto f(std::map<void*, int>& sizes, std::vector<void*>& all) { void* p; cudaMalloc(&p, 1); ${handOver} }`,
    ),
  );

  it("is quiet when a guard out of sight was given the variable's address", () =>
    expectPaths(`void f() { void* p = nullptr; Guard guard{&p}; cudaMalloc(&p, 1); }`));

  it("is quiet when the process ends or the device is reset", () =>
    expectPaths(`
      [[noreturn]] void fatal();
      void ends() { void* p; cudaMalloc(&p, 1); std::exit(0); }
      void dies() { void* p; cudaMalloc(&p, 1); fatal(); }
      void resets() { void* p; cudaMalloc(&p, 1); cudaDeviceReset(); }`));

  it("takes kernels and libraries to borrow, even the handle's address", () =>
    expectPaths(`
      void launch(void* kernel) {
        float *left, *right;
        cudaMalloc(&left, 4);   // expect: leak
        cudaMalloc(&right, 4);  // expect: leak
        add<float, 2> << <1, 32>> >(left);
        void* arguments[] = {&right};
        cudaLaunchKernel(kernel, 1, 32, arguments, 0, 0);
      }`));

  it("takes a function out of sight to keep a handle, unless the caller releases it afterwards", () =>
    expectPaths(`
      void given() { void* p; cudaMalloc(&p, 1); adopt(p); }
      void givenOrFreed(bool share) { void* p; cudaMalloc(&p, 1); if (share) adopt(p); else cudaFree(p); }
      bool givenIfAccepted() { void* p; cudaMalloc(&p, 1); if (!adopt(p)) { cudaFree(p); return false; } return true; }
      void lent(bool quick) {
        void* p;
        cudaMalloc(&p, 1);  // expect: leak
        inspect(p);
        if (quick) return;
        cudaFree(p);
      }`));

  it("knows that mapping does not consume a handle, and that each retain owes a release", () =>
    expectPaths(`
      void grow(CUdeviceptr base) {
        CUmemGenericAllocationHandle chunk;
        cuMemCreate(&chunk, 64, nullptr, 0);  // expect: leak
        cuMemMap(base, 64, 0, chunk, 0);
      }
      void peek(void* address) {
        CUmemGenericAllocationHandle chunk;
        cuMemRetainAllocationHandle(&chunk, address);  // expect: leak
      }`));

  it("is quiet about a mapped handle that is found again by its address", () =>
    expectPaths(`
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
      }`));

  it("is quiet about a loop that only raises a handle's count", () =>
    expectPaths(`
      void share(void* address, int users) {
        CUmemGenericAllocationHandle chunk;
        for (int i = 0; i < users; ++i) cuMemRetainAllocationHandle(&chunk, address);
      }`));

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

  it("holds an allocation through the address of its field, and a module through its kernel", () =>
    expectPaths(`
      struct Job { Header header; };
      void submit(Queue* queue) { Job* job = new Job; cudaSetDevice(0); queue->tail = &job->header; }
      CUfunction load() { CUmodule m; CUfunction f; cuModuleLoad(&m, "k"); cuModuleGetFunction(&f, m, "f"); return f; }
      void once() { CUmodule m; CUfunction f; cuModuleLoad(&m, "k"); cuModuleGetFunction(&f, m, "f"); run(f); }  // expect: leak`));

  it("sees through loggers, timing helpers and the structs of a library", () =>
    expectPaths(`
      void step(float* data) { cudaMemset(data, 0, 1); }
      template <class F, class... Args> void time_it(F f, Args&&... args) { f(std::forward<Args>(args)...); }
      void logged() { void* p; cudaMalloc(&p, 1); debugLog("at %p", p); }  // expect: leak
      void timed() { float* p; cudaMalloc(&p, 1); time_it(step, p, 1); }  // expect: leak
      void described() { void* p; cudaMalloc(&p, 1); cudaMemsetParams how = {0}; how.dst = p; }  // expect: leak`));

  it("comes out of a loop over a long list, and past a comparison of two elements", () =>
    expectPaths(`
      struct Item { Item* next; };
      void walks() {
        Item a, b, c, d, e, f;
        a.next = &b; b.next = &c; c.next = &d; d.next = &e; e.next = &f; f.next = nullptr;
        for (Item* item = &a; item != nullptr; item = item->next) tick();
        void* p; cudaMalloc(&p, 1);  // expect: leak
      }
      void compares(int* v, int i, int j) { if (v[i] == v[j]) exit(1); void* p; cudaMalloc(&p, 1); }  // expect: leak`));

  it("is quiet when a second switch undoes the first, however many cases there are", () => {
    const cases = (body: (n: number) => string): string =>
      Array.from({ length: 12 }, (_, n) => `case ${n + 1}: ${body(n)}; break;`).join("\n");
    return expectPaths(`
      void modes(int mode) {
        void *host, *device;
        switch (mode) { ${cases((n) => (n % 2 ? "host = malloc(1)" : "cudaMalloc(&device, 1)"))} }
        switch (mode) { ${cases((n) => (n % 2 ? "free(host)" : "cudaFree(device)"))} }
      }`);
  });

  it("reads a delete whose operand is in parentheses", () =>
    expectPaths(`void f() { int* a = new int[1]; int* b = new int[1]; cudaFree(0); delete[] (a); }  // expect: leak`));

  it("reads a new array of pointers", () =>
    expectPaths(`
      void lost(int n) { cudaFree(0); const char** names = new const char*[n]; }  // expect: leak
      void freed(int n) {
        float** rows = new float*[n];
        for (int i = 0; i < n; i++) cudaMalloc(&rows[i], 4);
        for (int i = 0; i < n; i++) cudaFree(rows[i]);
        delete[] rows;
      }`));

  it("reads a cast to a pointer to a member", () =>
    expectPaths(`
      int pick() {
        void* p;
        cudaMalloc(&p, 1);  // expect: leak
        return bind(static_cast<int (outer::Pool::*)(const Key&)>(&outer::Pool::find));
      }`));

  it("reads a dependent type in an expression", () =>
    expectPaths(`
      template <class T> int run() {
        void* p; cudaMalloc(&p, 1);  // expect: leak
        typename T::Arguments* arguments = nullptr;
        return size(typename T::Rows{}, typename T::Columns(1));
      }`));

  it("takes an error return for one, also where success ends the process", () =>
    expectPaths(`
      int exits(bool bad) {
        void* p; cudaMalloc(&p, 1);  // expect: leak-on-error
        if (bad) return EXIT_FAILURE;
        exit(0);
      }
      int says_one(bool skip) {
        void* p; cudaMalloc(&p, 1);  // expect: leak
        if (skip) return 1;
        cudaFree(p);
        return 1;
      }`));

  it("takes the 1 at the end of a function with no other success for one", () =>
    expectPaths(`
      int reserve(void** p) { if (cudaMalloc(p, 1) != cudaSuccess) return 0; return 1; }
      int rounds() { OR_THROW(cudaDeviceSynchronize()); return 3; }
      int status(void** p) { if (cudaMalloc(p, 1) == cudaSuccess) return 0; return 1; }
      void lost() { void* p; if (!reserve(&p)) return; }  // expect: leak
      void released() { void* p; if (!reserve(&p)) return; cudaFree(p); }
      void after_count() { void* p; cudaMalloc(&p, 1); rounds(); }  // expect: leak
      void by_status() { void* p; if (status(&p)) return; cudaFree(p); }`));

  it("follows what a helper allocates anew in a loop to the helper that frees it", () =>
    expectPaths(`
      struct Tile { void* data; };
      void regrow(std::vector<Tile>& tiles, int n) {
        for (int i = 0; i < n; i++) { if (tiles[i].data) cudaFree(tiles[i].data); cudaMalloc(&tiles[i].data, 8); }
      }
      void drop(std::vector<Tile>& tiles) { for (auto& tile : tiles) cudaFree(tile.data); }
      void freed(int n) { std::vector<Tile> tiles(n); regrow(tiles, n); drop(tiles); }
      void lost(int n) { std::vector<Tile> tiles(n); regrow(tiles, n); }  // expect: leak`));

  it("keeps the tests of one getter in step across a loop", () =>
    expectPaths(`
      struct Session { static Session& get(); static bool onGpu() { return get().gpu_; } bool timed() const { return timed_; } bool gpu_, timed_; };
      void run(Session& session) {
        cudaStream_t lane; cudaEvent_t tick, lost;
        if (Session::onGpu()) cudaStreamCreate(&lane);
        if (session.timed()) cudaEventCreate(&tick);
        if (session.timed()) cudaEventCreate(&lost);  // expect: leak
        while (more()) step();
        if (session.timed()) cudaEventDestroy(tick);
        if (Session::onGpu()) cudaEventDestroy(lost);
        if (Session::onGpu()) cudaStreamDestroy(lane);
      }`));

  it("keeps the answers of a longer function in step, whether or not its first call was read", () =>
    expectPaths(`
      bool wants_timing() { const char* level = getenv("LEVEL"); if (!level) return false; if (atoi(level) < 2) return false; return true; }
      void run() {
        cudaEvent_t first, second;
        if (wants_timing()) cudaEventCreate(&first);
        if (wants_timing()) cudaEventDestroy(first);
      }
      void holding() {
        cudaEvent_t first, second;
        cudaEventCreate(&first);
        if (wants_timing()) cudaEventCreate(&second);
        if (wants_timing()) cudaEventDestroy(second);
        cudaEventDestroy(first);
      }`));

  it("goes on past tests that give two elements of an array different values", () =>
    expectPaths(`
      void load(FILE* file) {
        int header[4];
        fread(header, sizeof(int), 4, file);
        if (header[0] != 77) exit(1);
        if (header[1] != 2) exit(1);
        void* p; cudaMalloc(&p, 1);  // expect: leak
      }`));

  it("knows that a capture into a given graph makes no other", () =>
    expectPaths(`
      void record(cudaStream_t lane) {
        cudaGraph_t graph;
        cudaGraphCreate(&graph, 0);
        cudaStreamBeginCaptureToGraph(lane, graph, nullptr, nullptr, 0, cudaStreamCaptureModeRelaxed);
        cudaStreamEndCapture(lane, &graph);
        cudaGraphDestroy(graph);
      }`));

  it("reads operator words in an #if, a call through a member pointer, and a long table", () =>
    expectPaths(`
      int run(Solver& solver, int (Solver::*step)(int)) {
        static const int table[] = {${"0x1f, -2, ".repeat(300)}1.5e+3};
        void* p; cudaMalloc(&p, 1);  // expect: leak
      #if defined(A) and not (B or C)
        if (table[0]) return 0;
      #endif
        return (solver.*step)(1) + (next()->*step)(2);
      }`));

  it("lets a compile-time setting equal any of the names that it is tested against", () =>
    expectPaths(`
      template <Mode kMode> void loses() {
        void* scratch;
        if (kMode == Mode::kStaged) cudaMalloc(&scratch, 8);  // expect: leak
      }
      template <Mode kMode> void losesInCase() {
        void* scratch;
        switch (kMode) {
          case Mode::kStaged: cudaMalloc(&scratch, 8); break;  // expect: leak
          default: break;
        }
      }
      template <Mode kMode> void keeps() {
        void* scratch;
        if (kMode == Mode::kStaged) cudaMalloc(&scratch, 8);
        if (kMode == Mode::kDirect) return;
        if (kMode == Mode::kStaged) cudaFree(scratch);
      }`));

  it("does not read device code", () =>
    expectPaths(`__global__ void kernel() { cudaStream_t s; cudaStreamCreateWithFlags(&s, 1); }
      void launch() { kernel<<<1, 1>>>(); }`));
});
