import { testFindings, testFixes } from "../../../test/support/rule-cases";

testFindings(["global-leak"], {
  "a static that nothing releases": `
    static float* table;
    void prepare() { OR_EXIT(cudaMalloc(&table, 64)); } // expect: global-leak`,
  "a global that main fills": `
    cudaStream_t side;
    int main() { OR_EXIT(cudaStreamCreate(&side)); return 0; } // expect: global-leak`,
  "an object whose destructor would release": `
    struct Lane { Lane() { cudaStreamCreate(&s); } ~Lane() { cudaStreamDestroy(s); } cudaStream_t s; };
    static Lane* lane;
    void prepare() { lane = new Lane; } // expect: global-leak`,
  "quiet if another function releases it": `
    static float* table;
    void prepare() { OR_EXIT(cudaMalloc(&table, 64)); }
    void finish() { cudaFree(table); }`,
  "quiet if another file may release it": `
    float* table;
    void prepare() { OR_EXIT(cudaMalloc(&table, 64)); }`,
  "quiet for a function-local static": `
    float* table() { static float* kept; if (!kept) OR_EXIT(cudaMalloc(&kept, 64)); return kept; }`,
  "quiet for plain host memory": `
    static int* counts;
    void prepare() { counts = new int[4]; OR_EXIT(cudaSetDevice(0)); }`,
});

testFixes({
  "keeps the other uses compiling": [
    `#include <vector>
struct Lane { Lane(const Lane&) = delete; Lane() { (void)cudaStreamCreate(&s); } ~Lane() { cudaStreamDestroy(s); } cudaStream_t s; };
static Lane* lane = nullptr;
void prepare() { lane = new Lane(); }
Lane* current() { if (lane) wait(lane->s); return lane; }
`,
    `#include <memory>
#include <vector>
struct Lane { Lane(const Lane&) = delete; Lane() { (void)cudaStreamCreate(&s); } ~Lane() { cudaStreamDestroy(s); } cudaStream_t s; };
static std::unique_ptr<Lane> lane;
void prepare() { lane.reset(new Lane()); }
Lane* current() { if (lane) wait(lane->s); return lane.get(); }
`,
  ],
  "declines if the destructor would abort at exit": [
    `#include "checks.h"
struct Lane { Lane(const Lane&) = delete; Lane() { OR_EXIT(cudaStreamCreate(&s)); } ~Lane() { OR_EXIT(cudaStreamDestroy(s)); } cudaStream_t s; };
static Lane* lane = nullptr;
void prepare() { lane = new Lane(); }
`,
  ],
});
