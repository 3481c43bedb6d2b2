import type { Colors } from "picocolors/types";
import type { Finding, Severity } from "../../rules/finding";
import type { Positions } from "../positions";
import { formatCodeFrame } from "./code-frame";
import { formatLocation } from "./locations";
import type { RunReport } from "./run-report";
import { counted, printable } from "./wording";

export interface TextStyle {
  /** Whether hints are shown. */
  readonly verbose: boolean;
  readonly colors: Colors;
}

const SEVERITIES = {
  error: { color: "red", noun: "error" },
  warning: { color: "yellow", noun: "warning" },
  info: { color: "blue", noun: "info message" },
  hint: { color: "gray", noun: "hint" },
} as const satisfies Record<Severity, { color: keyof Colors; noun: string }>;

export function formatText(report: RunReport, positions: Positions, { verbose, colors }: TextStyle): string {
  const shown = report.findings.filter(({ severity }) => verbose || severity !== "hint");
  const blocks = shown.map((finding) => formatFinding(finding, positions, colors));
  return `${[...blocks, summarise(report, shown)].join("\n\n")}\n`;
}

function formatFinding(finding: Finding, positions: Positions, colors: Colors): string {
  const paint = colors[SEVERITIES[finding.severity].color];
  const location = colors.bold(`${printable(formatLocation(finding.span, positions))}:`);
  return [
    `${location} ${paint(`${finding.severity}:`)} ${printable(finding.message)} ${colors.dim(`[${finding.rule}]`)}`,
    ...formatCodeFrame(finding, positions, { anchor: paint, step: colors.cyan, margin: colors.dim }),
    ...finding.fixes.map(
      ({ title, safety }) => `  ${colors.green(safety === "safe" ? "fix:" : "unsafe fix:")} ${printable(title)}`,
    ),
  ].join("\n");
}

function summarise(report: RunReport, shown: readonly Finding[]): string {
  const totals = Object.entries(SEVERITIES).flatMap(([severity, { noun }]) => {
    const count = shown.filter((finding) => finding.severity === severity).length;
    return count > 0 ? counted(count, noun) : [];
  });
  const hidden = report.findings.length - shown.length;
  const fixable = shown.filter(({ fixes }) => fixes.length > 0);
  const safe = fixable.filter(({ fixes }) => fixes.some(({ safety }) => safety === "safe")).length;
  const unsafe = fixable.length - safe;
  return [
    report.fixed > 0 && `Fixed ${counted(report.fixed, "finding")}.`,
    `Checked ${counted(report.checkedFiles, "file")}: ${totals.join(", ") || "no findings"}.`,
    safe > 0 && `--fix repairs ${safe}.`,
    unsafe > 0 && `--fix --unsafe-fixes repairs ${unsafe}${safe > 0 ? " more" : ""}.`,
    hidden > 0 && `--verbose shows ${counted(hidden, "hint")}.`,
  ]
    .filter(Boolean)
    .join(" ");
}
