import { spawnSync } from "node:child_process";
import { chmodSync, cpSync, mkdirSync, readFileSync, symlinkSync, truncateSync, writeFileSync } from "node:fs";
import { dirname } from "node:path";
import { describe, expect, it } from "vitest";
import type { JsonReport } from "../server/cli/json-format";
import { checkAsJson, COMMAND, rulesIn, runCommand } from "./support/product";
import { LOST_ON_ERROR, neverFreed, THROWING_HEADER } from "./support/samples";
import { sampleProject, scratchFolder } from "./support/scratch";
import { TestEditor } from "./support/test-editor";

type Store = (text: string) => Buffer;

/** NOTE stands for a comment's text: at the end of a line, and before the finding on its own line. */
const SOURCE = LOST_ON_ERROR.replace("void* buffer;", "void* buffer;  // NOTE").replace(
  "  CHECK(cudaMalloc",
  "  /* NOTE */ CHECK(cudaMalloc",
);

const crlf = (text: string): string => text.replaceAll("\n", "\r\n");
const inUtf8 =
  (note: string): Store =>
  (text) =>
    Buffer.from(text.replaceAll("NOTE", note));
const inBytes =
  (hex: string): Store =>
  (text) =>
    Buffer.from(text.replaceAll("NOTE", Buffer.from(hex, "hex").toString("latin1")), "latin1");

const FORMS: Readonly<Record<string, Store>> = {
  "crlf.cu": (text) => Buffer.from(crlf(text)),
  "mark.cu": (text) => Buffer.from(`\ufeff${text}`),
  "visual studio.cu": (text) => Buffer.from(`\ufeff${crlf(text)}`, "utf16le"),
  "latin-1.cu": inBytes("636166e9"),
  // In these two, the last byte is that of a backslash.
  "shift-jis.cu": inBytes("82b182cc955c"),
  "gbk.cu": inBytes("cfd4b4e6d55c"),
  "emoji.cu": inUtf8("🚀🧑‍🚀"),
  "tabs.cu": (text) => Buffer.from(text.replace(/^ {2}/gm, "\t")),
  "no final newline.cu": (text) => Buffer.from(text.trimEnd()),
  "UPPER.CU": inUtf8("NOTE"),
  ...Object.fromEntries(
    ["inl", "cu.in", "tcc", "txx", "icc", "cppm", "ixx"].map((kind) => [`kind.${kind}`, inUtf8("NOTE")]),
  ),
  "données d'été/header.cuh": inUtf8("é"),
};

describe("files as people have them", () => {
  const projectOf = (forms: typeof FORMS): string =>
    scratchFolder({
      "check.h": THROWING_HEADER,
      "plain.cu": SOURCE,
      ...Object.fromEntries(Object.entries(forms).map(([name, store]) => [name, store(SOURCE)])),
    });

  it("give the same finding, and the same fix in their own bytes", () => {
    const root = projectOf(FORMS);
    const found = checkAsJson(root).findings.map(({ path, line, rule }) => `${path}:${line} ${rule}`);
    expect(found).toEqual(["plain.cu", ...Object.keys(FORMS)].sort().map((name) => `${name}:4 leak-on-error`));
    expect(rulesIn(root, "--fix")).toEqual([]);
    const fixed = readFileSync(`${root}/plain.cu`, "utf8");
    for (const [name, store] of Object.entries(FORMS)) {
      expect(readFileSync(`${root}/${name}`, "latin1"), name).toBe(store(fixed).toString("latin1"));
    }
  });

  it("may be a module, or a template with names that the build fills in", () => {
    const root = scratchFolder({
      "unit.cppm": `module;\n#include <cuda.h>\nexport module gpu.unit;\nimport std;\nexport ${neverFreed("one")}export {\n${neverFreed("two")}}`,
      "typed.cu.in": neverFreed("fill_@NAME@").replace("void*", "@TYPE@*").replace("0,", "@VALUE@,"),
    });
    expect(rulesIn(root)).toEqual(["typed.cu.in leak", "unit.cppm leak", "unit.cppm leak"]);
  });

  it.runIf(process.platform === "linux")("may have names that are not UTF-8", async () => {
    const root = scratchFolder();
    const at = (name: string): Buffer => Buffer.concat([Buffer.from(`${root}/`), Buffer.from(name, "latin1")]);
    mkdirSync(at("\xe9t\xe9"));
    writeFileSync(at("\xe9t\xe9/check.h"), THROWING_HEADER);
    writeFileSync(at("\xe9t\xe9/caf\xe9.cu"), LOST_ON_ERROR);
    // The last is how Node.js hands such an argument on.
    for (const words of [[], ["--jobs", "1"], ["\ufffdt\ufffd/caf\ufffd.cu"]])
      expect(rulesIn(root, ...words)).toEqual(["\udce9t\udce9/caf\udce9.cu leak-on-error"]);
    expect(runCommand(root, ["check", "--format", "sarif"]).stdout).toContain('"uri": "%E9t%E9/caf%E9.cu"');
    const editor = await TestEditor.start(root);
    expect(await editor.checkWorkspace()).toMatchObject({ findings: 1, skipped: 0 });
    expect(editor.published[0]?.uri).toMatch(/\/%E9t%E9\/caf%E9\.cu$/);
    expect(runCommand(root, ["check", "--write-baseline"]).status).toBe(0);
    expect(rulesIn(root)).toEqual([]);
  });

  it.runIf(process.platform === "linux").each(["--fix", "--diff"])("under such a name are mended by %s", (flag) => {
    const root = projectOf({});
    const at = (name: string): Buffer => Buffer.concat([Buffer.from(`${root}/`), Buffer.from(name, "latin1")]);
    mkdirSync(at("\xe9t\xe9"));
    writeFileSync(at("\xe9t\xe9/caf\xe9.cu"), SOURCE);
    const { stdout } = spawnSync(process.execPath, [COMMAND, "check", flag], { cwd: root });
    if (flag === "--diff") expect(spawnSync("git", ["apply"], { cwd: root, input: stdout }).status).toBe(0);
    expect(rulesIn(root)).toEqual([]);
    expect(readFileSync(at("\xe9t\xe9/caf\xe9.cu"))).toEqual(readFileSync(`${root}/plain.cu`));
  });

  it("count columns in UTF-16 code units", () => {
    const [finding] = checkAsJson(projectOf({ "emoji.cu": inUtf8("🚀") }), "emoji.cu").findings;
    expect(finding?.column).toBe("  /* 🚀 */ CHECK(".length + 1);
  });

  it("keep each line's own end where they are mixed", () => {
    const mixed = SOURCE.replace(/(.*)\n(.*\n)/g, "$1\r\n$2");
    const root = projectOf({ "mixed.cu": () => Buffer.from(mixed) });
    expect(rulesIn(root, "--fix")).toEqual([]);
    const fixed = readFileSync(`${root}/mixed.cu`, "utf8");
    expect(fixed.replaceAll("\r\n", "\n")).toBe(readFileSync(`${root}/plain.cu`, "utf8"));
    for (const line of mixed.split(/(?<=\n)/)) if (!/cudaMalloc|cudaFree/.test(line)) expect(fixed).toContain(line);
  });
});

