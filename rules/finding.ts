import type { Span } from "../analysis/source";

export type Severity = "error" | "warning" | "info" | "hint";

/** Replaces the span with the text; an empty span inserts. */
export interface Edit extends Span {
  readonly text: string;
}

export interface Fix {
  readonly title: string;
  /** Safe: compiles, and behaves as before on every path apart from the fault. */
  readonly safety: "safe" | "unsafe";
  readonly edits: readonly Edit[];
  /** Set if it mends other findings too. */
  readonly joint?: {
    /** Where those are anchored. */
    readonly others: readonly Span[];
    /** The fix that leaves them alone, if there is one. */
    alone(): Fix | undefined;
  };
}

export interface TraceStep {
  readonly span: Span;
  readonly message: string;
}

export interface Finding {
  readonly rule: string;
  readonly severity: Severity;
  readonly span: Span;
  readonly symbol: string;
  readonly message: string;
  readonly trace: readonly TraceStep[];
  /** Alternatives, best first. They are planned when this is read, which can take as long as the check did. */
  readonly fixes: readonly Fix[];
  /** Set once reading `fixes` has met an internal error. */
  readonly fixError?: string;
}

export interface SkippedFunction {
  readonly name: string;
  readonly span: Span;
  readonly reason: string;
}

export interface FileReport {
  /** In source order, all anchored in the checked file, suppressed ones left out. */
  readonly findings: readonly Finding[];
  readonly analysedFunctions: number;
  readonly skipped: readonly SkippedFunction[];
  /** Checks with no usable definition, which are taken to end the process. Each name once, at its first use. */
  readonly unknownChecks: readonly { readonly name: string; readonly span: Span }[];
}

/** What the analysis takes a check macro to do when its call fails. */
export interface CheckExplanation {
  readonly name: string;
  /** The macro's name where it was asked about. */
  readonly span: Span;
  /** Plain-text sentences. */
  readonly meaning: string;
  /** Where that was read; empty for a built-in or assumed meaning. */
  readonly sources: readonly TraceStep[];
}
