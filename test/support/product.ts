import { execFileSync, spawnSync } from "node:child_process";
import { devNull } from "node:os";
import { resolve } from "node:path";
import { bin } from "../../package.json";
import type { JsonReport } from "../../server/cli/json-format";

/** The built command. `npm test` builds it first. */
export const COMMAND = resolve(bin["cuda-hygiene"]);

export interface Run {
  readonly status: number | null;
  readonly stdout: string;
  readonly stderr: string;
}

export function runCommand(cwd: string, words: readonly string[], env: NodeJS.ProcessEnv = {}, input?: string): Run {
  const { status, stdout, stderr } = spawnSync(process.execPath, [COMMAND, ...words], {
    cwd,
    env: { ...process.env, FORCE_COLOR: undefined, NO_COLOR: undefined, GITHUB_STEP_SUMMARY: undefined, ...env },
    input,
    encoding: "utf8",
    maxBuffer: Infinity,
  });
  return { status, stdout, stderr };
}

export function checkAsJson(cwd: string, ...words: string[]): JsonReport {
  return JSON.parse(runCommand(cwd, ["check", "--format", "json", ...words]).stdout) as JsonReport;
}

/** "path rule" for each finding. */
export function rulesIn(cwd: string, ...words: string[]): string[] {
  return checkAsJson(cwd, ...words).findings.map(({ path, rule }) => `${path} ${rule}`);
}

/** Throws if it fails. It reads nobody's own git configuration. */
export function git(cwd: string, ...words: string[]): string {
  const identity = ["-c", "user.name=test", "-c", "user.email=test@example.invalid"];
  const env = { ...process.env, GIT_CONFIG_GLOBAL: devNull, GIT_CONFIG_NOSYSTEM: "1" };
  return execFileSync("git", [...identity, ...words], { cwd, env, encoding: "utf8", stdio: "pipe" });
}
