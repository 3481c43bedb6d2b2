/** The manual's recipes, in the programs that they are for. */
import { chmodSync, readFileSync } from "node:fs";
import { delimiter, resolve } from "node:path";
import { expect, it } from "vitest";
import { runStep } from "../support/action";
import { COMMAND, git } from "../support/product";
import { NEVER_FREED } from "../support/samples";
import { sampleProject, scratchFolder, writeFiles } from "../support/scratch";
import { examplesIn, freshRepository, run, succeed } from "./tools";

/** The built command is on PATH, and a program's own files go to a scratch folder. */
function userEnvironment(): NodeJS.ProcessEnv {
  const home = scratchFolder({ "bin/cuda-hygiene": `#!/bin/sh\nexec "${process.execPath}" "${COMMAND}" "$@"\n` });
  chmodSync(`${home}/bin/cuda-hygiene`, 0o755);
  return { PATH: `${home}/bin${delimiter}${process.env.PATH}`, XDG_CACHE_HOME: home, XDG_STATE_HOME: home };
}

it("Neovim shows a finding, applies its fix, and checks the workspace", () => {
  const root = sampleProject({ "init.lua": examplesIn("editor.md", "lua").join("\n"), "closed.cu": NEVER_FREED });
  const words = ["nvim", "--headless", "--clean", "-u", "init.lua", "-l", resolve("test/installed/neovim.lua")];
  expect(JSON.parse(succeed(root, words, userEnvironment()))).toEqual({
    opened: ["leak-on-error"],
    fixed: expect.stringContaining("std::unique_ptr"),
    listed: ["closed.cu"],
  });
});

it("actionlint accepts the workflow, with its steps for code scanning", () => {
  const [workflow = "", scanning = ""] = examplesIn("ci.md", "yaml");
  // As a local action, whose inputs actionlint can check.
  const local = (text: string): string => text.replace(/OWNER\/cuda-hygiene@COMMIT/g, "./");
  const folder = scratchFolder({
    ".git/HEAD": "",
    "action.yml": readFileSync("action.yml"),
    ".github/workflows/check.yml": local(workflow + scanning),
  });
  expect(run(folder, ["actionlint"])).toEqual({ status: 0, stdout: "", stderr: "" });
});

it("the GitHub Action builds itself from a fresh checkout, and checks a project", () => {
  const [root, runner] = [sampleProject(), { GITHUB_ACTION_PATH: freshRepository() }];
  expect(runStep("Build cuda-hygiene", root, {}, runner)).toMatchObject({ status: 0 });
  expect(runStep("Check", root, {}, runner)).toMatchObject({ status: 1, stdout: expect.stringMatching(/^::warning /) });
});

it("pre-commit installs the hook, which fails on a staged finding, and not on a vendored one", () => {
  const repository = freshRepository();
  const configuration = (examplesIn("ci.md", "yaml").at(-1) ?? "")
    .replace(/https:.*/, repository)
    .replace("COMMIT", git(repository, "rev-parse", "HEAD").trim());
  const root = scratchFolder({ ".pre-commit-config.yaml": configuration, "vendor/theirs.cu": NEVER_FREED });
  const environment = { PRE_COMMIT_HOME: scratchFolder() };
  const commitCheck = (): ReturnType<typeof run> => {
    git(root, "add", ".");
    return run(root, ["pre-commit", "run"], environment);
  };
  git(root, "init");
  expect(commitCheck()).toMatchObject({ status: 0, stdout: expect.stringContaining("Passed") });
  writeFiles(root, { "OURS.CU": NEVER_FREED });
  expect(commitCheck()).toMatchObject({ status: 1, stdout: expect.stringContaining("OURS.CU:3:") });
});
