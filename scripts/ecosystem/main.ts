// Prints the findings and fixes that the working tree adds, drops or changes against a commit, in the given folders.
import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join, resolve } from "node:path";
import { tryStat } from "../../server/files/paths";
import { buildCommit, buildWorkingTree, resolveCommit } from "./builds";
import { compareFolders } from "./folders";

const FAILED = 2;

async function main([ref, ...given]: readonly string[]): Promise<boolean> {
  if (ref === undefined || given.length === 0) throw new Error("usage: npm run ecosystem -- REF FOLDER…");
  // npm starts a script in the project's root, and says where it was called.
  const project = process.cwd();
  const folders = given.map((folder) => resolve(process.env.INIT_CWD ?? project, folder));
  const missing = folders.find((folder) => !tryStat(folder)?.isDirectory());
  if (missing !== undefined) throw new Error(`${missing} is not a folder`);
  const commit = resolveCommit(project, ref);

  const copy = mkdtempSync(join(tmpdir(), "cuda-hygiene-working-tree-"));
  try {
    const after = { name: "the working tree", command: buildWorkingTree(project, copy) };
    const before = { name: `commit ${commit.slice(0, 7)}`, command: buildCommit(project, commit) };
    return await compareFolders(before, after, folders, console.log);
  } finally {
    rmSync(copy, { recursive: true, force: true });
  }
}

main(process.argv.slice(2)).then(
  (isCompared) => {
    process.exitCode = isCompared ? 0 : FAILED;
  },
  (error: unknown) => {
    console.error(`error: ${error instanceof Error ? error.message : String(error)}`);
    process.exitCode = FAILED;
  },
);
