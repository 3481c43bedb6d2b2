/** Files that are made to be hard on the engine. Each is followed by a function whose leak must still be found. */
const times = (count: number, line: (n: number) => string): string =>
  Array.from({ length: count }, (_, n) => line(n)).join("\n");
const within = (body: string): string => `void f(int n) {\nvoid* p;\ncudaMalloc(&p, 1);\n${body}\ncudaFree(p);\n}`;

export interface Hostile {
  readonly text: string;
  /** Part of the reason, where `f` is past a limit. */
  readonly skipped?: string;
}

export const HOSTILE: Readonly<Record<string, Hostile>> = {
  "10,000 nested blocks": { text: within("{".repeat(10_000) + "}".repeat(10_000)), skipped: "nested too deeply" },
  "10,000 nested parentheses": {
    text: within(`n = ${"(".repeat(10_000)}1${")".repeat(10_000)};`),
    skipped: "nested too deeply",
  },
  "a sum of 10,000 terms": { text: within(`n = 1${" + n".repeat(10_000)};`), skipped: "nested too deeply" },
  "10,000 nested namespaces": { text: "namespace a {".repeat(10_000) + within("") + "}".repeat(10_000) },
  "10,000 nested classes": { text: "struct a {".repeat(10_000) + within("") + "};".repeat(10_000) },
  "10,000 nested conditionals": { text: "#if A\n".repeat(10_000) + within("") + "\n#endif".repeat(10_000) },
  "10,000 nested template arguments": { text: `${"a<".repeat(10_000)}int${">".repeat(10_000)} x;\n${within("")}` },
  "10,000 open parentheses": { text: `${"g(;\n".repeat(10_000)}${within("")}` },
  "a table of 200,000 numbers": { text: `int table[] = {${"1, ".repeat(200_000)}};\n${within("")}` },
  "200 independent branches": { text: within(times(200, (n) => `if (want(${n})) use(${n});`)) },
  "200 independent acquisitions": {
    text: within(
      times(200, (n) => `void* p${n} = nullptr; if (want(${n})) cudaMalloc(&p${n}, 1);`) +
        times(200, (n) => `if (p${n}) cudaFree(p${n});`),
    ),
  },
  "a chain of 250 else-ifs": { text: within(times(250, (n) => `if (n == ${n}) use(${n}); else`) + ";") },
  "40 nested loops": { text: within(times(40, (n) => `for (int i${n} = 0; i${n} < n; i${n}++)`) + " use(n);") },
  "60 nested lambdas": { text: within("run([&] {".repeat(60) + "use(n);" + "});".repeat(60)) },
  "recursive macros": { text: `#define A(x) B(x) + A(x)\n#define B(x) A(x)\n${within("A(A(n));")}` },
  "an exponential macro": {
    text: `#define M0 x x\n${times(40, (n) => `#define M${n + 1} M${n} M${n}`)}\n${within("M40;")}`,
    skipped: "expand to too much",
  },
  "an exponential macro of nothing": {
    text: `#define M0\n${times(40, (n) => `#define M${n + 1} M${n} M${n}`)}\n${within("M40;")}`,
    skipped: "expand to too much",
  },
  "1,000 nested macro calls": {
    text: `#define I(x) x\n${within(`${"I(".repeat(1000)}n${")".repeat(1000)};`)}`,
    skipped: "nest too deeply",
  },
  "an include of itself": { text: `#include "a.cu"\n${within("")}` },
  "circular aliases and bases": {
    text: `using A = B; using B = A; struct C : D {}; struct D : C {};\n${within("A a; C c; c.g();")}`,
  },
  "recursive functions": {
    text: `void g(void* p) { h(p); } void h(void* p) { if (more()) g(p); }\n${within("g(p);")}`,
  },
};
