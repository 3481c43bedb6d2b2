import { mkdirSync, readFileSync, renameSync, rmSync } from "node:fs";
import { dirname } from "node:path";
import { expect, it } from "vitest";
import { ProjectFiles } from "../../server/files/project-files";
import { Policy } from "../../server/policy";
import { ProjectScanner } from "../../server/workers/project-scanner";
import { Random } from "../proof/generate/random";
import { sharedParsers } from "../support/in-memory";
import { scratchFolder, writeFiles } from "../support/scratch";
import { edited } from "./edits";

const pool = (give: string, settle: string, extra = ""): string => `#include "check.h"
${extra}
void unrelated() { int spare = 0; }
void* take(int size) { void* block; MUST(cudaMalloc(&block, size)); return block; }
void give(void* block) { ${give} }
void settle() { ${settle} }
`;
const owner = (teardown: string): string => `#include "owner.h"
Owner::Owner() { cudaMalloc(&cells, 8); }
Owner::~Owner() { ${teardown} }
`;
const user = (body: string): string =>
  `#include "check.h"\n#include "generated.h"\n#include "../../outside.h"\n${body}\n`;

/** The texts that each file can have, by its path from the project's root. Each decides a finding in another file. */
const VERSIONS: Readonly<Record<string, readonly (string | undefined)[]>> = {
  "include/check.h": ["throw 1", "abort()", "return {}"].map((failure) => `#define MUST(call) if (call) ${failure}\n`),
  "src/check.h": [undefined, "#define MUST(call) (void)(call)\n"],
  "build/generated.h": ["#define SURELY(call) if (call) throw 2\n", "#define SURELY(call) call\n", undefined],
  "../outside.h": [undefined, "#define OUTER(call) if (call) throw 3\n", "#define OUTER(call) call\n"],
  "src/pool.cu": [
    pool("cudaFree(block);", "MUST(cudaDeviceSynchronize());"),
    pool("cudaFree(block);", "cudaDeviceSynchronize();"),
    pool("cudaMemset(block, 0, 1);", "MUST(cudaDeviceSynchronize());"),
    pool("drop(block);", "\n\nMUST(cudaDeviceSynchronize());"),
    pool("cudaFree(block);", "MUST(cudaDeviceSynchronize());", "#undef MUST\n#define MUST(call) call"),
    pool("\n#define cudaDeviceSynchronize() 0\ncudaFree(block);", "MUST(cudaDeviceSynchronize());"),
  ],
  "src/drop.cu": [
    undefined,
    "void drop(void* block) { cudaFree(block); }",
    "void drop(void* block) { cudaFreeHost(block); }",
  ],
  "src/owner.h": ["void* cells;", "void* rows;"].map((field) => `struct Owner { Owner(); ~Owner(); ${field} };\n`),
  "src/owner.cu": [owner(""), owner("cudaFree(cells);"), owner("give(cells);"), undefined],
  "src/stage.cu": [user("void stage() { void* inbox = take(4); settle(); give(inbox); }")],
  "src/twice.cu": [user("void twice() { void* inbox = take(4); give(inbox); give(inbox); }")],
  "src/built.cu": [user("void built() { void* p; cudaMalloc(&p, 1); SURELY(cudaMemset(p, 0, 1)); cudaFree(p); }")],
  "src/outer.cu": [user("void outer() { void* p; cudaMalloc(&p, 1); OUTER(cudaMemset(p, 0, 1)); cudaFree(p); }")],
  "src/plain.cc": ["void plain() { void* lost = take(2); }"],
  "src/main.cu": ["int main() { stage(); }"],
  "tools/memory.py": ["cudart.cudaFree(p)", "print(p)", undefined].map(
    (body) => body && `from cuda import cudart\ndef give(p):\n    ${body}\n`,
  ),
  "tools/run.py": [
    "from cuda import cudart\nfrom memory import give\ndef run():\n    err, p = cudart.cudaMalloc(1)\n    give(p)\n    give(p)\n",
  ],
};

class Checkout {
  readonly root: string;
  private readonly location = { folder: scratchFolder(), build: "test" };

  constructor() {
    this.root = `${scratchFolder({ "project/.gitignore": "build/\n" })}/project`;
    for (const [name, [first]] of Object.entries(VERSIONS)) this.write(name, first);
  }

  write(name: string, text: string | undefined): void {
    if (text === undefined) rmSync(`${this.root}/${name}`, { force: true });
    else writeFiles(this.root, { [name]: text });
  }

