import { createColors } from "picocolors";
import type { WithFixes } from "../file-result";
import type { Positions } from "../positions";
import { printable } from "../wording";
import { formatFixed } from "./fixed-format";
import { formatGithub } from "./github-format";
import { formatHtml } from "./html/page";
import { writeJobSummary } from "./job-summary";
import { formatJson } from "./json-format";
import { formatNotes } from "./notes-format";
import type { CheckOptions } from "./options";
import { writeOutputFile } from "./output-file";
import type { RunReport } from "./run-report";
import { formatSarif } from "./sarif-format";
import { summarise } from "./summary";
import { formatConcise, formatStatistics, formatText } from "./text-format";

/** Planning every fix can double the time of a scan, so a scan plans only those that its report shows. */
export function fixesToPlan({ format, verbose, fix, diff, statistics }: CheckOptions): WithFixes {
  // Fixing plans for itself, and only in the files that need it.
  if (fix || diff || format === "github") return false;
  return (format === "text" || format === "concise") && !verbose && !statistics ? "failing" : true;
}

export function printReport(
  report: RunReport,
  positions: Positions,
  options: CheckOptions,
  stream: NodeJS.WriteStream,
): void {
  const { format, diff, statistics, outputFile, quiet } = options;
  const detail = quiet ? "quiet" : options.verbose ? "verbose" : "normal";
  const style = { detail, colors: createColors(outputFile === undefined && wantsColor(stream)) } as const;
  const fixed = quiet ? "" : formatFixed(report.fixed);
  const formats = {
    text: () =>
      (fixed && `${fixed}\n`) + (statistics ? formatStatistics(report, style) : formatText(report, positions, style)),
    concise: () => fixed + formatConcise(report, positions, style),
    json: () => formatJson(report, positions, detail),
    sarif: () => formatSarif(report, positions, detail),
    github: () => formatGithub(report, positions, detail),
    html: () => formatHtml(report, positions, detail),
  };
  if (format === "sarif" || format === "github" || format === "html") process.stderr.write(fixed);
  if (format === "github") writeJobSummary(report, positions, detail);
  if (outputFile !== undefined) writeOutputFile(outputFile, formats[format]());
  else if (!diff) stream.write(formats[format]());
  process.stderr.write(formatNotes(report, positions, detail));
  if (outputFile !== undefined && !quiet) {
    process.stderr.write(`${summarise(report, detail)} The report is in ${printable(outputFile)}.\n`);
  }
}

/** Not picocolors' own test, which also colours redirected output on Windows and wherever CI is set. */
function wantsColor(stream: NodeJS.WriteStream): boolean {
  const { FORCE_COLOR, NO_COLOR, TERM } = process.env;
  if (FORCE_COLOR) return FORCE_COLOR !== "0";
  return !NO_COLOR && stream.isTTY === true && TERM !== "dumb";
}
