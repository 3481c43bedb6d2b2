import type { SkippedFunction } from "../analysis/api/database";
import type { Span } from "../analysis/api/syntax";
import type { Fix } from "../fixes/fix";

export type Severity = "error" | "warning" | "info" | "hint";

/**
 * `high`: the fault needs no failure, follows one that programs survive, or spoils state for the caller. `low`: only a
 * dead context, or something as rare, leads to it.
 */
export type Impact = "high" | "low";

export interface TraceStep {
  readonly span: Span;
  readonly message: string;
}

export interface Finding {
  readonly rule: string;
  readonly severity: Severity;
  readonly impact: Impact;
  readonly span: Span;
  readonly symbol: string;
  readonly message: string;
  readonly trace: readonly TraceStep[];
  /** Equal for findings of one rule in one file that tell the same. */
  readonly cause?: string;
  /** Alternatives, best first. They are planned when this is read, which can take as long as the check did. */
  readonly fixes: readonly Fix[];
  /** The same, each verified only when its turn comes, for a reader that needs just one. `onlySafe` lets it skip others. */
  readonly eachFix?: (onlySafe?: boolean) => Iterable<Fix>;
  /** Set once reading `fixes` has met an internal error. */
  readonly fixError?: string;
}

/** Spares verifying the alternatives that come after it, and those that cannot be safe enough. */
export function firstFixOf(finding: Finding, allowsUnsafe: boolean, accepts?: (fix: Fix) => boolean): Fix | undefined {
  for (const fix of finding.eachFix?.(!allowsUnsafe) ?? finding.fixes)
    if ((allowsUnsafe || fix.safety === "safe") && (accepts?.(fix) ?? true)) return fix;
  return undefined;
}

export function withOnlyFixes(finding: Finding, accepts: (fix: Fix) => boolean): Finding {
  return { ...finding, fixes: finding.fixes.filter(accepts), eachFix: undefined };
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