  /** The results as plain data, and how many files were checked for them. */
  async scan(withFixes: boolean, isCached: boolean): Promise<{ results: unknown; checked: number }> {
    const { root } = this;
    const files = new ProjectFiles(root);
    let checked = 0;
    const scanner = new ProjectScanner(
      { root, files, policy: Policy.load(root), paths: files.listing.sources },
      {
        location: isCached ? this.location : undefined,
        workersFor: (count) => {
          checked = count;
          return 0;
        },
        loadParsers: sharedParsers,
      },
    );
    const results: Record<string, unknown> = {};
    await scanner.check(withFixes, (path, result) => (results[path] = JSON.parse(JSON.stringify(result)) as unknown));
    expect(scanner.cacheNotice).toBeUndefined();
    return { results, checked };
  }
}

function change(checkout: Checkout, random: Random): void {
  const path = random.pick(new ProjectFiles(checkout.root).list());
  const action = random.pick(["version", "version", "version", "version", "edit", "edit", "rename", "delete"]);
  if (action === "version") {
    const [name, versions] = random.pick(Object.entries(VERSIONS).filter(([, { length }]) => length > 1));
    checkout.write(name, versions[random.between(0, versions.length - 1)]);
  } else if (action === "edit") {
    checkout.write(path.slice(checkout.root.length + 1), edited(readFileSync(path, "utf8"), random));
  } else if (action === "rename") {
    const moved = path.replace(/[^/]+$/, random.pick(["moved/$&", "old_$&"]));
    mkdirSync(dirname(moved), { recursive: true });
    renameSync(path, moved);
  } else {
    rmSync(path);
  }
}

it.each([...Array<number>(10).keys()])(
  "edits, renames and deletions give the same results with a warm cache as with none (seed %i)",
  async (seed) => {
    const random = new Random(seed);
    const checkout = new Checkout();
    const withFixes = seed % 3 === 0;
    let spared = 0;
    for (let step = 0; step < 15; step++) {
      const [warm, cold] = [await checkout.scan(withFixes, true), await checkout.scan(withFixes, false)];
      expect(warm.results).toEqual(cold.results);
      spared += cold.checked - warm.checked;
      for (let count = random.between(1, 2); count > 0; count--) change(checkout, random);
    }
    expect(spared).toBeGreaterThan(30);
  },
);

it.each(Object.keys(VERSIONS).filter((name) => (VERSIONS[name]?.length ?? 0) > 1))(
  "each version of %s gives the results of a scan with no cache",
  async (name) => {
    const checkout = new Checkout();
    if (name === "src/drop.cu") checkout.write("src/pool.cu", pool("drop(block);", ""));
    const seen = new Set<string>();
    for (const text of [...(VERSIONS[name] ?? []), VERSIONS[name]?.[0]]) {
      checkout.write(name, text);
      const { results } = await checkout.scan(false, false);
      expect((await checkout.scan(false, true)).results).toEqual(results);
      seen.add(JSON.stringify({ ...(results as object), [`${checkout.root}/${name}`]: undefined }));
    }
    expect(seen.size, "it decides nothing in another file").toBeGreaterThan(1);
  },
);

it("checks nothing again, and after an edit to one function only its file and those whose paths pass through it", async () => {
  const checkout = new Checkout();
  const checked = async (): Promise<number> => (await checkout.scan(false, true)).checked;
  checkout.write("include/check.h", "#define MUST(call) if (call) abort()\n");
  checkout.write("src/plain.cc", undefined);
  checkout.write("src/twice.cu", undefined);
  await checked();
  expect(await checked()).toBe(0);
  checkout.write("src/pool.cu", VERSIONS["src/pool.cu"]?.[0]?.replace("spare = 0", "spare = 12"));
  expect(await checked()).toBe(1);
});

it("the verification of a fix does not tie a result to the other functions of a callee's file", async () => {
  const checkout = new Checkout();
  for (const name of ["src/plain.cc", "src/twice.cu", "src/stage.cu"]) checkout.write(name, undefined);
  const body = "void* p; cudaMalloc(&p, 1); SURELY(cudaMemset(p, 0, 1)); give(p);";
  checkout.write("src/built.cu", user(`void built() { ${body} }`));
  const { results } = await checkout.scan(true, true);
  expect(JSON.stringify((results as Record<string, unknown>)[`${checkout.root}/src/built.cu`])).toContain('"edits"');
  checkout.write("src/pool.cu", VERSIONS["src/pool.cu"]?.[0]?.replace("spare = 0", "spare = 12"));
  expect((await checkout.scan(true, true)).checked).toBe(1);
});

it("a trace through a cached summary follows an edit that moves the callee", async () => {
  const checkout = new Checkout();
  const before = await checkout.scan(false, true);
  checkout.write("src/pool.cu", VERSIONS["src/pool.cu"]?.[0]?.replace("spare = 0", "spare = 0; spare += 12"));
  const { results } = await checkout.scan(false, true);
  expect(results).toEqual((await checkout.scan(false, false)).results);
  expect(results).not.toEqual(before.results);
});
