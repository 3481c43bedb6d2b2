/** What the benchmarks share. */
import { spawn } from "node:child_process";
import { mkdirSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join, resolve } from "node:path";
import { Language, Parser } from "web-tree-sitter";
import { bin } from "../package.json";
import { listProjectFiles } from "../server/files/scan";

export const COMMAND = resolve(bin["cuda-hygiene"]);

export interface Row {
  readonly work: string;
  readonly figures: string;
  readonly result: string;
  /** Undefined if it could not be measured. */
  readonly isMet: boolean | undefined;
}

/** `mine` and `other` are in milliseconds. */
export function ratioRow(work: string, mine: number, other: number, most: number): Row {
  const figures = [mine, other].map((time) =>
    time < 2000 ? `${time.toFixed(0)} ms` : `${(time / 1000).toFixed(1)} s`,
  );
  const result = `${(mine / other).toFixed(2)} (goal: at most ${Number(most.toPrecision(2))})`;
  return { work, figures: figures.join(" / "), result, isMet: mine / other <= most };
}

export async function timed(work: () => unknown): Promise<number> {
  const start = performance.now();
  await work();
  return performance.now() - start;
}

export function percentile(values: readonly number[], share: number): number {
  return values.toSorted((one, other) => one - other)[Math.ceil(values.length * share) - 1] ?? NaN;
}

export async function medianOfThree(measure: () => Promise<number>): Promise<number> {
  return percentile([await measure(), await measure(), await measure()], 0.5);
}

/** Gives the end of its standard error. Rejects unless it exits with one of `statuses`. */
export function run(
  program: string,
  words: readonly string[],
  cwd: string,
  statuses = [0],
  env: NodeJS.ProcessEnv = {},
): Promise<string> {
  const child = spawn(program, words, { cwd, env: { ...process.env, ...env }, stdio: ["ignore", "ignore", "pipe"] });
  let errors = "";
  child.stderr.on("data", (chunk) => (errors = (errors + String(chunk)).slice(-2000)));
  return new Promise((resolve, reject) => {
    child.on("error", reject);
    child.on("close", (status) =>
      statuses.includes(status ?? -1) ? resolve(errors) : reject(new Error(`${program} failed: ${errors}`)),
    );
  });
}

export function filesMentioningCuda(root: string): string[] {
  return listProjectFiles(root).paths.filter(
    (path) => !path.endsWith(".py") && /cuda/i.test(readFileSync(path, "latin1")),
  );
}

/** The keys of `files` are paths within the folder. */
export async function inScratchFolder<Result>(
  files: Readonly<Record<string, string | Uint8Array>>,
  work: (folder: string) => Promise<Result>,
): Promise<Result> {
  const folder = mkdtempSync(join(tmpdir(), "cuda-hygiene-bench-"));
  try {
    for (const [name, content] of Object.entries(files)) {
      mkdirSync(dirname(join(folder, name)), { recursive: true });
      writeFileSync(join(folder, name), content);
    }
    return await work(folder);
  } finally {
    rmSync(folder, { recursive: true, force: true });
  }
}

/** Tree-sitter as the product bundles it, with none of the product's work around it. */
export async function plainParser(): Promise<(text: string) => void> {
  const binary = (name: string): Buffer => readFileSync(join(dirname(COMMAND), `${name}.wasm`));
  await Parser.init({ wasmBinary: binary("web-tree-sitter") });
  const parser = new Parser().setLanguage(await Language.load(binary("tree-sitter-cpp")));
  return (text) => parser.parse(text)?.delete();
}