describe.each(["0", "2"])("with --jobs %s", (jobs) => {
  it("bad files are listed with their reasons, and cost no other file its result", () => {
    const root = sampleProject({
      "binary.cu": Buffer.from([0x7f, 0x45, 0, 0, 1, 2, 3, 4]),
      "generated.cu": "",
      "cycle/a.h": '#include "b.h"\n',
      "cycle/b.h": '#include "a.h"\n',
      "src/a.cu": `#include "../cycle/a.h"\n#include "../generated.cu"\n#include "../pipe.h"\n${LOST_ON_ERROR}`,
    });
    truncateSync(`${root}/generated.cu`, 50 * 2 ** 20);
    symlinkSync("loop.cu", `${root}/loop.cu`);
    symlinkSync("..", `${root}/src/up`);
    expect(spawnSync("mkfifo", [`${root}/pipe.h`]).status).toBe(0);
    expect(checkAsJson(root, "--jobs", jobs)).toMatchObject({
      findings: [{ path: "src/a.cu" }],
      skipped: [
        { path: "binary.cu", reason: "binary or in an unsupported encoding, as it has a NUL byte" },
        { path: "generated.cu", reason: "larger than 10 MiB" },
        { path: "loop.cu", reason: "too many symbolic links encountered" },
        { path: "pipe.h", reason: "not a regular file" },
      ],
    });
  });
});

it("lists files and folders that it may not read, and leaves a read-only file alone", () => {
  const root = sampleProject({ "secret.cu": "" });
  mkdirSync(`${root}/closed`, { mode: 0 });
  chmodSync(`${root}/secret.cu`, 0);
  chmodSync(`${root}/src/a.cu`, 0o444);
  // Permissions do not bind root, so it runs the command as nobody, from a copy that nobody can reach.
  const user = process.getuid?.() === 0 ? { uid: 65534, gid: 65534 } : {};
  cpSync(dirname(COMMAND), `${root}/.dist`, { recursive: true });
  cpSync(process.execPath, `${root}/.dist/node`);
  chmodSync(root, 0o755);
  const words = [".dist/cuda-hygiene.js", "check", "--format", "json", "--fix"];
  const { stdout, stderr } = spawnSync(`${root}/.dist/node`, words, { cwd: root, encoding: "utf8", ...user });
  chmodSync(`${root}/closed`, 0o755);
  expect((JSON.parse(stdout) as JsonReport).skipped).toEqual([
    { path: "closed", reason: "permission denied" },
    { path: "secret.cu", reason: "permission denied" },
  ]);
  expect(stderr).toContain("src/a.cu: not fixed: permission denied");
  expect(runCommand(root, ["check", "src"]).status).toBe(1);
});

it("reads a check from a header with an extension of the project's own", () => {
  const root = scratchFolder({
    "cuda-hygiene.json": "{}",
    "include/app/checks.gpuh": THROWING_HEADER,
    "src/io/a.cu": LOST_ON_ERROR.replace(/#include .*/, "#include <app/checks.gpuh>"),
  });
  expect(rulesIn(root)).toEqual(["src/io/a.cu leak-on-error"]);
});
