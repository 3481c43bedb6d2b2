import { execFile } from "node:child_process";
import { readdirSync, readFileSync, statSync, utimesSync, writeFileSync } from "node:fs";
import { promisify } from "node:util";
import { describe, expect, it } from "vitest";
import { CacheFolder } from "../server/cache/folder";
import { COMMAND, runCommand, type Run } from "./support/product";
import { sampleProject, scratchFolder, writeFiles } from "./support/scratch";

function projectWithCache(): { root: string; home: string; run: (...words: string[]) => Run; stored: () => string[] } {
  const [root, home] = [sampleProject(), scratchFolder()];
  return {
    root,
    home,
    run: (...words) => runCommand(root, words, { XDG_CACHE_HOME: home }),
    stored: () =>
      readdirSync(home, { recursive: true, encoding: "utf8" }).flatMap((name) =>
        name.endsWith(".gz") ? `${home}/${name}` : [],
      ),
  };
}

describe("the command's cache", () => {
  it.each(["text", "json"])("lies outside the project, and gives the same %s again", (format) => {
    const { root, run, stored } = projectWithCache();
    const before = readdirSync(root, { recursive: true });
    const plain = run("check", "--format", format, "--no-cache");
    expect([plain.status, stored()]).toEqual([1, []]);
    expect([run("check", "--format", format), run("check", "--format", format)]).toEqual([plain, plain]);
    expect(stored()).toHaveLength(1);
    expect(readdirSync(root, { recursive: true })).toEqual(before);
  });

  it.each<[string, (bytes: Buffer) => Buffer]>([
    ["empty", () => Buffer.alloc(0)],
    ["half written", (bytes) => bytes.subarray(0, bytes.length >> 1)],
    ["changed in one byte", (bytes) => bytes.map((byte, at) => (at === bytes.length >> 1 ? byte ^ 1 : byte)) as Buffer],
  ])("changes no result when it is %s", (_, damage) => {
    const { run, stored } = projectWithCache();
    const first = run("check");
    const [file = ""] = stored();
    writeFileSync(file, damage(readFileSync(file)));
    expect(run("check")).toEqual(first);
  });

  it("changes no result when it cannot be written, and says so", () => {
    const { home, run } = projectWithCache();
    writeFiles(home, { "cuda-hygiene": "a file in the folder's place" });
    const { status, stdout, stderr } = run("check");
    expect({ status, stdout }).toEqual({ status: 1, stdout: run("check", "--no-cache").stdout });
    expect(stderr).toContain("results are not cached");
  });

  it("is not kept for a user with no home folder", () => {
    const { root } = projectWithCache();
    const before = readdirSync(root);
    const { status, stderr } = runCommand(root, ["check"], { XDG_CACHE_HOME: "relative", HOME: "" });
    expect([status, stderr, readdirSync(root)]).toEqual([1, "", before]);
  });

  it("serves several runs at once", async () => {
    const { root, home, run } = projectWithCache();
    const words = ["check", "--format", "json"];
    const options = { cwd: root, env: { ...process.env, XDG_CACHE_HOME: home } };
    const start = (): Promise<string> =>
      promisify(execFile)(process.execPath, [COMMAND, ...words], options).then(
        () => "no finding",
        (failure: { stdout: string }) => failure.stdout,
      );
    const outputs = [...(await Promise.all([start(), start(), start()])), run(...words).stdout];
    expect(new Set(outputs)).toEqual(new Set([run(...words, "--no-cache").stdout]));
  });

  it("follows the configuration and the compile database", () => {
    const { root, run } = projectWithCache();
    expect(run("check").status).toBe(1);
    writeFiles(root, { "cuda-hygiene.json": '{ "rules": { "leak-on-error": "off" } }' });
    expect(run("check").status).toBe(0);
    const aborting = readFileSync(`${root}/include/check.h`, "utf8").replace(/throw [^;]*/, "abort()");
    writeFiles(root, { "cuda-hygiene.json": "{}", "other/deep/check.h": aborting });
    expect(run("check").status).toBe(1);
    const commands = [{ directory: root, file: "src/a.cu", command: "nvcc --options-file flags src/a.cu" }];
    writeFiles(root, { "compile_commands.json": JSON.stringify(commands), flags: "-Iother/deep" });
    expect(run("check").status).toBe(0);
    writeFiles(root, { flags: "-Iinclude" });
    expect(run("check").status).toBe(1);
  });

  it("is deleted by clean, which leaves other files", () => {
    const { home, run, stored } = projectWithCache();
    expect(run("clean").status).toBe(0);
    run("check");
    writeFiles(home, { "cuda-hygiene/notes.txt": "" });
    expect(run("clean").stdout).toMatch(/^Freed [\d.]+ MiB/);
    expect([stored(), readdirSync(`${home}/cuda-hygiene`)]).toEqual([[], ["notes.txt"]]);
  });
});

it("a cache folder over its limit loses what was used longest ago", () => {
  const path = scratchFolder();
  const [first = "", second = "", third = ""] = ["a", "b", "c"].map((digit) => digit.repeat(40));
  const results = { entries: ["a result"] };
  for (const key of [first, second]) new CacheFolder(path).write(key, results);
  for (const file of readdirSync(path)) utimesSync(`${path}/${file}`, 1, 1);
  const folder = new CacheFolder(path, 2.5 * statSync(`${path}/${first}.json.gz`).size);
  folder.read(first);
  folder.write(third, results);
  expect([first, second, third].map((key) => folder.read(key))).toEqual([results, undefined, results]);
});

it("a large cache file, which is written in pieces, is read whole", () => {
  const folder = new CacheFolder(scratchFolder());
  const entries = Array.from({ length: 20_000 }, (_, at) => [`größe-${at}.cu`, { findings: [at] }]);
  folder.write("a".repeat(40), { none: [], entries, answers: new Map([["key", "answer"]]) });
  expect(folder.read("a".repeat(40))).toEqual({ none: [], entries, answers: [["key", "answer"]] });
});
