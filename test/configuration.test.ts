import { readFileSync, rmSync } from "node:fs";
import { expect, it } from "vitest";
import { checkAsJson, rulesIn, runCommand } from "./support/product";
import { ABORTING_HEADER, LOST_ON_ERROR, lostOnError, NEVER_FREED, THROWING_HEADER } from "./support/samples";
import { sampleProject, scratchFolder, type Files } from "./support/scratch";

const configured = (configuration: object, files: Files = {}): string =>
  sampleProject({ "cuda-hygiene.json": JSON.stringify(configuration), ...files });
const severitiesIn = (cwd: string, ...words: string[]): string[] =>
  checkAsJson(cwd, ...words).findings.map(({ path, severity }) => `${path} ${severity}`);

it("sets severities, for the project and by path, and leaves tests mild unless their path is named", () => {
  const overrides = [
    { paths: ["tools/", "test/strict/"], rules: { "leak-on-error": "warning" } },
    { paths: ["./tools/old.cu"], rules: { "leak-on-error": "off" } },
  ];
  const names = ["tools/new.cu", "tools/old.cu", "test/t.cu", "test/strict/t.cu"];
  const root = configured(
    { rules: { "leak-on-error": "error" }, overrides },
    Object.fromEntries(names.map((name) => [name, LOST_ON_ERROR])),
  );
  expect(severitiesIn(root)).toEqual([
    "src/a.cu error",
    "test/strict/t.cu warning",
    "test/t.cu hint",
    "tools/new.cu warning",
  ]);
});

it("turns a rule off, until it is selected", () => {
  const root = configured({ rules: { "leak-on-error": "off" } });
  expect(runCommand(root, ["check"]).status).toBe(0);
  expect(rulesIn(root, "--select", "leak-on-error")).toEqual(["src/a.cu leak-on-error"]);
});

it("learns from vendored and excluded files, says that it left them out, and reports them by name", () => {
  const root = scratchFolder({
    "cuda-hygiene.json": '{ "exclude": ["*.gen.cu", "!vendor/"] }',
    ".gitmodules": '[submodule "x"]\n\tpath = libs/x\n',
    "libs/x/.git": "",
    "libs/x/b.cu": NEVER_FREED,
    "third_party/check.h": THROWING_HEADER + NEVER_FREED,
    "vendor/ours.cu": NEVER_FREED,
    "a.gen.cu": NEVER_FREED,
    "a.cu": LOST_ON_ERROR,
  });
  expect(rulesIn(root)).toEqual(["a.cu leak-on-error", "vendor/ours.cu leak"]);
  const { stdout, stderr } = runCommand(root, ["check", "--verbose"]);
  expect(stdout).toContain("Left out 3 vendored or excluded files.");
  expect(stderr).toContain("Left out 1 file: third_party/ is taken to be vendored.");
  expect(rulesIn(root, "a.gen.cu", "third_party")).toEqual(["a.gen.cu leak", "third_party/check.h leak"]);
  expect(rulesIn(root, "--force-exclude", "a.gen.cu", "third_party")).toEqual([]);
});

it("lets the nearest configuration decide, wherever the command runs", () => {
  const root = configured(
    {},
    { "inner/.cuda-hygiene.jsonc": '{ "rules": { "leak": "info" } }', "inner/b.cu": NEVER_FREED },
  );
  expect(severitiesIn(root)).toEqual(["inner/b.cu info", "src/a.cu warning"]);
  expect(severitiesIn(`${root}/inner`)).toEqual(["b.cu info"]);
});

it("takes --config in place of the project's own", () => {
  const root = configured(
    { rules: { "leak-on-error": "off" } },
    { "ci/strict.json": '{ "rules": { "leak-on-error": "error" } }' },
  );
  expect(severitiesIn(root, "--config", "ci/strict.json")).toEqual(["src/a.cu error"]);
});

it.each([{ unfixable: ["leak-on-error"] }, { fixable: ["leak"] }])(
  "keeps --fix from a rule with %j",
  (configuration) => {
    const root = configured(configuration);
    expect(rulesIn(root, "--fix")).toEqual(["src/a.cu leak-on-error"]);
    expect(readFileSync(`${root}/src/a.cu`, "utf8")).toBe(LOST_ON_ERROR);
  },
);

