import { spawnSync } from "node:child_process";
import { describeError } from "../errors";
import { decodeName } from "./names";
import { toSourcePath } from "./paths";

/** The files below the folder that git tracks although a pattern ignores them. There are none outside a repository. */
export function trackedButIgnored(folder: string): readonly string[] | { readonly problem: string } {
  // A repository's own settings may name a program as its monitor, and Windows looks for git in `cwd` first.
  const words = [
    "-C",
    folder,
    "-c",
    "core.fsmonitor=",
    "ls-files",
    "-z",
    "--cached",
    "--ignored",
    "--exclude-standard",
  ];
  const { status, stdout, stderr, error } = spawnSync("git", words, {
    cwd: __dirname,
    env: { ...process.env, LC_ALL: "C" },
    maxBuffer: Infinity,
  });
  if (error) return { problem: `git did not start: ${describeError(error)}` };
  const [complaint = ""] = stderr
    .toString()
    .replace(/^fatal: /, "")
    .split("\n");
  if (status !== 0) return complaint.startsWith("not a git repository") ? [] : { problem: complaint };
  return decodeName(stdout)
    .split("\0")
    .slice(0, -1)
    .map((name) => toSourcePath(folder, name));
}
