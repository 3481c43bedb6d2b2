import { spawnSync } from "node:child_process";
import { cpSync, existsSync, readFileSync } from "node:fs";
import { git, type Run } from "../support/product";
import { scratchFolder } from "../support/scratch";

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

/** A repository of the working tree as it is now, with nothing built. */
export function freshRepository(): string {
  const folder = scratchFolder();
  const names = git(".", "ls-files", "-z", "--cached", "--others", "--exclude-standard").split("\0");
  for (const name of names.filter((each) => existsSync(each))) cpSync(name, `${folder}/${name}`);
  git(folder, "init");
  git(folder, "add", ".");
  git(folder, "commit", "--message", "all");
  return folder;
}
