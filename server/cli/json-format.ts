import { withoutTouching } from "../../fixes/edit/apply-edits";
import type { Fix } from "../../fixes/fix";
import type { Finding, Impact, Severity } from "../../rules/finding";
import type { Notice } from "../notice";
import type { Positions } from "../positions";
import type { FixedEntry } from "./fixed-format";
import { displayPath, locate, type Location } from "./locations";
import { skippedNotices } from "./notes-format";
import type { Detail, RunReport } from "./run-report";

/** The output of `--format json`. Other programs rely on it: fields may be added, never changed or removed. */
export interface JsonReport {
  readonly findings: readonly JsonFinding[];
  readonly files: number;
  readonly functions: { readonly analysed: number; readonly skipped: number };
  readonly skipped: readonly Notice[];
  /** The paths of the skipped files that fail the run. */
  readonly unchecked: readonly string[];
  readonly excluded: number;
  readonly baselined: number;
  /** Empty without `--fix`. */
  readonly fixed: readonly FixedEntry[];
}

export interface JsonFinding extends Location {
  readonly rule: string;
  readonly severity: Severity;
  readonly impact: Impact;
  readonly symbol: string;
  readonly message: string;
  readonly trace: readonly (Pick<Location, "path" | "line" | "column"> & { readonly message: string })[];
  readonly fixes: readonly (Pick<Fix, "title" | "safety"> & {
    readonly edits: readonly (Location & { text: string })[];
  })[];
}

export function formatJson(report: RunReport, positions: Positions, detail: Detail): string {
  const json: JsonReport = {
    findings: report.shown(detail === "quiet" ? detail : "verbose").map((finding) => toJsonFinding(finding, positions)),
    files: report.checkedFiles,
    functions: { analysed: report.analysedFunctions, skipped: report.skippedFunctions.length },
    skipped: skippedNotices(report, positions).map(({ path, reason }) => ({ path: displayPath(path), reason })),
    unchecked: [...report.uncheckedGpuFiles].map(displayPath),
    excluded: report.excludedFiles.length,
    baselined: report.baselined,
    fixed: report.fixed,
  };
  return `${JSON.stringify(json, undefined, 2)}\n`;
}

function toJsonFinding(finding: Finding, positions: Positions): JsonFinding {
  return {
    rule: finding.rule,
    severity: finding.severity,
    impact: finding.impact,
    ...locate(finding.span, positions),
    symbol: finding.symbol,
    message: finding.message,
    trace: finding.trace.map(({ span, message }) => {
      const { path, line, column } = locate(span, positions);
      return { path, line, column, message };
    }),
    fixes: finding.fixes.map(({ title, safety, edits }) => ({
      title,
      safety,
      edits: withoutTouching(edits).map((edit) => ({ ...locate(edit, positions), text: edit.text })),
    })),
  };
}
