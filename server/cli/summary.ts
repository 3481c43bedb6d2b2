import type { Finding, Severity } from "../../rules/finding";
import { hasSafeFix } from "../fixes/merge";
import { counted, describeCoverage, printable } from "../wording";
import { displayPath } from "./locations";
import type { RunReport } from "./run-report";

export interface SummaryStyle {
  /** Whether hints are shown. */
  readonly verbose: boolean;
  /** Whether the findings came with their fixes. */
  readonly knowsFixes: boolean;
}

const NOUNS: Record<Severity, string> = { error: "error", warning: "warning", info: "info message", hint: "hint" };

/** The last line of a report. */
export function summarise(report: RunReport, { verbose, knowsFixes }: SummaryStyle): string {
  const { fixed, baselined, staleEntries, writtenBaselines, excludedFiles, skippedFiles, skippedFunctions } = report;
  const unchecked = report.uncheckedGpuFiles.size;
  const shown = report.shown(verbose);
  const totals = Object.entries(NOUNS).flatMap(([severity, noun]) => {
    const count = shown.filter((finding) => finding.severity === severity).length;
    return count > 0 ? counted(count, noun) : [];
  });
  const hidden = report.findings.length - shown.length;
  const isWritten = writtenBaselines.length > 0;
  return [
    fixed.length > 0 && `Fixed ${counted(fixed.length, "finding")}.`,
    `${describeCoverage(report.checkedFiles, report.analysedFunctions)}: ${totals.join(", ") || `no ${baselined > 0 ? "new " : ""}findings`}.`,
    unchecked > 0 && `Failed to check ${counted(unchecked, "file")} with GPU code.`,
    skippedFiles.length > unchecked && `Skipped ${counted(skippedFiles.length - unchecked, "file")}.`,
    skippedFunctions.length > 0 && `Skipped all or part of ${counted(skippedFunctions.length, "function")}.`,
    ...writtenBaselines.map(
      ({ path, entries }) => `Wrote ${counted(entries, "finding")} to ${printable(displayPath(path))}.`,
    ),
    !isWritten && baselined > 0 && `The baseline accepts ${counted(baselined, "finding")}.`,
    !isWritten && staleEntries > 0 && `--prune-baseline drops ${counted(staleEntries, "finding")} no longer found.`,
    excludedFiles.length > 0 && `Left out ${counted(excludedFiles.length, "vendored or excluded file")}.`,
    ...(knowsFixes ? repairs(shown) : [shown.length > 0 && "--diff shows what --fix would repair."]),
    hidden > 0 && `--verbose shows ${counted(hidden, "hint")}.`,
  ]
    .filter(Boolean)
    .join(" ");
}

function repairs(findings: readonly Finding[]): (string | false)[] {
  const safe = findings.filter(hasSafeFix).length;
  const unsafe = findings.filter(({ fixes }) => fixes.length > 0).length - safe;
  return [
    safe > 0 && `A safe fix repairs ${safe}.`,
    unsafe > 0 && `--fix --unsafe-fixes repairs ${unsafe}${safe > 0 ? " more" : ""}.`,
  ];
}
