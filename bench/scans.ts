/** Whole scans: cold, warm, in one worker and two, with `--fix`, and beside cppcheck. */
import { cpSync, readFileSync, writeFileSync } from "node:fs";
import { availableParallelism } from "node:os";
import { join } from "node:path";
import which from "which";
import { isHeader } from "../analysis/index/files";
import { readOutline } from "../analysis/syntax/outline";
import { Random } from "../test/proof/generate/random";
import { COMMAND, filesMentioningCuda, inScratchFolder, percentile, ratioRow, run, timed, type Row } from "./measure";

const MAX_PEAK_MIB = 600;
const PRINT_PEAK = `process.on("exit", () => console.error("peak", process.resourceUsage().maxRSS))`;
/** What an edit costs depends much on the function, so several are drawn. */
const EDITS = 7;

interface Scan {
  readonly time: number;
  readonly peakMib: number;
}

async function scanWith(root: string, cache: string, options: readonly string[] = []): Promise<Scan> {
  const words = [`--import=data:text/javascript,${encodeURIComponent(PRINT_PEAK)}`, COMMAND, "check", ...options];
  let errors = "";
  const time = await timed(
    async () => (errors = await run(process.execPath, words, root, [0, 1], { XDG_CACHE_HOME: cache })),
  );
  return { time, peakMib: Number(/peak (\d+)\s*$/.exec(errors)?.[1]) / 1024 };
}

/** With an empty cache, which it fills. */
export function scan(root: string, ...options: string[]): Promise<Scan> {
  return inScratchFolder({}, (cache) => scanWith(root, cache, options));
}

/** Adds a statement to a random function that calls CUDA, in a random source file that has one. */
function editOneFunction(root: string, random: Random): void {
  const choices = filesMentioningCuda(root).flatMap((path) => {
    const text = isHeader(path) ? "" : readFileSync(path, "utf8");
    const bodies = readOutline(path, text)
      .functions.map(({ body }) => body)
      .filter(({ start, end }) => /\b(?:cu|cuda|hip)[A-Z]\w+\(/.test(text.slice(start, end)));
    return bodies.length > 0 ? { path, text, bodies } : [];
  });
  const { path, text, bodies } = random.pick(choices);
  const at = random.pick(bodies).start + 1;
  writeFileSync(path, `${text.slice(0, at)}\n  int added${random.between(0, 999)} = 0;${text.slice(at)}`);
}

/** In a copy of the project, as it edits and fixes. */
export function repeatedScans(original: string): Promise<Row[]> {
  return inScratchFolder({}, async (folder) => {
    const [root, cache] = [join(folder, "project"), join(folder, "cache")];
    cpSync(original, root, { recursive: true, verbatimSymlinks: true });
    const cold = (await scanWith(root, cache)).time;
    const second = (await scanWith(root, cache)).time;
    const [afterEdits, random] = [[] as number[], new Random(1)];
    while (afterEdits.length < EDITS) {
      editOneFunction(root, random);
      afterEdits.push((await scanWith(root, cache)).time);
    }
    const [two, one] = [(await scan(root, "--jobs", "2")).time, (await scan(root, "--jobs", "1")).time];
    return [
      ratioRow("a second scan / the cold scan", second, cold, 0.1),
      ratioRow(`a scan after one edit, median of ${EDITS} / the cold scan`, percentile(afterEdits, 0.5), cold, 0.25),
      ratioRow("the slowest of those / the cold scan", Math.max(...afterEdits), cold, 0.25),
      ratioRow("two workers / one", two, one, 1 / 1.5),
      ratioRow("--fix with an empty cache / the cold scan", (await scan(root, "--fix")).time, cold, 2),
    ];
  });
}

export async function peakMemory(root: string): Promise<Row[]> {
  const { time, peakMib } = await scan(root);
  const [figures, result] = [
    `${(time / 1000).toFixed(1)} s`,
    `${peakMib.toFixed(0)} MiB (goal: at most ${MAX_PEAK_MIB})`,
  ];
  return [{ work: "peak memory of a cold scan", figures, result, isMet: peakMib <= MAX_PEAK_MIB }];
}

export async function besideCppcheck(root: string): Promise<Row[]> {
  const sources = filesMentioningCuda(root).filter((path) => !isHeader(path));
  const work = `a cold scan / cppcheck on ${sources.length} files`;
  if (!which.sync("cppcheck", { nothrow: true }))
    return [{ work, figures: "", result: "cppcheck is not on the PATH", isMet: undefined }];
  const options = ["--quiet", "--language=c++", "--enable=warning", `-j${availableParallelism()}`, "--file-list=list"];
  const other = await inScratchFolder({ list: sources.join("\n") }, (folder) =>
    timed(() => run("cppcheck", options, folder)),
  );
  return [ratioRow(work, (await scan(root)).time, other, 1 / 4)];
}
