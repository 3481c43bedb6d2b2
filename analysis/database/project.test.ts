import { describe, expect, it } from "vitest";
import { checkFile } from "../../rules/runner/check";
import { MemoryProject } from "../../test/support/in-memory";
import { casesFor, PATH_RULES, testFindings } from "../../test/support/rule-cases";

const THROWS = "#define CHECK(call) if ((call) != 0) throw 1\n";
const EXITS = "#define CHECK(call) if ((call) != 0) abort()\n";
const body = (mark = "", check = "CHECK", end = ";"): string => `
  void work() {
    void* p;
    ${check}(cudaMalloc(&p, 1))${end} ${mark}
    ${check}(cudaMemset(p, 0, 1))${end}
    cudaFree(p);
  }`;
const LEAKY = "// expect: leak-on-error";

describe("includes and macros", () => {
  testFindings(PATH_RULES, {
    "prefers the header beside the file, then the nearest with that suffix": {
      "a/check.h": THROWS,
      "a/use.cu": `#include "check.h"${body(LEAKY)}`,
      "b/include/lib/check.h": EXITS,
      "b/src/use.cu": `#include <lib/check.h>${body()}`,
      "c/include/lib/check.h": THROWS,
      "c/src/use.cu": `#include <lib/check.h>${body(LEAKY)}`,
    },

    "lends a header its includer's macros": { "work.inl": body(LEAKY), "use.cu": `${THROWS}#include "work.inl"` },

    "does not know a check whose definitions disagree": `#ifdef STRICT\n${THROWS}#else\n${EXITS}#endif${body()}`,

    "uses the definition in force at the place": `${EXITS}${body()}\n#undef CHECK\n${THROWS}${body(LEAKY).replace("work", "more")}`,

    "survives an include cycle and a macro that names itself": {
      "a.h": `#include "b.h"\n#define p p\n`,
      "b.h": `#include "a.h"\n${THROWS}`,
      "use.cu": `#include "a.h"${body(LEAKY)}`,
    },

    "never expands a CUDA name into another vendor's": `#define cudaMalloc hipMalloc\n#define cudaMemset hipMemset\n#define cudaFree hipFree\n${THROWS}${body(LEAKY)}`,

    ...casesFor(
      [
        ["a function", "void CHECK(cudaError_t e) { if (e != cudaSuccess) throw e; }", ";"],
        ["a statement expression", "#define CHECK(call) ({ auto e = (call); if (e) throw e; e; })", ";"],
        ["a block with no semicolon", "#define CHECK(call) { if (call) throw 1; }", ""],
        ["a conditional throw", "#define CHECK(call) ((call) == 0 ? 0 : throw 1)", ";"],
        ["an unreadable test of the status", "#define CHECK(call) if (auto why = compare(call, 0)) throw why", ";"],
        [
          "a logger whose destructor throws at one level",
          `struct Log { Log(int level) : level_(level) {} ~Log() noexcept(false) { if (level_ == 3) throw 1; } Log& out(); int level_; };
       #define CHECK(call) Log(1).out() << "trying"; if (call) Log(3).out() << "failed"`,
          ";",
        ],
      ],
      "reads a check that is %s",
      (_, definition, end) => `${definition}\n${body(LEAKY, "CHECK", end)}`,
    ),

    "sees a driver call behind token pasting and a function pointer": `
      #define DRIVER(call) do { if (pfn_##call != CUDA_SUCCESS) return 1; } while (0)
      int work() {
        CUdeviceptr p;
        DRIVER(cuMemAlloc(&p, 1));  ${LEAKY}
        DRIVER(cuMemsetD8(p, 0, 1));
        DRIVER(cuMemFree(p));
        return 0;
      }`,

    "takes no meaning from a stub of the runtime": {
      "mock.cc": "int cudaMalloc(void**, int) { return 0; }\nint cudaMemset(void*, int, int) { return 0; }",
      "use.cu": `${THROWS}${body(LEAKY)}`,
    },

    "takes no meaning from a lone fallback that accepts any arguments": {
      "fallback.cc": "int cudaMemset(...) { return 35; }",
      "use.cu": `void run() {
                   void* p;
                   cudaMalloc(&p, 1); // expect: leak
                   if (cudaMemset(p, 0, 1) != 0) cudaFree(p);
                 }`,
    },
  });
});

