import { describe, expect, it } from "vitest";
import { Language, Parser, type Node } from "web-tree-sitter";
import { sharedParsers } from "../../test/support/in-memory";
import { lex } from "./lexer";
import type { SyntaxNode } from "./parser";
import { place } from "./placed-token";

async function parsedByStatement(body: string): Promise<{ root: SyntaxNode; textOf: (node: SyntaxNode) => string }> {
  const tokens = lex(`{ ${body} }`).map((token) => place("a.cu", token));
  const words = tokens.map(({ text }) => text);
  const root = (await sharedParsers()).cpp.parseBlock(tokens);
  return { root, textOf: ({ first, last }) => words.slice(first, last + 1).join("") };
}

async function parsedWhole(body: string): Promise<unknown> {
  await sharedParsers();
  const parser = new Parser().setLanguage(await Language.load("node_modules/tree-sitter-cpp/tree-sitter-cpp.wasm"));
  const shape = (node: Node): unknown => [node.type, node.text.replaceAll(" ", ""), ...node.namedChildren.map(shape)];
  return shape(parser.parse(`void f() { ${body} }`)?.rootNode.firstChild?.childForFieldName("body") as Node);
}

describe("a function that is parsed statement by statement", () => {
  it.each(
    Object.entries({
      "statements that differ only in their names": "first(a, 1); other(longer, 250); size_t n = 0; Size n = 0;",
      "an else that could belong to either if": "if (a) if (b) { one(); } else two(); else { three(); } four();",
      "loops with and without braces": "for (int i = 0; i < n; i++) do step(); while (a); while (b) { for (T x : y); }",
      "cases that hold what follows": "switch (a) { case 1: case N::two: x(); { y(); } break; default: z(); }",
      "handlers and labels": "try { a(); } catch (const E& e) { goto end; } catch (...) {} end: { b(); } last: ;",
      "braces that open no block": "int a[] = {1, 2}; struct S { int b; } s{1}; run([&] { if (a) { return; } });",
      "bare blocks and a compile-time test": "{ { a(); } } if constexpr (kOn) { b(); }",
    }),
  )("has the tree of a parse of the whole: %s", async (_, body) => {
    const { root, textOf } = await parsedByStatement(body);
    const shape = (node: SyntaxNode): unknown => [node.type, textOf(node), ...node.children.map(shape)];
    expect(shape(root)).toEqual(await parsedWhole(body));
  });

  it.each(["a = = b;", "take(static_cast<T (U::*)(const V&)>(&U::get), static_cast<T (U::*)(W<X>)>(&U::get));"])(
    "keeps the error in `%s` from its neighbours",
    async (broken) => {
      const { root, textOf } = await parsedByStatement(`before(); ${broken} after();`);
      expect(root.children.filter(({ hasError }) => !hasError).map(textOf)).toEqual(["before();", "after();"]);
    },
  );
});
