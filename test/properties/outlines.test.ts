import { describe, expect, it } from "vitest";
import type { Outline } from "../../analysis/syntax/cpp-function";
import { readDirectives } from "../../analysis/syntax/directives";
import { lex } from "../../analysis/syntax/lexer";
import { readGlobals, readOutline } from "../../analysis/syntax/outline";
import { namesIn } from "../../analysis/syntax/outline-types";
import { Random } from "../proof/generate/random";
import { MemoryProject } from "../support/in-memory";
import { edited, keyTyped } from "./edits";

const TEXT = `#pragma once
#define TWICE(x) \\
  x; x
namespace outer {
struct alignas(8) Pair { int left, right; };
template <class T> struct Box : Base<T> {
  Box(int size) : size_(size), spare_{0} { fill(size); }
  int size() const { return size_; }
  int size_, spare_;
};
#if WIDE
void pick(long a) { wide(a); }
#else
void pick(int a) {
  narrow(a, 1'000, R"x(text
  more text
  )x");
}
#endif
void branches(int a) try {
#pragma unroll
  for (int i = 0; i < a; i++) { step(i); }
#ifdef FAST
  quick(a);
#else
  slow(a);
#endif
  /* a comment
     of two lines */
  finish(a);
} catch (...) { recover(); }
REGISTER("name").body([](int a) { run(a); });
void last(int a) {
  first(a);
  second(a);
}
}
`;

function plain({ functions, ...rest }: Outline): object {
  const described = functions.map(({ name, scope, span, body, initializers, unusual, size, mentions }) => ({
    ...{ name, scope, span, body, initializers, unusual, size },
    mentions: [...mentions],
  }));
  return { ...rest, functions: described };
}

describe("an outline", () => {
  it("counts and names the tokens of a body that it passed over", () => {
    const { functions, classes } = readOutline("a.cu", TEXT);
    expect(classes.map(({ name, fields }) => `${name} ${fields.length}`)).toEqual(["Pair 2", "Box 2"]);
    const folded = functions.filter(({ name }) => ["size", "pick", "(lambda)", "last"].includes(name));
    expect(folded).toHaveLength(5);
    for (const { body, size, mentions } of folded) {
      const tokens = lex(TEXT, body);
      expect([size, mentions]).toEqual([tokens.length - 1, namesIn(tokens)]);
    }
  });

  it.each([
    ["whole statements", "#if A\none();\n#else\n{ two(); }\n#endif", "one two"],
    ["a branch that is never compiled", "#if 0\none();\n#elif B\n#if C\ntwo();\n#endif\n#endif", "two"],
    ["halves of a block", "#if A\nif (one) {\n#else\nwhile (two) {\n#endif\n}", "if one"],
    ["two ends of its body", "#if A\none(); }\n#else\ntwo(); }\n#endif\nvoid other() {", "one"],
    ["other directives", '#define ONE 1\n#include "two.h"\nthree();', "three"],
  ])("reads a body with %s among its directives", (_, body, names) => {
    const { functions } = readOutline("a.cu", `void first() {\n${body}\n}\nvoid last() { end(); }`);
    const described = [functions[0], functions.at(-1)].map((one) => [...(one?.mentions ?? [])].join(" "));
    expect(described).toEqual([names, "end"]);
  });

  it.each([
    ["static const bool once = [] { go(); }();", "(lambda)"],
    ["auto each = []<class T>(T item) { go(); };", "(lambda)"],
    ["int sizes[2]{go(), 2}, grid[1][1]{{go()}};", ""],
    ["class View { Q_OBJECT public slots: void draw() { go(); } signals: void drawn(); int slots : 2; };", "draw"],
  ])("finds the functions of %s", (text, names) =>
    expect(
      readOutline("a.cu", text)
        .functions.map(({ name }) => name)
        .join(),
    ).toBe(names),
  );

  it("has the globals that a glance finds", () => {
    const text = `Box<int> first;\n${TEXT}struct { int a; } second, *third;
      enum class Mode { kFast };
      Mode fourth = Mode::kFast;
      extern "C" { namespace { static Pair fifth{1, 2}; } }`;
    const glanced = readGlobals("a.cu", text);
    expect(glanced.map(({ name }) => name)).toEqual(["first", "second", "third", "fourth", "fifth"]);
    expect(glanced).toEqual(readOutline("a.cu", text).globals);
  });

  it.each([...Array<number>(10).keys()])(
    "and the directives are after edits as if read afresh (seed %i)",
    async (seed) => {
      const random = new Random(seed);
      const memory = await MemoryProject.open({});
      const path = memory.path("a.cu");
      let text = TEXT;
      for (let step = 0; step < 200; step++) {
        text = step % 8 === 0 ? TEXT : (random.chance(0.85) ? keyTyped : edited)(text, random);
        memory.write(path, text);
        const { files } = memory.project;
        expect(plain(files.outline.get(path))).toEqual(plain(readOutline(path, text)));
        expect(files.directives.get(path)).toEqual(readDirectives(path, text));
      }
    },
  );
});
