import { describe, expect, it } from "vitest";
import { Interrupted } from "../../analysis/base/interrupted";
import { lex } from "../../analysis/syntax/lexer";
import { checkFunction } from "../../rules/runner/check-part";
import { Random } from "../proof/generate/random";
import { checkSources, MemoryProject, type Sources } from "../support/in-memory";
import { CHECKS } from "../support/marked";
import { edited } from "./edits";
import { internalErrorsIn, projectFor, reportsOf } from "./projects";

const seeds = (count: number): number[] => [...Array<number>(count).keys()];

describe("after edits", () => {
  it.each(seeds(12))("the reports are those of a fresh start (seed %i)", async (seed) => {
    const random = new Random(seed);
    const files = { ...projectFor(seed) };
    const names = Object.keys(files);
    const memory = await MemoryProject.open(files);
    expect(reportsOf(memory, names).flatMap(({ findings }) => findings)).not.toEqual([]);
    for (let step = 0; step < 12; step++) {
      const name = random.chance(0.75) ? "main.cu" : random.pick(names);
      memory.write(memory.path(name), (files[name] = edited(files[name] ?? "", random)));
      if (random.chance(0.3)) continue;
      const reports = reportsOf(memory, names);
      expect(reports).toEqual(reportsOf(await MemoryProject.open(files), names));
      expect(internalErrorsIn(reports)).toEqual([]);
    }
  });

  it.each(seeds(8))("checks that are interrupted anywhere leave no trace (seed %i)", async (seed) => {
    const random = new Random(seed);
    const files = { ...projectFor(seed) };
    const names = Object.keys(files);
    const memory = await MemoryProject.open(files);
    let interruptions = 0;
    for (let step = 0; step < 8; step++) {
      for (let attempt = 0; attempt < 6; attempt++) {
        let computationsLeft = random.between(0, 3 ** attempt * 10);
        memory.project.dependencies.mustYield = () => computationsLeft-- <= 0;
        try {
          reportsOf(memory, names);
        } catch (error) {
          if (!(error instanceof Interrupted)) throw error;
          interruptions++;
        }
        // The message that interrupts is mostly an edit.
        const name = random.chance(0.75) ? "main.cu" : random.pick(names);
        if (random.chance(0.3)) memory.write(memory.path(name), (files[name] = edited(files[name] ?? "", random)));
      }
      memory.project.dependencies.mustYield = undefined;
      expect(reportsOf(memory, names)).toEqual(reportsOf(await MemoryProject.open(files), names));
    }
    expect(interruptions).toBeGreaterThan(5);
  });

  it.each([
    // It stops being a mere wrapper of cudaMalloc, which only its direct caller asks.
    ["cudaMemset(p, 0, 1);", ["caller"]],
    ["if (p) { int spare = 0; }", []],
    ["keep(p);", ["caller", "outer"]],
    ["cudaMemset(p, ", ["caller", "outer"]],
  ])("typing %s checks the function again, and of its callers %j", async (statement, callers) => {
    const text = (typed: string): string => `#include "checks.h"
      void above() { cudaFree(0); }
      void edited(void* p, void** made) {
        prepare(1, 2, 3, 4, 5, 6);
        ${typed}
        OR_THROW(cudaMalloc(made, 1));
      }
      void caller(void* p, void** made) { edited(p, made); cudaFree(0); }
      void outer(void* p) { void* made; caller(p, &made); cudaFree(made); }
      struct Below { void method() { cudaFree(0); } };`;
    const memory = await MemoryProject.open({ "checks.h": CHECKS });
    const path = memory.path("a.cu");
    const results = (typed: string): Map<string, object> => {
      memory.write(path, text(typed));
      const { functions } = memory.project.files.outline.get(path);
      return new Map(functions.map((one) => [one.name, checkFunction(memory.project, one)]));
    };
    const [before, after] = [results(""), results(statement)];
    const checkedAgain = [...after].flatMap(([name, result]) => (result === before.get(name) ? [] : name));
    expect(checkedAgain).toEqual(["edited", ...callers]);
  });

  describe("a walk is spared", () => {
    const text = (typed: string, gap = ""): string => `#include "checks.h"
      void make(void** made) {${gap}
        prepare(1, 2, 3, 4, 5, 6);${typed}
        OR_THROW(cudaMalloc(made,${gap} 1));
      }
      void user() { void *a, *b; make(&a); make(&b); cudaFree(a); cudaFree(b); }`;
    /** The facts of both functions, after each of the texts. Their reports must be those of a fresh start. */
    const factsAfter = async (...texts: string[]): Promise<unknown[][]> => {
      const memory = await MemoryProject.open({ "checks.h": CHECKS });
      const facts: unknown[][] = [];
      for (const typed of texts) {
        memory.write(memory.path("a.cu"), typed);
        const fresh = await MemoryProject.open({ "checks.h": CHECKS, "a.cu": typed });
        expect(reportsOf(memory, ["a.cu"])).toEqual(reportsOf(fresh, ["a.cu"]));
        const { functions } = memory.project.files.outline.get(memory.path("a.cu"));
        facts.push(functions.map((outline) => memory.project.analyse(outline)[0]));
      }
      return facts;
    };

    it.each([" ", " // why", "\n\n"])("for %j between statements", async (typed) => {
      const [before = [], after = []] = await factsAfter(text(""), text(typed));
      expect(after.map((facts, at) => facts === before[at])).toEqual([true, true]);
    });

    it("for a comment inside a call that a caller's path goes through", async () => {
      const commented = text("").replace("made, 1", "made, /* bytes */ 1");
      const [before = [], after = []] = await factsAfter(text(""), commented, `\n${commented}`);
      expect(after.map((facts, at) => facts === before[at])).toEqual([true, true]);
    });

    it("not where an edit of the same length spans tokens", async () => {
      const [one, other] = [text("", "/*a*/"), text("", "/*b*/")];
      const [before = [], after = []] = await factsAfter(one, other, `\n${other}`);
      expect(after[0]).not.toBe(before[0]);
    });

    it("in a caller, once its callee does again what it did", async () => {
      const [before = [], between = [], after = []] = await factsAfter(text(""), text(" return;"), text(" int n;"));
      expect([between[1] === before[1], after[1] === before[1]]).toEqual([false, true]);
    });
  });

  it("a path through a callee follows the edits to it that concern no caller", async () => {
    const header = (typed: string): string => `#include "checks.h"
      inline void make(void** made) { ${typed} OR_THROW(cudaMalloc(made, 1)); }`;
    const caller = `#include "make.h"\nvoid f() { void *a, *b; make(&a); make(&b); cudaFree(a); cudaFree(b); }`;
    const files = { "checks.h": CHECKS, "a.cu": caller, "make.h": header("") };
    const memory = await MemoryProject.open(files);
    for (const typed of ["int n;", "int n = 0;\n", "int n = 0;\n\nn++;", "", "/* OR_THROW(cudaMalloc(made, 1)); */"]) {
      memory.write(memory.path("make.h"), (files["make.h"] = header(typed)));
      const reports = reportsOf(memory, ["a.cu"]);
      expect(reports[0]?.findings[0]?.trace.map(({ span }) => span.path)).toContain(memory.path("make.h"));
      expect(reports).toEqual(reportsOf(await MemoryProject.open(files), ["a.cu"]));
    }
  });

  it("a path through a program that a scan has finished with follows an edit to it", async () => {
    const program = `void make(void** made) { if (cudaMalloc(made, 1)) throw 1; }\nint main() {}\n`;
    const files = { "main.cu": program, "user.cu": "void make(void**);\nvoid use() { void* lost; make(&lost); }" };
    const memory = await MemoryProject.open(files);
    expect(reportsOf(memory, ["user.cu"])[0]?.findings).toHaveLength(1);
    memory.project.frontEnd(memory.path("main.cu")).finishWith(memory.path("main.cu"));
    memory.write(memory.path("main.cu"), (files["main.cu"] = `\n\n${program}`));
    expect(reportsOf(memory, ["user.cu"])).toEqual(reportsOf(await MemoryProject.open(files), ["user.cu"]));
  });

  it("a half-typed call costs the other functions of its branch nothing", async () => {
    const leak = "void leaks() { void* lost; cudaMalloc(&lost, 1); }";
    const text = `#ifdef ONE\nvoid one() {}\n#else\nvoid typed() { call(1, }\n${leak}\n#endif\n`;
    expect((await checkSources({ "a.cu": text })).map(({ symbol }) => symbol)).toContain("lost");
  });

  it.each([false, true])(
    "a project that has forgotten what a scan read gives the same reports (final: %s)",
    async (isFinal) => {
      const files = { ...projectFor(0), "large.h": `/* ${"-".repeat(7_000_000)} */ void end() { cudaFree(0); }` };
      const memory = await MemoryProject.open(files, {}, isFinal);
      const [first, before] = [memory.project, reportsOf(memory, Object.keys(files))];
      memory.project = first.keptSmall(memory.path("main.cu"));
      expect(memory.project).not.toBe(first);
      expect(reportsOf(memory, Object.keys(files))).toEqual(before);
    },
  );
});

