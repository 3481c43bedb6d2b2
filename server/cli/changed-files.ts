import { spawnSync } from "node:child_process";
import { describeError } from "../errors";
import { decodeName } from "../files/names";
import { toSourcePath } from "../files/paths";

/** The files below the folder that differ from where HEAD branched off the reference, new and unstaged ones too. */
export function changedFiles(folder: string, reference: string): Set<string> {
  const git = (words: readonly string[], silentFailure = "git failed"): string => {
    const { status, stdout, stderr, error } = spawnSync("git", words, {
      cwd: folder,
      maxBuffer: Infinity,
    });
    if (error) throw new Error(`--changed-since needs git: ${describeError(error)}`);
    if (status !== 0)
      throw new Error(
        `--changed-since: ${
          stderr
            .toString()
            .trim()
            .replace(/^fatal: /, "") || silentFailure
        }`,
      );
    return decodeName(stdout);
  };
  const noBase = `${reference} and HEAD share no commit; a shallow clone needs more of its history`;
  const base = git(["merge-base", "--end-of-options", reference, "HEAD"], noBase).trim();
  const names =
    git(["diff", "--name-only", "-z", "--no-renames", "--relative", base, "--"]) +
    git(["ls-files", "-z", "--others", "--exclude-standard"]);
  return new Set(names.split("\0").map((name) => toSourcePath(folder, name)));
}
