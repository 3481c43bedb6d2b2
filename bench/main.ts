/** usage: npm run bench -- PATH. Prints ratios whose two sides were measured in this run. */
import { realpathSync } from "node:fs";
import { Command, Option } from "commander";
import { describeError } from "../server/errors";
import { toSourcePath } from "../server/files/paths";
import { memoryWhileTyping, start, typing } from "./editing";
import type { Row } from "./measure";
import { opening } from "./opening";
import { scaling } from "./scaling";
import { besideCppcheck, peakMemory, repeatedScans } from "./scans";

type Part = (root: string) => Promise<Row[]> | AsyncIterable<Row>;

const USUAL_PARTS: Record<string, Part> = {
  scans: repeatedScans,
  opening,
  cppcheck: besideCppcheck,
  typing,
  memory: peakMemory,
};
const PARTS: Record<string, Part> = { ...USUAL_PARTS, start, "memory-in-typing": memoryWhileTyping, scaling };

type Options = { readonly only: string[] } & Readonly<Record<string, unknown>>;

new Command("bench")
  .argument("<path>", "the root of a CUDA project")
  .addOption(
    new Option("--only <parts...>", "what to measure").choices(Object.keys(PARTS)).default(Object.keys(USUAL_PARTS)),
  )
  .option("--cppcheck <path>", "another project for the comparison with cppcheck")
  .option("--typing <path>", "another project to type in")
  .option("--memory <path>", "another project for the peak memory")
  .action(async (path: string, options: Options) => {
    for (const [name, measure] of Object.entries(PARTS).filter(([name]) => options.only.includes(name))) {
      const root = toSourcePath(realpathSync((options[name] as string | undefined) ?? path));
      for await (const { work, figures, result, isMet } of await measure(root)) {
        const verdict = isMet === undefined ? "NOT MEASURED" : isMet ? "met" : "MISSED";
        console.log(`${work.padEnd(72)} ${figures.padEnd(20)} ${result.padEnd(28)} ${verdict}`);
      }
    }
  })
  .parseAsync()
  .catch((error: unknown) => {
    console.error(describeError(error));
    process.exitCode = 2;
  });