it("tells the analysis of include folders, checks, resources and borrowers, in workers too", () => {
  const root = scratchFolder({
    "cuda-hygiene.json": readFileSync("test/frozen/configuration-1.jsonc"),
    "include/check.h": THROWING_HEADER,
    "src/near/check.h": ABORTING_HEADER,
    "src/included.cu": LOST_ON_ERROR,
    "src/check.cu": lostOnError("unseen").replaceAll("CHECK", "GPU_THROW"),
    "src/pool.cc": "void use() { void* block = pool_take(); launch_all(block); }",
  });
  expect(rulesIn(root, "--jobs", "1")).toEqual([
    "src/check.cu leak-on-error",
    "src/included.cu leak-on-error",
    "src/pool.cc leak",
  ]);
  rmSync(`${root}/cuda-hygiene.json`);
  expect(rulesIn(root)).toEqual(["src/check.cu unknown-check"]);
});

it("stops at a mistake, and names its file and line", () => {
  expect(runCommand(sampleProject({ "cuda-hygiene.json": '{\n  "rulse": {}\n}' }), ["check"])).toEqual({
    status: 2,
    stdout: "",
    stderr: 'error: cuda-hygiene.json:2:3: unknown key "rulse"; the nearest valid one is "rules"\n',
  });
});

it("refuses two configuration files in one folder", () => {
  expect(runCommand(configured({}, { ".cuda-hygiene.json": "{}" }), ["check"]).stderr).toContain(
    "keep one configuration file",
  );
});

it("takes patterns in checks: a name wins, then the pattern that spells most", () => {
  const using = (check: string): string => lostOnError("f").replaceAll("CHECK", check);
  const checks = { "GPU_*": "throw", "GPU_*_OR_DIE": "exit", GPU_FATAL: "exit", "*_raising": "throw" };
  const python = `from cuda.bindings import runtime
from elsewhere import gpu_raising
def f(size):
    buffer = gpu_raising(runtime.cudaMalloc(size))
    gpu_raising(runtime.cudaMemset(buffer, 0, size))
    gpu_raising(runtime.cudaFree(buffer))
`;
  const root = scratchFolder({
    "cuda-hygiene.json": JSON.stringify({ checks }),
    "a.cu": using("GPU_RUN"),
    "b.cu": using("GPU_RUN_OR_DIE"),
    "c.cu": using("GPU_FATAL"),
    "d.py": python,
  });
  expect(rulesIn(root, "--jobs", "1")).toEqual(["a.cu leak-on-error", "d.py leak-on-error"]);
});

it("lets no pattern replace a library's function, or a definition in the project", () => {
  const own = `void cudaVerify(cudaError_t status) { if (status != cudaSuccess) abort(); }\n`;
  const root = configured(
    { checks: { "cuda*": "throw", "CH*": "exit" } },
    { "b.cu": own + lostOnError("f").replaceAll("CHECK", "cudaVerify") },
  );
  expect(rulesIn(root)).toEqual(["src/a.cu leak-on-error"]);
});

it("says which entries match nothing, with the nearest name, and goes on", () => {
  const root = configured(
    {
      exclude: ["inclde/", "*.pb.cc", "build/", "*.h"],
      overrides: [{ paths: ["scr/a.cu", "src/"], rules: {} }],
      checks: { CHEKC: "throw", CHECK: "throw", "CH*": "exit", "NPP_*": "exit", "gpu::verify": "exit" },
      keeps: ["Pool::claer"],
      borrows: ["Pool::clear"],
    },
    { ".gitignore": "build/", "build/a.o": "" },
  );
  const { status, stderr } = runCommand(root, ["check"]);
  expect(status).toBe(1);
  expect(stderr.trimEnd().replaceAll("cuda-hygiene.json: ", "").split("\n")).toEqual([
    '"inclde/" in "exclude" matches no source file; the nearest is "include"',
    '"*.pb.cc" in "exclude" matches no source file',
    '"scr/a.cu" in "overrides" matches no source file; the nearest is "src/a.cu"',
    '"gpu::verify" in "checks" never matches, as a check is named without its scope; write "verify"',
    '"CHEKC" in "checks" matches no name in the project; the nearest is "CHECK"',
    '"NPP_*" in "checks" matches no name in the project',
    '"Pool::claer" in "keeps" matches no name in the project; the nearest is "clear"',
  ]);
  expect(runCommand(root, ["check", "src/a.cu"]).stderr).toBe("");
});

it("raises a misspelt suppression to the level that its rule is given", () => {
  const root = configured(
    { rules: { "unused-suppression": "error" } },
    { "src/a.cu": "// cuda-hygiene-ignore leek\n" },
  );
  expect(severitiesIn(root)).toEqual(["src/a.cu error"]);
});
