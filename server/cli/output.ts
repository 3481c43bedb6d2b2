import { createColors } from "picocolors";
import type { Positions } from "../positions";
import { formatFixed } from "./fixed-format";
import { formatGithub } from "./github-format";
import { formatJson } from "./json-format";
import { formatNotes } from "./notes-format";
import type { CheckOptions } from "./options";
import type { RunReport } from "./run-report";
import { formatSarif } from "./sarif-format";
import { formatStatistics, formatText } from "./text-format";

/** Planning the fixes is a good part of a scan, so it is left out where they are neither printed nor applied. */
export function needsFixes({ format, verbose, fix, diff, statistics }: CheckOptions): boolean {
  return format === "json" || format === "sarif" || Boolean(fix ?? diff ?? verbose ?? statistics);
}

export function printReport(
  report: RunReport,
  positions: Positions,
  options: CheckOptions,
  stream: NodeJS.WriteStream,
): void {
  const { format, diff, statistics, verbose = false } = options;
  const style = { verbose, knowsFixes: needsFixes(options), colors: createColors(wantsColor(stream)) };
  const formats = {
    text: () => (statistics ? formatStatistics(report, style) : formatText(report, positions, style)),
    json: () => formatJson(report, positions),
    sarif: () => formatSarif(report, positions, verbose),
    github: () => formatGithub(report, positions, style),
  };
  if (report.fixed.length > 0 && format === "text") stream.write(`${formatFixed(report.fixed)}\n`);
  else if (format !== "json") process.stderr.write(formatFixed(report.fixed));
  if (!diff) stream.write(formats[format]());
  process.stderr.write(formatNotes(report, positions, verbose));
}

/** Not picocolors' own test, which also colours redirected output on Windows and wherever CI is set. */
function wantsColor(stream: NodeJS.WriteStream): boolean {
  const { FORCE_COLOR, NO_COLOR, TERM } = process.env;
  if (FORCE_COLOR) return FORCE_COLOR !== "0";
  return !NO_COLOR && stream.isTTY === true && TERM !== "dumb";
}
