import type { FileMistake } from "../errors";
import type { FileStatus } from "../protocol";
import { counted } from "../wording";
import type { EditorSettings } from "./settings";
import type { ShownResult } from "./shown-report";

const AWAITED = {
  "the rest of the statement":
    "The function that you are typing in keeps its earlier findings until it parses, or you save.",
  "a save": "Your edits are checked when you save.",
};

/** How far a file was checked, and what else explains why it shows what it shows. */
export function statusOf(
  uri: string,
  result: ShownResult,
  mistakes: readonly FileMistake[],
  settings: EditorSettings,
): FileStatus {
  const { state, details } = describe(result, settings);
  if (mistakes.length === 0) return { uri, state, details };
  return { uri, state: "mistake", details: [...mistakes.map((mistake) => mistake.describe()), ...details] };
}

function describe(result: ShownResult, settings: EditorSettings): Omit<FileStatus, "uri"> {
  if ("problem" in result) return { state: "unchecked", details: [`Not checked: ${result.problem}.`] };
  const { analysedFunctions, accepted, skipped, unknownChecks, awaits } = result;
  const hidden = result.findings.filter((finding) => !settings.shows(finding)).length;
  return {
    state: skipped.length > 0 ? "partly" : "checked",
    details: [
      `Checked ${counted(analysedFunctions, "function")} with CUDA calls.`,
      ...(awaits ? [AWAITED[awaits]] : []),
      ...(hidden > 0 ? [`The setting Minimum Severity hides ${counted(hidden, "finding")} here.`] : []),
      ...(accepted.length > 0 ? [`The baseline accepts ${counted(accepted.length, "finding")} here.`] : []),
      ...skipped.map(({ name, reason }) => `Skipped ${name}, because ${reason}.`),
      ...unknownChecks.map(({ name }) => `No usable definition of ${name}; it is taken to end the process.`),
    ],
  };
}
