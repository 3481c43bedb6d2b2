import type { SkippedFunction } from "../../analysis/database/front-end";
import type { Fix } from "../../fixes/fix";
import type { FileReport, Finding } from "../../rules/finding";
import { failsRun, type FileResult, type ReportedFinding } from "../file-result";
import type { Notice } from "../notice";
import { describeFixError } from "../wording";
import type { FixedEntry } from "./fixed-format";

export const RUN_FAILED = 2;

export type Detail = "quiet" | "normal" | "verbose";

/** All that one run of `check` found, for the output formats to print. */
export class RunReport {
  readonly findings: ReportedFinding[] = [];
  readonly skippedFiles: Notice[];
  /** The skipped files that mention the GPU APIs. They fail the run. */
  readonly uncheckedGpuFiles = new Set<string>();
  readonly skippedFunctions: SkippedFunction[] = [];
  readonly unknownChecks: FileReport["unknownChecks"][number][] = [];
  /** Trouble that skipped no file: a broken compile database, a file that could not be fixed. */
  readonly warnings: Notice[] = [];
  /** Entries of the configuration, and `--exclude` patterns, that match nothing. */
  readonly unmatched: Notice[] = [];
  /** The findings that `--fix` would repair, as far as their fixes were planned. */
  readonly repairs = new Map<Finding, Fix["safety"]>();
  readonly writtenBaselines: { readonly path: string; readonly entries: number }[] = [];
  readonly fixed: FixedEntry[] = [];
  checkedFiles = 0;
  analysedFunctions = 0;
  baselined = 0;
  staleEntries = 0;

  constructor(
    skipped: readonly Notice[],
    readonly excludedFiles: readonly Notice[],
  ) {
    this.skippedFiles = [...skipped];
  }

  /** With `acceptsAll`, the new findings are on their way into the baseline. */
  add(path: string, result: FileResult, acceptsAll: boolean): void {
    if ("problem" in result) {
      this.skippedFiles.push({ path, reason: result.problem });
      return;
    }
    this.checkedFiles++;
    this.analysedFunctions += result.analysedFunctions;
    this.baselined += result.accepted.length + (acceptsAll ? result.findings.length : 0);
    this.staleEntries += result.unmatched.filter(({ isStale }) => isStale).length;
    for (const finding of acceptsAll ? [] : result.findings) this.findings.push(finding);
    for (const { rule, fixError } of result.findings) {
      if (fixError !== undefined) this.warnings.push({ path, reason: describeFixError(rule, fixError) });
    }
    for (const skipped of result.skipped) this.skippedFunctions.push(skipped);
    for (const check of result.unknownChecks) this.unknownChecks.push(check);
  }

  get exitStatus(): number {
    return this.uncheckedGpuFiles.size > 0 ? RUN_FAILED : this.findings.some(failsRun) ? 1 : 0;
  }

  /** Hints are shown only on request, and a quiet run shows only what fails it. */
  shown(detail: Detail): ReportedFinding[] {
    if (detail === "quiet") return this.findings.filter(failsRun);
    return this.findings.filter(({ severity }) => detail === "verbose" || severity !== "hint");
  }
}