describe("summaries", () => {
  testFindings(PATH_RULES, {
    "follows wrappers across files, through results and both kinds of out-parameter": {
      "gpu.h": `template <class T> T* make(int n) { T* p; cudaMalloc(&p, n); return p; }
                int into(void** out); void onto(void*& out); void drop(void* p); void look(void* p); void keep(void* p);`,
      "gpu.cu": `#include "gpu.h"
                 static std::vector<void*> kept;
                 int into(void** out) { return cudaMalloc(out, 1); }
                 void onto(void*& out) { into(&out); }
                 void drop(void* p) { if (p) cudaFree(p); }
                 void look(void* p) { cudaMemset(p, 0, 1); }
                 void keep(void* p) { kept.push_back(p); }`,
      "use.cc": `#include "gpu.h"
                 void a() { float* p = make<float>(1); look(p); }  // expect: leak
                 void b() { void* p; if (into(&p) != 0) return; }  // expect: leak
                 void c() { void* p; onto(p); }  // expect: leak
                 void d() { void* p; if (into(&p) != 0) return; drop(p); }
                 void e() { keep(make<int>(1)); }`,
    },

    "does not take a callee that fills a field to overwrite what is there": `
      struct Pool { void* slab; };
      void prepare(Pool* pool) { if (missing(pool)) cudaMalloc(&pool->slab, 1); }
      void use(Pool* pool) { cudaMalloc(&pool->slab, 1); prepare(pool); }`,

    "picks the way to acquire that a constant flag chooses": `
      void make(void** data, void** mirror, bool plain) { cudaMalloc(data, 1); if (!plain) cudaMallocHost(mirror, 1); }
      void plain() { void *data, *mirror; make(&data, &mirror, true); cudaFree(data); }
      void both() { void *data, *mirror; make(&data, &mirror, false); cudaFree(data); }  // expect: leak`,

    "survives recursion": `
      void drop(void* p, int n) { if (n) drop(p, n - 1); else cudaFree(p); }
      void use() { void* p; cudaMalloc(&p, 1); drop(p, 3); }`,

    "knows owners: smart pointers, their aliases, classes, scope guards and defer macros": `
      using Owner = std::unique_ptr<void, Free>;
      class Holder { public: explicit Holder(void* p) : p_(p) {} ~Holder() { cudaFree(p_); } private: void* p_; };
      struct View { View(void* p) : p_(p) {} void* p_; };
      #define DEFER(code) auto deferred = finally([&] { code; })
      #define WORK OR_THROW(cudaMemset(p, 0, 1))
      void a() { void* p; cudaMalloc(&p, 1); Owner owner(p); WORK; }
      void b() { void* p; cudaMalloc(&p, 1); Holder holder(p); WORK; }
      void c() { void* p = nullptr; DEFER(cudaFree(p)); cudaMalloc(&p, 1); WORK; }
      void d() { void* p; cudaMalloc(&p, 1); View view(p); }  // expect: leak
      void e() { void* p; cudaMalloc(&p, 1); Owner owner(p); owner.release(); WORK; cudaFree(p); }  ${LEAKY}`,

    "follows lambdas, and checks their own bodies": `
      void f(bool early) {
        void* p;
        cudaMalloc(&p, 1);
        auto finish = [&] { cudaFree(p); };
        auto inner = [] { void* q; cudaMalloc(&q, 1); };  // expect: leak
        if (early) return finish();
        finish();
      }`,
  });
});

describe("conditions", () => {
  testFindings(PATH_RULES, {
    "keeps repeated tests, flags, switches and #if in step": `
      void tests(Options* o) { void* p; if (o->n > 2 && fast()) cudaMalloc(&p, 1); work(); if (o->n > 2 && fast()) cudaFree(p); }
      void flag(void* p) { bool own = false; if (!p) { cudaMalloc(&p, 1); own = true; } if (own) cudaFree(p); }
      void cases(int kind) {
        void* p;
        switch (kind) { case PINNED: cudaMallocHost(&p, 1); break; default: cudaMalloc(&p, 1); }
        if (kind == PINNED) cudaFreeHost(p); else cudaFree(p);
      }
      void sides() {
      #ifdef TRACE
        cudaEvent_t same, other;
        cudaEventCreate(&same);
        cudaEventCreate(&other);  // expect: leak
      #endif
      #if defined(TRACE)
        cudaEventDestroy(same);
      #else
        cudaEventDestroy(other);
      #endif
      }`,

    "reads an #if that splits a statement": `
      void split() {
      #if HAVE_GPU
        if (enabled()) {
          void* p;
          cudaMalloc(&p, 1);  // expect: leak
        } else
      #endif
        { on_host(); }
      }`,

    "follows retry loops, and loops that release all but one element": `
      void retry(size_t n) { void* p; while (cudaMalloc(&p, n) != cudaSuccess) n /= 2; cudaFree(p); }
      void peers(int count, int self) {
        std::vector<cudaEvent_t> events(count);
        for (int i = 0; i < count; ++i) if (i != self) cudaEventCreate(&events[i]);
        for (size_t i = 0; i < events.size(); ++i) if (i != self) cudaEventDestroy(events[i]);
      }`,
  });
});

describe("keeping current", () => {
  it("checks a file again when a header is added, edited or deleted, and only then", async () => {
    const memory = await MemoryProject.open({ "use.cu": `#include "check.h"${body()}`, "other.cu": "" });
    const report = (): ReturnType<typeof checkFile> => checkFile(memory.project, memory.path("use.cu"));
    const leaks = (): number => report().findings.filter(({ rule }) => rule === "leak-on-error").length;
    expect(report().unknownChecks).toMatchObject([{ name: "CHECK" }]);
    for (const [text, count] of [
      [THROWS, 1],
      [EXITS, 0],
      [THROWS, 1],
      [undefined, 0],
    ] as const) {
      memory.write(memory.path("include/check.h"), text);
      expect(leaks()).toBe(count);
    }
    const before = report();
    memory.write(memory.path("other.cu"), "void unrelated() {}");
    expect(report()).toBe(before);
  });

  it("notices a callee that appears in another file", async () => {
    const memory = await MemoryProject.open({ "use.cu": "void f() { void* p; cudaMalloc(&p, 1); look(p); }" });
    const leaks = (): unknown[] => memory.findings().filter(({ rule }) => rule === "leak");
    expect(leaks()).toHaveLength(0);
    memory.write(memory.path("look.cu"), "void look(void* p) {}");
    expect(leaks()).toHaveLength(1);
  });
});
