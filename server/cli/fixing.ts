import { describeError } from "../errors";
import { rewriteSourceFile, whyNotWritable } from "../files/disk";
import { encode } from "../files/encoding";
import { type FixPlan, planFixes } from "../fixes/plan";
import type { Workspace } from "../workspace";
import { formatDiff } from "./diff-format";
import type { PipedFile } from "./inputs";
import type { CheckOptions } from "./options";
import type { RunReport } from "./run-report";

/** Carries out --fix or --diff for one project. Piped source is fixed onto standard output. */
export function fixProject(
  workspace: Workspace,
  paths: readonly string[],
  { diff, unsafeFixes = false, piped }: CheckOptions & { piped?: PipedFile },
  report: RunReport,
): void {
  const { configuration } = workspace.policy;
  const named = new Set(paths);
  const plan = planFixes(workspace, {
    findings: () =>
      paths.flatMap((path) => workspace.findings(path)).filter(({ rule }) => configuration.isFixable(rule)),
    unsafe: unsafeFixes,
    whyNotEditable: (path) => {
      if (piped) return path === piped.path ? undefined : "only standard input is fixed";
      return (
        (named.has(path) ? undefined : configuration.whyExcluded(path)) ?? (diff ? undefined : whyNotWritable(path))
      );
    },
  });
  report.warnings.push(...plan.refused.map(({ path, reason }) => ({ path, reason: `not fixed: ${reason}` })));
  if (diff) printPatch(workspace, plan, piped);
  else if (piped) printFixed(workspace, plan, piped, report);
  else writeFixed(workspace, plan, report);
}

function printPatch(workspace: Workspace, plan: FixPlan, piped: PipedFile | undefined): void {
  for (const change of plan.changes) {
    const original = piped ?? workspace.files.onDisk(change.path);
    if ("encoding" in original) process.stdout.write(formatDiff(change, original.encoding));
  }
}

function printFixed(workspace: Workspace, plan: FixPlan, piped: PipedFile, report: RunReport): void {
  const text = plan.changes[0]?.after ?? piped.text;
  process.stdout.write(encode(text, piped.encoding));
  workspace.setOverlay(piped.path, { text });
  report.fixed += plan.fixed.length;
}

function writeFixed(workspace: Workspace, plan: FixPlan, report: RunReport): void {
  const unwritten = new Set<string>();
  for (const { path, before, after } of plan.changes) {
    try {
      rewriteSourceFile(path, before, after);
    } catch (error) {
      unwritten.add(path);
      report.warnings.push({ path, reason: `not fixed: ${describeError(error)}` });
    }
  }
  report.fixed += plan.fixed.filter(({ span }) => !unwritten.has(span.path)).length;
  if (plan.changes.length > 0) workspace.refresh();
}
