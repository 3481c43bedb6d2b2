import { testFindings } from "../../../test/support/rule-cases";

testFindings(["release-at-exit"], {
  "a smart pointer": `
    struct Block { void fill() { OR_EXIT(cudaMalloc(&p, 8)); } ~Block() { OR_EXIT(cudaFree(p)); } void* p; };
    static std::unique_ptr<Block> cache; // expect: release-at-exit
    void f() { cache = std::make_unique<Block>(); }`,
  "an object that is filled later": `
    struct Block { void fill() { OR_EXIT(cudaMalloc(&p, 8)); } ~Block() { OR_EXIT(cudaFree(p)); } void* p; };
    Block cache; // expect: release-at-exit
    void f() { cache.fill(); }`,
  "quiet if it is emptied in time": `
    struct Block { void fill() { OR_EXIT(cudaMalloc(&p, 8)); } ~Block() { OR_EXIT(cudaFree(p)); } void* p; };
    static std::unique_ptr<Block> cache;
    void f() { cache = std::make_unique<Block>(); }
    void finish() { cache.reset(); }`,
  "quiet for a function-local static": `
    struct Block { void fill() { OR_EXIT(cudaMalloc(&p, 8)); } ~Block() { OR_EXIT(cudaFree(p)); } void* p; };
    Block& cache() { static Block block; return block; }`,
  "quiet if the check accepts the status": `
    struct Block { ~Block() { cudaError_t e = cudaFree(p); if (e && e != cudaErrorCudartUnloading) abort(); } void* p; };
    Block cache;
    void f() { use(cache); }`,
  "quiet if the status is dropped": `
    struct Block { ~Block() { cudaFree(p); } void* p; };
    Block cache;
    void f() { use(cache); }`,
  "quiet if its constructor starts CUDA": `
    struct Block { Block() { OR_EXIT(cudaMalloc(&p, 8)); } ~Block() { OR_EXIT(cudaFree(p)); } void* p; };
    Block cache;
    void f() { use(cache); }`,
});
