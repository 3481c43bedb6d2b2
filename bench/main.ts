/** usage: npm run bench -- PATH. Prints ratios whose two sides were measured in this run. */
import { realpathSync } from "node:fs";
import { Command, Option } from "commander";
import { describeError } from "../server/errors";
import { toSourcePath } from "../server/files/paths";
import { coldScan } from "./cold";
import { memoryWhileTyping, start, typing } from "./editing";
import type { Row } from "./measure";
import { scaling } from "./scaling";

const PARTS = ["cold", "cppcheck", "typing", "start", "memory", "scaling"];

async function* rows(root: string, parts: readonly string[]): AsyncGenerator<Row> {
  if (parts.includes("cold") || parts.includes("cppcheck")) yield* coldScan(root, parts.includes("cppcheck"));
  if (parts.includes("typing")) yield* typing(root);
  if (parts.includes("start")) yield* start(root);
  if (parts.includes("memory")) yield* memoryWhileTyping(root);
  if (parts.includes("scaling")) yield* scaling();
}

new Command("bench")
  .argument("<path>", "the root of a CUDA project")
  .addOption(new Option("--only <parts...>", "what to measure").choices(PARTS).default(PARTS))
  .action(async (path: string, { only }: { only: string[] }) => {
    for await (const { work, figures, result, isMet } of rows(toSourcePath(realpathSync(path)), only)) {
      const verdict = isMet === undefined ? "NOT MEASURED" : isMet ? "met" : "MISSED";
      console.log(`${work.padEnd(72)} ${figures.padEnd(20)} ${result.padEnd(28)} ${verdict}`);
    }
  })
  .parseAsync()
  .catch((error: unknown) => {
    console.error(describeError(error));
    process.exitCode = 2;
  });
