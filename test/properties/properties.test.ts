import { describe, expect, it } from "vitest";
import { lex } from "../../analysis/syntax/lexer";
import { checkFunction } from "../../rules/check-part";
import { Random } from "../proof/generate/random";
import { checkSources, MemoryProject, type Sources } from "../support/in-memory";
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

  it("only the edited function and its callers are checked again", async () => {
    const text = (typed: string): string => `void above() { cudaFree(0); }
      void edited(void* p) { ${typed} cudaFree(p); }
      void caller() { void* p; cudaMalloc(&p, 1); edited(p); }
      struct Below { void method() { cudaFree(0); } };`;
    const memory = await MemoryProject.open({});
    const path = memory.path("a.cu");
    const results = (typed: string): object[] => {
      memory.write(path, text(typed));
      return memory.project.files.outline.get(path).functions.map((one) => checkFunction(memory.project, one));
    };
    const [before, after] = [results(""), results("cudaMemset(p, 0, 1);")];
    expect(after.map((result, at) => result === before[at])).toEqual([true, false, false, true]);
  });

  it("a project that has forgotten what a scan read gives the same reports", async () => {
    const files = { ...projectFor(0), "large.h": `/* ${"-".repeat(7_000_000)} */` };
    const memory = await MemoryProject.open(files);
    const [first, before] = [memory.project, reportsOf(memory, Object.keys(files))];
    memory.project = first.keptSmall();
    expect(memory.project).not.toBe(first);
    expect(reportsOf(memory, Object.keys(files))).toEqual(before);
  });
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
    const names = [...new Set(variables)].filter((name) => !files["checks.h"]?.match(`\\b${name}\\b`));
    const renamed = (words: string): string =>
      words.replace(/\w+/g, (word) => (names.includes(word) ? `v${names.indexOf(word)}` : word));
    expect(await verdicts({ ...files, "main.cu": renamed(text) })).toEqual(
      expected.map((verdict) => verdict.replace(/\S*$/, renamed)),
    );
  });
});
