/** A whole scan, beside cppcheck and beside parsing alone. */
import { availableParallelism } from "node:os";
import { join } from "node:path";
import which from "which";
import { isHeader } from "../analysis/index/files";
import { COMMAND, filesMentioningCuda, inScratchFolder, ratioRow, run, timed, type Row } from "./measure";

const MAX_PEAK_MIB = 600;
const PRINT_PEAK = `process.on("exit", () => console.error("peak", process.resourceUsage().maxRSS))`;

export async function scan(root: string): Promise<{ time: number; peakMib: number }> {
  const words = [`--import=data:text/javascript,${encodeURIComponent(PRINT_PEAK)}`, COMMAND, "check", "."];
  let errors = "";
  const time = await timed(async () => (errors = await run(process.execPath, words, root, [0, 1])));
  return { time, peakMib: Number(/peak (\d+)\s*$/.exec(errors)?.[1]) / 1024 };
}

function parseOnly(paths: readonly string[]): Promise<number> {
  const cores = availableParallelism();
  const shares = Array.from({ length: cores }, (_, core) => paths.filter((_, at) => at % cores === core));
  const lists = Object.fromEntries(shares.map((share, core) => [core, JSON.stringify(share)]));
  const parse = (list: string): Promise<string> =>
    run(process.execPath, ["--import=tsx", "bench/parse-files.ts", list], ".");
  return inScratchFolder(lists, (folder) =>
    timed(() => Promise.all(Object.keys(lists).map((name) => parse(join(folder, name))))),
  );
}

export async function* coldScan(root: string, withCppcheck: boolean): AsyncGenerator<Row> {
  const paths = filesMentioningCuda(root);
  const { time, peakMib } = await scan(root);
  yield ratioRow(`cold check / parsing ${paths.length} files`, time, await parseOnly(paths), 2);
  const result = `${peakMib.toFixed(0)} MiB (goal: under ${MAX_PEAK_MIB})`;
  yield { work: "peak memory of that check", figures: "", result, isMet: peakMib < MAX_PEAK_MIB };
  if (!withCppcheck) return;

  const sources = paths.filter((path) => !isHeader(path));
  const work = `cold check / cppcheck on ${sources.length} files`;
  if (!which.sync("cppcheck", { nothrow: true })) {
    yield { work, figures: "", result: "cppcheck is not on the PATH", isMet: undefined };
    return;
  }
  const options = ["--quiet", "--language=c++", "--enable=warning", `-j${availableParallelism()}`, "--file-list=list"];
  const other = await inScratchFolder({ list: sources.join("\n") }, (folder) =>
    timed(() => run("cppcheck", options, folder)),
  );
  yield ratioRow(work, time, other, 1 / 15);
}
