import type { FileReport, Finding, SkippedFunction } from "../../rules/finding";
import type { Notice } from "../notice";

/** All that one run of `check` found, for the output formats to print. */
export interface RunReport {
  readonly findings: Finding[];
  readonly skippedFiles: Notice[];
  readonly skippedFunctions: SkippedFunction[];
  readonly unknownChecks: FileReport["unknownChecks"][number][];
  /** Trouble that skipped no file: a broken compile database, a file that could not be fixed. */
  readonly warnings: Notice[];
  checkedFiles: number;
  analysedFunctions: number;
  fixed: number;
}

export function emptyRunReport(): RunReport {
  return {
    findings: [],
    skippedFiles: [],
    skippedFunctions: [],
    unknownChecks: [],
    warnings: [],
    checkedFiles: 0,
    analysedFunctions: 0,
    fixed: 0,
  };
}
