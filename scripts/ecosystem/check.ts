/** Runs one build on one folder. */
import { spawn } from "node:child_process";
import { once } from "node:events";
import { text } from "node:stream/consumers";
import type { JsonReport } from "../../server/cli/json-format";

/** Enough for V8's account of running out of memory. */
const SHOWN_ERROR_LINES = 30;

export interface Checked {
  readonly report: JsonReport;
  /** Status 2 with a report: some file could not be checked. */
  readonly isPartial: boolean;
}

export type Outcome = Checked | { readonly failure: string };

export async function checkFolder(command: string, folder: string): Promise<Outcome> {
  const child = spawn(process.execPath, [command, "check", ".", "--format", "json", "--no-baseline"], {
    cwd: folder,
    stdio: ["ignore", "pipe", "pipe"],
  });
  const [stdout, stderr] = await Promise.all([text(child.stdout), text(child.stderr), once(child, "close")]);
  const { exitCode, signalCode } = child;
  const report = parseReport(stdout);
  if (report && exitCode !== null && exitCode <= 2) return { report, isPartial: exitCode === 2 };
  const end = signalCode ? `was ended by ${signalCode}` : `ended with status ${exitCode}`;
  const lastWords = stderr.trimEnd().split("\n").slice(-SHOWN_ERROR_LINES);
  return { failure: [`${end}${report ? "" : " and no report"}`, ...lastWords].join("\n").trimEnd() };
}

function parseReport(output: string): JsonReport | undefined {
  try {
    const report = JSON.parse(output) as JsonReport;
    return Array.isArray(report.findings) ? report : undefined;
  } catch {
    return undefined;
  }
}
