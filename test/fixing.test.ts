/** What `--fix` may change, and what it says of that. */
import { readFileSync } from "node:fs";
import { describe, expect, it } from "vitest";
import { checkAsJson, rulesIn, runCommand } from "./support/product";
import { LOST_ON_ERROR, lostOnError, neverFreed } from "./support/samples";
import { sampleProject } from "./support/scratch";

const configured = (rules: object): Record<string, string> => ({
  "cuda-hygiene.json": JSON.stringify({ rules }),
});

describe("a hint", () => {
  const CAST = `#include "check.h"
void put(void* to, const void* from) { CHECK(cudaMemcpy(to, const_cast<void*>(from), 4, cudaMemcpyDefault)); }
`;

  it.each([
    ["by default", {}, [], false],
    ["with --verbose", {}, ["--verbose"], false],
    ["if its rule is selected", {}, ["--select", "needless-const-cast"], true],
    ["if its rule is raised", configured({ "needless-const-cast": "info" }), [], true],
  ])("%s", (_, files, words, isFixed) => {
    const root = sampleProject({ ...files, "src/a.cu": CAST });
    expect(runCommand(root, ["check", "--diff", ...words]).stdout !== "").toBe(isFixed);
    runCommand(root, ["check", "--fix", ...words]);
    expect(readFileSync(`${root}/src/a.cu`, "utf8") !== CAST).toBe(isFixed);
  });
});

describe("a handler that could mend two findings", () => {
  const TWO = `#include "check.h"
struct Lane {
  Lane() {
    int home;
    CHECK(cudaGetDevice(&home));
    CHECK(cudaSetDevice(1));
    CHECK(cudaStreamCreate(&stream));
    CHECK(cudaStreamSynchronize(stream));
    CHECK(cudaSetDevice(home));
  }
  Lane(const Lane&) = delete;
  ~Lane() { cudaStreamDestroy(stream); }
  cudaStream_t stream;
};
`;
  const added = (root: string, ...words: string[]): string[] =>
    runCommand(root, ["check", "--diff", ...words]).stdout.match(/(?<=^\+.*)cuda(?:SetDevice|StreamDestroy)/gm) ?? [];

  it("mends both if both are listed", () => {
    expect(added(sampleProject({ "src/a.cu": TWO }))).toEqual(["cudaStreamDestroy", "cudaSetDevice"]);
  });

  it.each([
    ["ignored", {}, ["--ignore", "constructor-leak"]],
    ["a hint", configured({ "constructor-leak": "hint" }), []],
    ["unfixable", { "cuda-hygiene.json": '{ "unfixable": ["constructor-leak"] }' }, []],
  ])("leaves out one that is %s", (_, files, words) => {
    expect(added(sampleProject({ ...files, "src/a.cu": TWO }), ...words)).toEqual(["cudaSetDevice"]);
  });

  it("leaves out one that the baseline accepts", () => {
    const root = sampleProject({ "src/a.cu": TWO });
    runCommand(root, ["check", "--write-baseline", "--select", "constructor-leak"]);
    expect(added(root)).toEqual(["cudaSetDevice"]);
  });
});

