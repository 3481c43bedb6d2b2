import { accessSync, constants, mkdirSync, writeFileSync } from "node:fs";
import { dirname } from "node:path";
import { describeError } from "../errors";
import { isSourceFile, realPath, toSourcePath, tryStat } from "../files/paths";

/** Throws before the scan, rather than after it. `settings` are the configurations and baselines that the run may read. */
export function prepareOutputFile(name: string, settings: readonly string[]): void {
  const path = realPath(toSourcePath(name));
  explained(name, () => {
    if (name === "") throw new Error("it needs a name");
    if (isSourceFile(path)) throw new Error("it is named like a source file, which a report must not replace");
    if (settings.map(realPath).includes(path))
      throw new Error("it is a configuration or a baseline, which a report must not replace");
    const existing = tryStat(name);
    if (existing?.isDirectory() || /[\\/]$/.test(name)) throw new Error("it is a folder");
    mkdirSync(dirname(name), { recursive: true });
    accessSync(existing ? name : dirname(name), constants.W_OK);
  });
}

export function writeOutputFile(name: string, text: string): void {
  explained(name, () => writeFileSync(name, text));
}

function explained(name: string, attempt: () => void): void {
  try {
    attempt();
  } catch (error) {
    throw new Error(`--output-file ${name}: ${describeError(error)}`, { cause: error });
  }
}
