import { spawnSync } from "node:child_process";
import { readFileSync } from "node:fs";
import type { Run } from "../support/product";

/** Runs a program as a user's shell would, without what `npm run` added to the environment. Throws if it is missing. */
export function run(cwd: string, [program = "", ...words]: readonly string[], extra: NodeJS.ProcessEnv = {}): Run {
  const own = Object.entries(process.env).filter(
    ([name]) => !/^npm_(?:package|lifecycle|config_local_prefix)/.test(name),
  );
  const env = { ...Object.fromEntries(own), NO_COLOR: "1", ...extra };
  const { status, stdout, stderr, error } = spawnSync(program, words, { cwd, env, encoding: "utf8", timeout: 500_000 });
  if (error) throw new Error(`${program} is needed for this test, and could not be run`, { cause: error });
  return { status, stdout, stderr };
}

/** Throws unless it succeeds. Gives its output. */
export function succeed(cwd: string, words: readonly string[], extra?: NodeJS.ProcessEnv): string {
  const { status, stdout, stderr } = run(cwd, words, extra);
  if (status !== 0) throw new Error(`${words.join(" ")} ended with status ${status}:\n${stdout}${stderr}`);
  return stdout;
}

/** The examples of one language on a page of the manual. */
export function examplesIn(page: string, language: string): string[] {
  const blocks = readFileSync(`docs/${page}`, "utf8").matchAll(new RegExp(`^\`\`\`${language}\n([^]*?)^\`\`\``, "gm"));
  return [...blocks].map(([, code = ""]) => code);
}