it("gives the same patch in workers, where the fixes of two files edit one header", () => {
  const user = (name: string): string => `#include "pair.h"\nvoid Pair::${name}() { cudaMalloc(&${name}Cells, 4); }\n`;
  const root = sampleProject({
    "src/pair.h": `struct Pair {
  Pair(const Pair&) = delete;
  void left();
  void right();
  ~Pair() {
    cudaStreamDestroy(stream);
  }
  cudaStream_t stream;
  void* leftCells = nullptr;
  void* rightCells = nullptr;
};
`,
    "src/left.cu": user("left"),
    "src/right.cu": user("right"),
  });
  const patchWith = (jobs: string): string[] =>
    runCommand(root, ["check", "--diff", "--unsafe-fixes", "--jobs", jobs])
      .stdout.split(/^(?=--- )/m)
      .sort();
  expect(patchWith("2")).toEqual(patchWith("0"));
  expect(patchWith("2").join("")).toMatch(/(?=[^]*\+.*cudaFree\(leftCells)(?=[^]*\+.*cudaFree\(rightCells)/);
});

it.each(["0", "2"])("does not add a check that would make a caller in another file leak (--jobs %s)", (jobs) => {
  const helper = `#include "check.h"
inline void fetch(void* to, void* from) {
  cudaMemcpy(to, from, 4, cudaMemcpyDefault);
}
`;
  const caller = `#include "fetch.h"
void run(void* to) {
  void* cell;
  CHECK(cudaMalloc(&cell, 4));
  fetch(to, cell);
  cudaFree(cell);
}
`;
  const root = sampleProject({
    "src/fetch.h": helper,
    "src/a.cu": caller,
    "src/b.cu": LOST_ON_ERROR,
    ...configured({ "unchecked-call": "warning" }),
  });
  const words = ["--select", "unchecked-call,leak-on-error"];
  expect(checkAsJson(root, ...words).findings).toMatchObject([
    { path: "src/b.cu" },
    { path: "src/fetch.h", fixes: [{ safety: "unsafe" }] },
  ]);
  const { stderr } = runCommand(root, ["check", "--fix", "--unsafe-fixes", "--jobs", jobs, ...words]);
  expect(stderr).toContain("would bring up leak-on-error of `cell` in another file");
  expect(rulesIn(root, ...words)).toEqual(["src/fetch.h unchecked-call"]);
});

describe("--fix says what it fixed, where that stood before", () => {
  const LINE = "src/a.cu:4:9: fixed leak-on-error: Guard `buffer` with a std::unique_ptr\n";

  it("in text", () => {
    expect(runCommand(sampleProject(), ["check", "--fix"]).stdout).toContain(LINE);
  });

  it("beside a format for programs", () => {
    expect(runCommand(sampleProject(), ["check", "--fix", "--format", "sarif"]).stderr).toContain(LINE);
  });

  it("in JSON", () => {
    expect(checkAsJson(sampleProject({ "src/a.cu": LOST_ON_ERROR }), "--fix").fixed).toEqual([
      {
        ...{ rule: "leak-on-error", path: "src/a.cu", line: 4, column: 9, symbol: "buffer" },
        ...{ title: "Guard `buffer` with a std::unique_ptr", safety: "safe" },
      },
    ]);
  });
});

describe("two faults in one file", () => {
  const SOURCE = `#include "check.h"\n#include <memory>\n${lostOnError("first")}${"// Apart.\n".repeat(8)}${lostOnError("second")}${"// Apart.\n".repeat(8)}${neverFreed("third")}`;

  it("are named in the hunks of --diff", () => {
    const { stdout } = runCommand(sampleProject({ "src/a.cu": SOURCE }), ["check", "--diff", "--unsafe-fixes"]);
    expect(stdout.match(/(?<=^@@ .* @@ ).*/gm)).toEqual([
      "leak-on-error (safe)",
      "leak-on-error (safe)",
      "leak (unsafe)",
    ]);
  });

  it.each([
    ["y\nn\n", ["first: guard"]],
    ["n\nyes\n", ["second: guard"]],
    ["what\n\na\n", ["first: guard", "second: guard"]],
    ["o\ny\nq\n", ["first: try"]],
    ["y\n", ["first: guard"]],
    ["q\n", []],
  ])("are fixed by --interactive as the answers %j say", (answers, expected) => {
    const root = sampleProject({ "src/a.cu": SOURCE });
    const { stderr } = runCommand(root, ["check", "--fix", "--interactive"], {}, answers);
    const functions = readFileSync(`${root}/src/a.cu`, "utf8")
      .split(/^void /m)
      .slice(1);
    const fixed = functions.flatMap(
      (text) => /guard|try/.exec(text)?.map((how) => `${/\w+/.exec(text)?.[0]}: ${how}`) ?? [],
    );
    expect(fixed).toEqual(expected);
    expect(stderr).toMatch(/a\.cu:5:9: .*\[leak-on-error\]\nGuard `buffer`[^]*^\+.*buffer_guard[^]*Apply it\?/m);
  });
});
