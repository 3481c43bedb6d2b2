/** Workflow commands, which GitHub Actions shows as annotations on the changed lines. */
import type { Finding, Severity } from "../../rules/finding";
import type { Positions } from "../positions";
import { printable } from "../wording";
import { formatLocation, locate } from "./locations";
import type { RunReport } from "./run-report";
import { summarise, type SummaryStyle } from "./summary";

const COMMANDS: Record<Severity, string> = { error: "error", warning: "warning", info: "notice", hint: "notice" };

export function formatGithub(report: RunReport, positions: Positions, style: SummaryStyle): string {
  const lines = report.shown(style.verbose).map((finding) => annotation(finding, positions));
  return `${[...lines, summarise(report, style)].join("\n")}\n`;
}

function annotation({ rule, severity, span, message, trace }: Finding, positions: Positions): string {
  const { path, line, column, endLine, endColumn } = locate(span, positions);
  // GitHub takes columns only within one line.
  const columns = line === endLine ? { col: column, endColumn } : {};
  const properties = Object.entries({ title: `cuda-hygiene (${rule})`, file: path, line, endLine, ...columns })
    .map(([key, value]) => `${key}=${String(value).replace(/[%:,\p{Cc}]/gu, encodeURIComponent)}`)
    .join(",");
  // The log shows only the text, so it says the place again.
  const text = [{ span, message }, ...trace]
    .map((step) => printable(`${formatLocation(step.span, positions)}: ${step.message}`))
    .join("\n  ");
  return `::${COMMANDS[severity]} ${properties}::${text.replace(/[%\n]/g, encodeURIComponent)}`;
}
