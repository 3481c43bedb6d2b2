/** Workflow commands, which GitHub Actions shows as annotations on the changed lines. */
import type { Finding, Severity } from "../../rules/finding";
import type { Positions } from "../positions";
import { printable } from "../wording";
import { worstFirst } from "./finding-groups";
import { displayPath, formatLocation, locate } from "./locations";
import { describeUnchecked } from "./notes-format";
import type { Detail, RunReport } from "./run-report";
import { summarise } from "./summary";

const COMMANDS: Record<Severity, string> = { error: "error", warning: "warning", info: "notice", hint: "notice" };

export function formatGithub(report: RunReport, positions: Positions, detail: Detail): string {
  // GitHub shows only a step's first ten annotations of each kind.
  const lines = worstFirst(report.shown(detail)).map((finding) => annotation(finding, positions));
  const failures = report.skippedFiles
    .filter(({ path }) => report.uncheckedGpuFiles.has(path))
    .map(({ path, reason }) => {
      const file = displayPath(path);
      return command("error", { title: "cuda-hygiene", file }, [`${file}: ${describeUnchecked(reason)}`]);
    });
  const last = detail === "quiet" ? [] : [summarise(report, detail)];
  return [...failures, ...lines, ...last].map((line) => `${line}\n`).join("");
}

function annotation({ rule, severity, span, message, trace }: Finding, positions: Positions): string {
  const { path, line, column, endLine, endColumn } = locate(span, positions);
  // GitHub takes columns only within one line.
  const columns = line === endLine ? { col: column, endColumn } : {};
  // The log shows only the text, so it says the place again.
  const steps = [{ span, message }, ...trace].map((step) => `${formatLocation(step.span, positions)}: ${step.message}`);
  return command(COMMANDS[severity], { title: `cuda-hygiene (${rule})`, file: path, line, endLine, ...columns }, steps);
}

function command(name: string, properties: object, lines: readonly string[]): string {
  const list = Object.entries(properties)
    .map(([key, value]) => `${key}=${String(value).replace(/[%:,\p{Cc}]/gu, encodeURIComponent)}`)
    .join(",");
  return `::${name} ${list}::${lines.map(printable).join("\n  ").replace(/[%\n]/g, encodeURIComponent)}`;
}
