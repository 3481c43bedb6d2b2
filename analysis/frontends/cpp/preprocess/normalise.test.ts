import { describe, expect, it } from "vitest";
import { sharedParsers } from "../../../../test/support/in-memory";
import { PATH_RULES, testFindings } from "../../../../test/support/rule-cases";
import { lex } from "../../../syntax/lexer";
import { place } from "../../../syntax/placed-token";
import { descendantsOf } from "../../../syntax/tree";
import { normalise } from "./normalise";

describe("syntax that the parser cannot read as it is written", () => {
  it.each([
    "void* slots[2] = { NULL };",
    "int grid[2][1]{ { FIRST }, { SECOND } };",
    "Point corners[] = { POINT{1, 2} };",
    "auto origin = (struct Point){ ORIGIN };",
    "text += std::string{__FILE__};",
    "if (n) { NOT_REACHED }",
    "TRACE(n) (void)use(n);",
    "run([&] { TRACE(n) });",
    "n = ({ TRACE(n) });",
    "use(view.operator->());",
    "view.operator=(other);",
    "n = view.operator const char*();",
    "visit.template operator()<Pair<int, int>>(n);",
    "use(typename decltype(view)::Layout{});",
    "use(decltype(view){});",
    "view = decltype(view)(n, 1);",
    "n = *(typeof(uint8_t)*)view;",
    '_Static_assert(IS_SAME(unsigned int, Count), "count");',
    "n = __builtin_offsetof(struct Point, x);",
    "dim3 blocks{unsigned(n), 1u};",
    "while ((n = next(), n > 0)) use(n);",
    "switch (n) { case '0' ... '9': case Kind::First ... Kind::Last: use(n); }",
    "keep(new const Point[n]);",
    "use<long double _Complex>((float _Complex*)view);",
    "keep(new (std::nothrow) std::pair<int, int>*[n]);",
  ])("is read with no error: %s", async (statement) => {
    const tokens = lex(`{ ${statement} }`).map((token) => place("a.cu", token));
    const root = (await sharedParsers()).cpp.parseBlock(normalise(tokens, false));
    expect(descendantsOf(root).filter(({ hasError }) => hasError)).toHaveLength(0);
  });

  testFindings(PATH_RULES, {
    "reads a loop after a pragma that a macro spells": `
      #define UNROLL #pragma unroll 4
      void clear() {
        void* lost;
        cudaMalloc(&lost, 4);  // expect: leak
        UNROLL for (int i = 0; i < 4; i++) cudaMemset(lost, i, 1);
      }`,

    "follows a method whose template gets a value": `
      struct Pool {
        template <bool frees> void end(void* block) { if (frees) cudaFree(block); }
        template <int step> void drop(void* block) { cudaFree(block); }
      };
      void released(Pool* pool) { void* p; cudaMalloc(&p, 1); pool->end<true>(p); }
      void dropped(Pool pool) { void* p; cudaMalloc(&p, 1); pool.drop<-1>(p); }
      void unseen(Other other) { void* p; cudaMalloc(&p, 1); other.keep<STEP + 1>(p); }
      void lost(Pool pool, int n) { void* p; cudaMalloc(&p, 1); if (pool.size < 2 && n > (1)) return; cudaFree(p); }  // expect: leak`,

    "takes no macro for a qualified name": `
      #define min(a, b) ((a) < (b) ? (a) : (b))
      void clear(int n) {
        void* lost;
        cudaMalloc(&lost, 4);  // expect: leak
        if (std::min(n, limits.min(1, 2))) return;
        cudaFree(lost);
      }`,

    "may take a case that is a range, whatever the value": `
      void classify() {
        int n = 2;
        void* p; cudaMalloc(&p, 1);  // expect: leak
        switch (n) { case 1 ... 3: return; default: break; }
        cudaFree(p);
      }`,

    "has no function skipped for a list that is returned, or that ends in a comma": `
      Result fail() { void* lost; cudaMalloc(&lost, 1); return { INVALID_VALUE }; }  // expect: leak
      struct Table {
        Table() : rows_{ [] { return 1; }(), } { void* lost; cudaMalloc(&lost, 1); }  // expect: leak
        Rows rows_;
      };`,

    "follows what an operator that is called by its name does": `
      struct Slot {
        void operator=(void* handle) { cudaFree(handle); }
        void operator+=(void* handle) { cudaMemset(handle, 0, 1); }
      };
      void released(Slot slot) { void* p; cudaMalloc(&p, 1); slot.operator=(p); }
      void borrowed(Slot slot) { void* p; cudaMalloc(&p, 1); slot.operator+=(p); }  // expect: leak
      void by_lambda() {
        void* p;
        cudaMalloc(&p, 1);
        auto finish = [&]<class T>() { cudaFree(p); };
        finish.template operator()<int>();
      }`,

    "follows an assignment before a comma": `
      void released() { void *p, *q; cudaMalloc(&p, 1); int status = (q = p, 0); cudaFree(q); }
      void lost() { void* p; cudaMalloc(&p, 1); int status = (p = nullptr, 0); cudaFree(p); }  // expect: leak`,

    "reads a function whose head an #if chooses, a label before a case, and text after a check": `
      #if NEW_INTERFACE
      void run(int kind, void* hint) {
        use(hint);
      #else
      void run(int kind) {
      #endif
        void* block;
        cudaMalloc(&block, 8); // expect: leak
        switch (kind) {
          case 1: goto other;
          other:
          default: cudaMemset(block, 0, 8);
        }
        TVM_FFI_ICHECK_EQ(kind, 1) "is the only kind";
      }
      struct Holder {
        Holder() : options{.size = 1, .name = "x"} { void* block; cudaMalloc(&block, 8); } // expect: leak
        Options options;
      };`,
  });
});
