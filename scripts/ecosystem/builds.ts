/** Builds the two sides of a comparison. Each function gives the path of the built command. */
import { spawnSync } from "node:child_process";
import {
  cpSync,
  existsSync,
  mkdirSync,
  mkdtempSync,
  readFileSync,
  renameSync,
  rmSync,
  statSync,
  symlinkSync,
} from "node:fs";
import { tmpdir, userInfo } from "node:os";
import { join } from "node:path";

const COMMAND = "cuda-hygiene.js";

export function resolveCommit(project: string, ref: string): string {
  const words = ["rev-parse", "--verify", "--end-of-options", `${ref}^{commit}`];
  return execute(project, "git", words, `'${ref}' is not a commit of this repository`).trim();
}

function lockOf(folder: string): string | undefined {
  const path = join(folder, "package-lock.json");
  return existsSync(path) ? readFileSync(path, "utf8") : undefined;
}

/** The commit is built only once, and with the packages that are installed now unless it locks others. */
export function buildCommit(project: string, commit: string): string {
  const cache = cacheFolder();
  const kept = join(cache, commit);
  if (existsSync(join(kept, COMMAND))) return join(kept, COMMAND);
  const tree = mkdtempSync(join(cache, "tree-"));
  try {
    const failure = `commit ${commit} could not be built`;
    execute(project, "git", ["archive", "--output", join(tree, "tree.tar"), commit], failure);
    execute(tree, "tar", ["-xf", "tree.tar"], failure);
    if (lockOf(tree) === lockOf(project)) symlinkSync(join(project, "node_modules"), join(tree, "node_modules"));
    else execute(tree, "npm", ["ci", "--ignore-scripts"], failure);
    execute(tree, "npm", ["run", "--silent", "build"], failure);
    // One step, so that an interrupted build is never taken for a whole one.
    rmSync(kept, { recursive: true, force: true });
    renameSync(join(tree, "dist"), kept);
  } finally {
    rmSync(tree, { recursive: true, force: true });
  }
  return join(kept, COMMAND);
}

/** The build is copied, so that work on the project can go on during a long comparison. */
export function buildWorkingTree(project: string, destination: string): string {
  execute(project, "npm", ["run", "--silent", "build"], "the working tree could not be built");
  cpSync(join(project, "dist"), destination, { recursive: true });
  return join(destination, COMMAND);
}

function cacheFolder(): string {
  const { uid } = userInfo();
  const folder = join(tmpdir(), `cuda-hygiene-ecosystem-${uid}`);
  mkdirSync(folder, { recursive: true, mode: 0o700 });
  // Its name can be foreseen, and what it holds is run.
  if (statSync(folder).uid !== uid) throw new Error(`${folder} belongs to another user`);
  return folder;
}

function execute(cwd: string, program: string, words: readonly string[], failure: string): string {
  const { status, stdout, stderr, error } = spawnSync(program, words, { cwd, encoding: "utf8" });
  if (status !== 0) throw new Error(`${failure}\n${error?.message ?? stderr}`.trim());
  return stdout;
}
