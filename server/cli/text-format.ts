import type { Colors } from "picocolors/types";
import { groupBy } from "../../analysis/base/collections";
import type { Severity } from "../../rules/finding";
import { inOrder } from "../collections";
import type { ReportedFinding } from "../file-result";
import { hasSafeFix } from "../fixes/merge";
import type { Positions } from "../positions";
import { printable } from "../wording";
import { formatCodeFrame } from "./code-frame";
import { groupFindings, sharedTrace } from "./finding-groups";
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
  const blocks = groupFindings(report.shown(style.verbose)).map((group) => formatGroup(group, positions, style.colors));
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

/** A line for each finding, then their paths as one, then their fixes. */
function formatGroup(group: readonly ReportedFinding[], positions: Positions, colors: Colors): string {
  const paint = colors[COLORS[group[0]?.severity ?? "hint"]];
  const headings = group.map(({ span, severity, message, rule }) => {
    const location = colors.bold(`${printable(formatLocation(span, positions))}:`);
    return `${location} ${paint(`${severity}:`)} ${printable(message)} ${colors.dim(`[${rule}]`)}`;
  });
  const anchors = group.map(({ span }) => span);
  const palette = { anchor: paint, step: colors.cyan, margin: colors.dim };
  const fixes = group
    .flatMap((finding) => finding.fixes)
    .map(({ title, safety }) => `  ${colors.green(safety === "safe" ? "fix:" : "unsafe fix:")} ${printable(title)}`);
  return [...headings, ...formatCodeFrame(anchors, sharedTrace(group), positions, palette), ...new Set(fixes)].join(
    "\n",
  );
}
