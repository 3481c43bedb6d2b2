import type { WorkDoneProgressReporter } from "vscode-languageserver";
import type { FileResult } from "../file-result";
import type { WorkspaceSummary } from "../protocol";
import { counted, describeCoverage } from "../wording";
import type { Survey } from "../workers/scan-folders";

export interface ScanSummary extends WorkspaceSummary {
  readonly isComplete: boolean;
}

/** Counts the results of Check Workspace, for its progress and its summary. */
export class ScanTotals {
  private done = 0;
  private findings = 0;
  private skippedFiles = 0;
  private skippedFunctions = 0;
  private analysed = 0;
  private percentage = -1;

  constructor(
    private readonly survey: Survey,
    private readonly progress: WorkDoneProgressReporter | undefined,
  ) {}

  add(result: FileResult, shownFindings: number): void {
    this.findings += shownFindings;
    if ("problem" in result) {
      this.skippedFiles++;
    } else {
      this.analysed += result.analysedFunctions;
      this.skippedFunctions += result.skipped.length;
    }
    const total = this.survey.paths.length;
    const reached = Math.floor((100 * ++this.done) / total);
    if (reached > this.percentage) this.progress?.report((this.percentage = reached), `${this.done} of ${total} files`);
  }

  summary(): ScanSummary {
    const { done, findings, skippedFiles, analysed } = this;
    const { paths, excludedCount } = this.survey;
    const skipped = { file: skippedFiles + this.survey.skipped.length, function: this.skippedFunctions };
    const text = [
      done < paths.length
        ? `Stopped after ${done} of ${paths.length} files:`
        : `${describeCoverage(done - skippedFiles, analysed)}:`,
      `${counted(findings, "finding")}.`,
      ...Object.entries(skipped).flatMap(([noun, count]) => (count > 0 ? `Skipped ${counted(count, noun)}.` : [])),
      ...(excludedCount > 0 ? [`Left out ${counted(excludedCount, "vendored or excluded file")}.`] : []),
    ].join(" ");
    return { text, findings, skipped: skipped.file + skipped.function, isComplete: done === paths.length };
  }
}
