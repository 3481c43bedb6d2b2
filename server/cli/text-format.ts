import type { Colors } from "picocolors/types";
import { groupBy } from "../../analysis/base/collections";
import type { Finding, Severity } from "../../rules/finding";
import { inOrder } from "../collections";
import { hasSafeFix } from "../fixes/merge";
import type { Positions } from "../positions";
import { printable } from "../wording";
import { formatCodeFrame } from "./code-frame";
import { formatLocation } from "./locations";
import type { RunReport } from "./run-report";
import { summarise, type SummaryStyle } from "./summary";

export interface TextStyle extends SummaryStyle {
  readonly colors: Colors;
}

const COLORS = { error: "red", warning: "yellow", info: "blue", hint: "gray" } as const satisfies Record<
  Severity,
  keyof Colors
>;

export function formatText(report: RunReport, positions: Positions, style: TextStyle): string {
  const blocks = report.shown(style.verbose).map((finding) => formatFinding(finding, positions, style.colors));
  return `${[...blocks, summarise(report, style)].join("\n\n")}\n`;
}

/** A row for each rule and severity, the most frequent first. */
export function formatStatistics(report: RunReport, style: TextStyle): string {
  const groups = groupBy(report.shown(style.verbose), ({ rule, severity }) => `${severity.padEnd(8)}  ${rule}`);
  const row = (count: string, safe: string, kind: string): string =>
    `${count.padStart(8)}  ${safe.padStart(8)}  ${kind}\n`;
  const rows = [...groups]
    .sort(([oneKind, one], [otherKind, other]) => other.length - one.length || inOrder(oneKind, otherKind))
    .map(([kind, findings]) => row(String(findings.length), String(findings.filter(hasSafeFix).length), kind));
  const table = rows.length > 0 ? `${row("findings", "safe fix", "severity  rule")}${rows.join("")}\n` : "";
  return `${table}${summarise(report, style)}\n`;
}

function formatFinding(finding: Finding, positions: Positions, colors: Colors): string {
  const paint = colors[COLORS[finding.severity]];
  const location = colors.bold(`${printable(formatLocation(finding.span, positions))}:`);
  return [
    `${location} ${paint(`${finding.severity}:`)} ${printable(finding.message)} ${colors.dim(`[${finding.rule}]`)}`,
    ...formatCodeFrame(finding, positions, { anchor: paint, step: colors.cyan, margin: colors.dim }),
    ...finding.fixes.map(
      ({ title, safety }) => `  ${colors.green(safety === "safe" ? "fix:" : "unsafe fix:")} ${printable(title)}`,
    ),
  ].join("\n");
}
