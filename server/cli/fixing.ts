import { describeError } from "../errors";
import type { FileResults } from "../file-result";
import { rewriteSourceFile } from "../files/disk";
import { encode } from "../files/encoding";
import type { FixPlan } from "../fixes/plan";
import { Positions } from "../positions";
import type { Workspace } from "../workspace";
import { formatDiff } from "./diff-format";
import { toFixedEntry } from "./fixed-format";
import type { PipedFile } from "./inputs";
import type { CheckOptions } from "./options";
import { fixesToPlan } from "./output";
import { planProject } from "./project-plan";
import type { RunReport } from "./run-report";
import type { Scanner } from "./scanner";

type FixOptions = CheckOptions & { readonly piped?: PipedFile };

/** Carries out --fix or --diff for one project, and gives what is left to report. Piped source is fixed onto standard output. */
export async function fixProject(
  scanner: Scanner,
  before: FileResults,
  options: FixOptions,
  report: RunReport,
): Promise<FileResults> {
  const { diff, piped } = options;
  const workspace = await scanner.workspace();
  const withFixes = diff ? false : fixesToPlan({ ...options, fix: false });
  const { plan, after } = await planProject(scanner, before, {
    unsafe: options.unsafeFixes ?? false,
    writes: !diff,
    pipedPath: piped?.path,
    asksFirst: options.interactive ?? false,
    withFixes,
  });
  report.warnings.push(...plan.refused.map(({ path, reason }) => ({ path, reason: `not fixed: ${reason}` })));
  if (diff) {
    printPatch(workspace, plan, piped);
    return before;
  }
  const positions = new Positions(workspace);
  const entries = plan.fixed.map((fixed) => ({ path: fixed.finding.span.path, entry: toFixedEntry(fixed, positions) }));
  if (piped) printFixed(workspace, plan, piped);
  const unwritten = piped ? new Set() : writeFixed(workspace, plan, report);
  for (const { path, entry } of entries) if (!unwritten.has(path)) report.fixed.push(entry);
  return unwritten.size === 0 ? after : scanner.scan(withFixes);
}

function printPatch(workspace: Workspace, plan: FixPlan, piped: PipedFile | undefined): void {
  for (const change of plan.changes) {
    const original = piped ?? workspace.files.onDisk(change.path);
    if ("encoding" in original) process.stdout.write(formatDiff(change, original.encoding));
  }
}

function printFixed(workspace: Workspace, plan: FixPlan, piped: PipedFile): void {
  const text = plan.changes[0]?.after ?? piped.text;
  process.stdout.write(encode(text, piped.encoding));
  workspace.setOverlay(piped.path, { text });
}

/** Gives the files that could not be written. */
function writeFixed(workspace: Workspace, plan: FixPlan, report: RunReport): Set<string> {
  const unwritten = new Set<string>();
  for (const { path, before, after } of plan.changes) {
    try {
      rewriteSourceFile(path, before, after);
    } catch (error) {
      unwritten.add(path);
      report.warnings.push({ path, reason: `not fixed: ${describeError(error)}` });
    }
  }
  if (plan.changes.length > 0) workspace.refresh();
  return unwritten;
}