it.each(seeds(1))("every prefix of a file is survived (seed %i)", async (seed) => {
  const files = projectFor(seed);
  const text = files["main.cu"] ?? "";
  const memory = await MemoryProject.open(files);
  for (let length = 0; length <= text.length; length++) {
    memory.write(memory.path("main.cu"), text.slice(0, length));
    expect(internalErrorsIn(reportsOf(memory, ["main.cu"]))).toEqual([]);
  }
});

describe("no verdict changes", () => {
  const verdicts = async (files: Sources): Promise<string[]> =>
    (await checkSources(files)).map(({ path, rule, severity, symbol }) => `${path} ${rule} ${severity} ${symbol}`);

  /** Puts new white space between all tokens. A directive keeps its own lines. */
  const respaced = (text: string, gap: () => string): string => {
    const tokens = lex(text);
    const isJoined = (at: number): boolean => /^(?:<<<|>>>)$/.test(`${tokens[at]?.text}${tokens[at + 1]?.text}`);
    return tokens
      .map(({ kind, text: word }, at) => (kind === "directive" ? `\n${word}\n` : isJoined(at) ? word : word + gap()))
      .join("");
  };

  it.each(seeds(25))("with other layout, comments or names (seed %i)", async (seed) => {
    const random = new Random(seed);
    const files = projectFor(seed);
    const text = files["main.cu"] ?? "";
    const expected = await verdicts(files);
    const gaps = [
      [" "],
      [" ", " ", " ", "\t", "\n", "\r\n    "],
      [" ", " ", " ", " /* cudaFree(inbox); } */ ", ' // "return; {\n'],
    ];
    for (const choices of gaps) {
      expect(await verdicts({ ...files, "main.cu": respaced(text, () => random.pick(choices)) })).toEqual(expected);
    }
    const variables = [...text.matchAll(/\b(?:void\*|float\*|int|bool|\w+_t) (\w+)(?= =|[;,)])/g)].map(
      ([, name]) => name,
    );
    // A library's method, such as a tensor's `size`, keeps its name.
    const names = [...new Set(variables)].filter(
      (name) => !files["checks.h"]?.match(`\\b${name}\\b`) && !text.includes(`.${name}(`),
    );
    const renamed = (words: string): string =>
      words.replace(/\w+/g, (word) => (names.includes(word) ? `v${names.indexOf(word)}` : word));
    expect(await verdicts({ ...files, "main.cu": renamed(text) })).toEqual(
      expected.map((verdict) => verdict.replace(/\S*$/, renamed)),
    );
  });
});
