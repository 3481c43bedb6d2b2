import { spawnSync } from "node:child_process";
import { readFileSync } from "node:fs";
import { load } from "js-yaml";
import type { Run } from "./product";

interface Action {
  readonly inputs: Readonly<Record<string, { readonly default: string }>>;
  readonly runs: { readonly steps: readonly { name: string; run: string; env?: Readonly<Record<string, string>> }[] };
}

/** Runs a step of action.yml with the shell and the variables that a runner gives it. */
export function runStep(
  name: string,
  cwd: string,
  inputs: Readonly<Record<string, string>>,
  runner: NodeJS.ProcessEnv,
): Run {
  const action = load(readFileSync("action.yml", "utf8")) as Action;
  const step = action.runs.steps.find((each) => each.name === name);
  if (!step) throw new Error(`action.yml has no step "${name}"`);
  const valueOf = (_: string, input: string): string => inputs[input] ?? action.inputs[input]?.default ?? "";
  const own = Object.entries(step.env ?? {}).map(
    ([key, text]) => [key, text.replace(/\$\{\{ inputs\.(\S+) \}\}/, valueOf)] as const,
  );
  const env = { ...process.env, GITHUB_STEP_SUMMARY: undefined, ...runner, ...Object.fromEntries(own) };
  const { status, stdout, stderr } = spawnSync("bash", ["--noprofile", "--norc", "-eo", "pipefail", "-c", step.run], {
    cwd,
    env,
    encoding: "utf8",
  });
  return { status, stdout, stderr };
}
