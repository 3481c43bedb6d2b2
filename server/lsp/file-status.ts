import type { FileMistake } from "../errors";
import type { FileResult } from "../file-result";
import type { FileStatus } from "../protocol";
import { counted } from "../wording";

/** How far a file was checked, and what else explains why it shows what it shows. */
export function statusOf(uri: string, result: FileResult, mistakes: readonly FileMistake[]): FileStatus {
  const { state, details } = describe(result);
  if (mistakes.length === 0) return { uri, state, details };
  return { uri, state: "mistake", details: [...mistakes.map((mistake) => mistake.describe()), ...details] };
}

function describe(result: FileResult): Omit<FileStatus, "uri"> {
  if ("problem" in result) return { state: "unchecked", details: [`Not checked: ${result.problem}.`] };
  const { analysedFunctions, accepted, skipped, unknownChecks } = result;
  return {
    state: skipped.length > 0 ? "partly" : "checked",
    details: [
      `Checked ${counted(analysedFunctions, "function")} with CUDA calls.`,
      ...(accepted.length > 0 ? [`The baseline accepts ${counted(accepted.length, "finding")} here.`] : []),
      ...skipped.map(({ name, reason }) => `Skipped ${name}, because ${reason}.`),
      ...unknownChecks.map(({ name }) => `No usable definition of ${name}; it is taken to end the process.`),
    ],
  };
}
