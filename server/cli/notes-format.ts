import { groupBy } from "../../analysis/base/collections";
import type { Notice } from "../notice";
import type { Positions } from "../positions";
import { counted, printable } from "../wording";
import { displayPath, formatLocation, locate } from "./locations";
import type { Detail, RunReport } from "./run-report";

/** What the run could not do. It goes to standard error, whatever the format of the findings. */
export function formatNotes(report: RunReport, positions: Positions, detail: Detail): string {
  return listNotes(report, positions, detail)
    .map((note) => `${note}\n`)
    .join("");
}

/** A quiet run still says what failed. */
export function listNotes(report: RunReport, positions: Positions, detail: Detail): string[] {
  const isQuiet = detail === "quiet";
  const notes = [
    ...[...report.warnings, ...(isQuiet ? [] : report.unmatched)].map(
      ({ path, reason }) => `${displayPath(path)}: ${reason}`,
    ),
    ...report.skippedFiles
      .filter(({ path }) => !isQuiet || report.uncheckedGpuFiles.has(path))
      .map(({ path, reason }) =>
        report.uncheckedGpuFiles.has(path)
          ? `${displayPath(path)}: error: ${describeUnchecked(reason)}`
          : `${displayPath(path)}: skipped: ${reason}`,
      ),
    ...(detail === "verbose" ? verboseNotes(report, positions) : []),
  ];
  return [...new Set(notes)].map(printable);
}

/** For a skipped file that fails the run. */
export function describeUnchecked(reason: string): string {
  return `not checked, though it may use the GPU: ${reason}; exclude it to go on without it`;
}

/** The skipped files and functions, for the formats that list them. */
export function skippedNotices({ skippedFiles, skippedFunctions }: RunReport, positions: Positions): Notice[] {
  const functions = skippedFunctions.map(({ name, span, reason }) => ({
    path: span.path,
    reason: `function \`${name}\` on line ${locate(span, positions).line}, because ${reason}`,
  }));
  return [...skippedFiles, ...functions];
}

function* verboseNotes(report: RunReport, positions: Positions): Iterable<string> {
  for (const { name, span, reason } of report.skippedFunctions) {
    yield `${formatLocation(span, positions)}: skipped function \`${name}\`, because ${reason}`;
  }
  for (const [reason, files] of groupBy(report.excludedFiles, (file) => file.reason)) {
    yield `Left out ${counted(files.length, "file")}: ${reason}.`;
  }
  const named = new Set<string>();
  for (const { name, span } of report.unknownChecks) {
    if (named.has(name)) continue;
    named.add(name);
    yield `${formatLocation(span, positions)}: no usable definition of \`${name}\`; it is taken to end the process`;
  }
}
