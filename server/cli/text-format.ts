import type { Colors } from "picocolors/types";
import { groupBy } from "../../analysis/base/collections";
import type { Severity } from "../../rules/finding";
import { inOrder } from "../collections";
import type { ReportedFinding } from "../file-result";
import type { Positions } from "../positions";
import { printable } from "../wording";
import { formatCodeFrame } from "./code-frame";
import { groupFindings, sharedTrace } from "./finding-groups";
import { formatLocation } from "./locations";
import type { Detail, RunReport } from "./run-report";
import { describeRepairs, summarise } from "./summary";

export interface TextStyle {
  readonly detail: Detail;
  readonly colors: Colors;
}

const COLORS = { error: "red", warning: "yellow", info: "blue", hint: "gray" } as const satisfies Record<
  Severity,
  keyof Colors
>;

export const FIX_LABELS = { safe: "fix", unsafe: "unsafe fix" } as const;

export function formatText(report: RunReport, positions: Positions, style: TextStyle): string {
  const blocks = groupFindings(report.shown(style.detail)).map((group) => formatGroup(group, positions, style.colors));
  return [...blocks.map((block) => `${block}\n`), ...lastLine(report, style)].join("\n");
}

/** A line for each finding, as a compiler prints them, in the order of files and lines. */
export function formatConcise(report: RunReport, positions: Positions, style: TextStyle): string {
  const lines = report.shown(style.detail).map((finding) => {
    const repair = report.repairs.get(finding);
    const mark = repair ? ` ${style.colors.green(`[${FIX_LABELS[repair]}]`)}` : "";
    return `${formatHeading(finding, positions, style.colors)}${mark}\n`;
  });
  return [...lines, ...lastLine(report, style)].join("");
}

/** A row for each rule and severity, the most frequent first. */
export function formatStatistics(report: RunReport, style: TextStyle): string {
  const groups = groupBy(report.shown(style.detail), ({ rule, severity }) => `${severity.padEnd(8)}  ${rule}`);
  const row = (count: string, safe: string, kind: string): string =>
    `${count.padStart(8)}  ${safe.padStart(8)}  ${kind}\n`;
  const isRepaired = (finding: ReportedFinding): boolean => report.repairs.get(finding) === "safe";
  const rows = [...groups]
    .sort(([oneKind, one], [otherKind, other]) => other.length - one.length || inOrder(oneKind, otherKind))
    .map(([kind, findings]) => row(String(findings.length), String(findings.filter(isRepaired).length), kind));
  const table = rows.length > 0 ? [`${row("findings", "safe fix", "severity  rule")}${rows.join("")}`] : [];
  return [...table, ...lastLine(report, style)].join("\n");
}

function lastLine(report: RunReport, { detail }: TextStyle): string[] {
  return detail === "quiet" ? [] : [`${summarise(report, detail, describeRepairs(report, detail))}\n`];
}

function formatHeading(
  { span, severity, message, rule }: ReportedFinding,
  positions: Positions,
  colors: Colors,
): string {
  const location = colors.bold(`${printable(formatLocation(span, positions))}:`);
  return `${location} ${colors[COLORS[severity]](`${severity}:`)} ${printable(message)} ${colors.dim(`[${rule}]`)}`;
}

/** A line for each finding, then their paths as one, then their fixes. */
function formatGroup(group: readonly ReportedFinding[], positions: Positions, colors: Colors): string {
  const paint = colors[COLORS[group[0]?.severity ?? "hint"]];
  const headings = group.map((finding) => formatHeading(finding, positions, colors));
  const anchors = group.map(({ span }) => span);
  const palette = { anchor: paint, step: colors.cyan, margin: colors.dim };
  const fixes = group
    .flatMap((finding) => finding.fixes)
    .map(({ title, safety }) => `  ${colors.green(`${FIX_LABELS[safety]}:`)} ${printable(title)}`);
  return [...headings, ...formatCodeFrame(anchors, sharedTrace(group), positions, palette), ...new Set(fixes)].join(
    "\n",
  );
}
