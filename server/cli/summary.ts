import type { Fix } from "../../fixes/fix";
import { skippedFunction } from "../../rules/coverage/skipped-function/rule";
import type { Severity } from "../../rules/finding";
import { counted, describeCoverage, printable } from "../wording";
import { displayPath } from "./locations";
import type { Detail, RunReport } from "./run-report";

const NOUNS: Record<Severity, string> = { error: "error", warning: "warning", info: "info message", hint: "hint" };

/** The last line of a report. */
export function summarise(report: RunReport, detail: Detail, repairs: readonly string[] = []): string {
  const { fixed, baselined, staleEntries, writtenBaselines, excludedFiles, skippedFiles, skippedFunctions } = report;
  const unchecked = report.uncheckedGpuFiles.size;
  const shown = report.shown(detail);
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
    ...repairs,
    hidden > 0 &&
      (detail === "quiet"
        ? `--quiet hides ${counted(hidden, "milder finding")}.`
        : `--verbose shows ${counted(hidden, "hint")}.`),
  ]
    .filter(Boolean)
    .join(" ");
}

/** Where the report's fixes were planned, what `--fix` would do. It promises only fixes that were verified. */
export function describeRepairs(report: RunReport, detail: Detail): string[] {
  const shown = report.shown(detail);
  const count = (safety: Fix["safety"]): number => shown.filter((each) => report.repairs.get(each) === safety).length;
  const [safe, unsafe] = [count("safe"), count("unsafe")];
  const unplanned = shown.filter(({ isUnplanned, rule }) => isUnplanned && rule !== skippedFunction.id).length;
  return [
    safe > 0 && `--fix repairs ${safe}, and --diff shows how.`,
    unsafe > 0 && `--fix --unsafe-fixes repairs ${unsafe}${safe > 0 ? " more" : ""}.`,
    unplanned > 0 &&
      `--verbose looks for the fixes of ${counted(unplanned, safe + unsafe > 0 ? "other finding" : "finding")}.`,
  ].filter((sentence) => sentence !== false);
}
