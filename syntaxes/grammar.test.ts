import { readFileSync } from "node:fs";
import { loadWASM, OnigScanner, OnigString } from "vscode-oniguruma";
import { INITIAL, parseRawGrammar, Registry } from "vscode-textmate";
import { describe, expect, it } from "vitest";
import { contributes } from "../package.json";

/** The injections as the manifest declares them, and VS Code's own C and C++ grammars to inject them into. */
const GRAMMAR_FILES = new Map([
  ...contributes.grammars.map(({ scopeName, path }) => [scopeName, path] as const),
  ["source.c", "node_modules/tm-grammars/grammars/c.json"],
  ["source.cpp", "node_modules/tm-grammars/grammars/cpp.json"],
  ["source.cpp.embedded.macro", "node_modules/tm-grammars/grammars/cpp-macro.json"],
]);

const registry = new Registry({
  onigLib: loadWASM(readFileSync("node_modules/vscode-oniguruma/release/onig.wasm")).then(() => ({
    createOnigScanner: (patterns) => new OnigScanner(patterns),
    createOnigString: (text) => new OnigString(text),
  })),
  loadGrammar: (scope) => {
    const path = GRAMMAR_FILES.get(scope);
    return Promise.resolve(path === undefined ? null : parseRawGrammar(readFileSync(path, "utf8"), path));
  },
  getInjections: (scope) =>
    contributes.grammars.filter(({ injectTo }) => injectTo.includes(scope)).map(({ scopeName }) => scopeName),
});

describe.each(["source.cpp", "source.c"])("in %s", (host) => {
  /** The tokens that have a scope with this prefix. */
  async function scoped(prefix: string, source: string): Promise<string[]> {
    const grammar = await registry.loadGrammar(host);
    if (!grammar) throw new Error(`no grammar for ${host}`);
    let state = INITIAL;
    return source.split("\n").flatMap((line) => {
      const { tokens, ruleStack } = grammar.tokenizeLine(line, state);
      state = ruleStack;
      return tokens
        .filter(({ scopes }) => scopes.some((scope) => scope.startsWith(prefix)))
        .map(({ startIndex, endIndex }) => line.slice(startIndex, endIndex));
    });
  }
  const chevrons = (body: string): Promise<string[]> =>
    scoped("keyword.operator.kernel-launch", `void f() {\n  ${body}\n}`);

  it.each([
    ["plain", "scale<<<grid, 256>>>(data);"],
    ["templated", "scale<float, 4><<<grid, 256, 0, stream>>>(data);"],
    ["namespaced", "ops::scale<<<grid, 256>>>(data);"],
    ["shifting", "scale<<<n >> 8, dim3(16, 16)>>>(data);"],
    ["multi-line", "scale<<<grid,\n  256>>>(data);"],
  ])("marks the chevrons of a %s launch", async (_name, body) => {
    expect(await chevrons(body)).toEqual(["<<<", ">>>"]);
  });

  it.each([
    ["nested templates", "auto p = make<vector<vector<int>>>(3);"],
    ["a string", 'puts("k<<<1, 1>>>()");'],
    ["a comment", "// k<<<1, 1>>>()"],
    ["a shift operator's template arguments", "operator<<<int>(out, 1);"],
    ["a merge conflict", "<<<<<<< HEAD"],
  ])("sees no launch in %s", async (_name, body) => {
    expect(await chevrons(body)).toEqual([]);
  });

  it("ends a half-typed launch at the semicolon", async () => {
    expect(await scoped("meta.kernel-launch", "void f() {\n  k<<<grid;\n  other();\n}")).toEqual(["k", "<<<", "grid"]);
  });

  it("marks CUDA's qualifiers", async () => {
    const source = "__global__ void k(float* p) {\n  __shared__ float tile[32];\n  int my__device__;\n}";
    expect(await scoped("storage.modifier.cuda", source)).toEqual(["__global__", "__shared__"]);
  });

  it("marks a suppression and its rules, only in a comment", async () => {
    const source = [
      "// cuda-hygiene-ignore leak, leak-on-error: kept for the process",
      "/* cuda-hygiene-ignore null-error-string: known code */",
      'const char* text = "cuda-hygiene-ignore member-leak: no";',
    ].join("\n");
    expect(await scoped("keyword.other.suppression", source)).toHaveLength(2);
    expect(await scoped("entity.name.tag.rule", source)).toEqual(["leak", "leak-on-error", "null-error-string"]);
  });
});
