import { spawnSync } from "node:child_process";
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

export function runCommand(cwd: string, words: readonly string[], env: NodeJS.ProcessEnv = {}): Run {
  const { status, stdout, stderr } = spawnSync(process.execPath, [COMMAND, ...words], {
    cwd,
    env: { ...process.env, FORCE_COLOR: undefined, ...env },
    encoding: "utf8",
    maxBuffer: Infinity,
  });
  return { status, stdout, stderr };
}

export function checkAsJson(cwd: string, ...words: string[]): JsonReport {
  return JSON.parse(runCommand(cwd, ["check", "--format", "json", ...words]).stdout) as JsonReport;
}
