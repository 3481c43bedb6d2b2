import { createColors } from "picocolors";
import type { Finding } from "../../rules/finding";
import { loadBundledParsers } from "../bundled-parser";
import { describeError } from "../errors";
import { rewriteSourceFile, whyNotWritable } from "../files/disk";
import { isWithin } from "../files/paths";
import { type FixPlan, planFixes } from "../fixes/plan";
import { Positions } from "../positions";
import { Workspace } from "../workspace";
import { formatDiff } from "./diff-format";
import { formatJson } from "./json-format";
import { formatNotes } from "./notes-format";
import { emptyRunReport, type RunReport } from "./run-report";
import { findTargets } from "./targets";
import { formatText } from "./text-format";

export interface CheckOptions {
  readonly format: "text" | "json";
  readonly fix?: boolean;
  readonly diff?: boolean;
  readonly unsafeFixes?: boolean;
  readonly select?: readonly string[];
  readonly ignore?: readonly string[];
  readonly verbose?: boolean;
}

/** Runs `cuda-hygiene check`. Gives the exit status, and throws if the run cannot start. */
export async function runCheck(given: readonly string[], options: CheckOptions): Promise<number> {
  if (options.unsafeFixes && !options.fix && !options.diff) throw new Error("--unsafe-fixes needs --fix or --diff");
  if (options.diff && options.format !== "text") throw new Error(`--diff prints a patch, not ${options.format}`);
  const targets = findTargets(given);
  const parsers = await loadBundledParsers();

  const report = emptyRunReport();
  report.skippedFiles.push(...targets.skipped);
  const workspaces: Workspace[] = [];
  for (const [root, paths] of targets.projects) {
    const workspace = new Workspace(root, parsers);
    workspaces.push(workspace);
    report.warnings.push(...workspace.files.notices);
    if (options.diff) printFixes(workspace, planFor(workspace, paths, options, report));
    else if (options.fix) writeFixes(workspace, planFor(workspace, paths, options, report), report);
    for (const path of paths) addFile(workspace, path, options, report);
  }

  const readerOf = (path: string): Workspace | undefined =>
    workspaces.find(({ root }) => isWithin(root, path)) ?? workspaces[0];
  print(report, new Positions({ read: (path) => readerOf(path)?.read(path) }), options);
  return report.findings.some(({ severity }) => severity === "error" || severity === "warning") ? 1 : 0;
}

function selected(findings: readonly Finding[], { select, ignore }: CheckOptions): Finding[] {
  return findings.filter(({ rule }) => (select?.includes(rule) ?? true) && !ignore?.includes(rule));
}

function addFile(workspace: Workspace, path: string, options: CheckOptions, report: RunReport): void {
  const result = workspace.check(path);
  if ("problem" in result) {
    report.skippedFiles.push({ path, reason: result.problem });
    return;
  }
  report.checkedFiles++;
  report.analysedFunctions += result.analysedFunctions;
  report.findings.push(...selected(result.findings, options));
  report.skippedFunctions.push(...result.skipped);
  report.unknownChecks.push(...result.unknownChecks);
}

function planFor(workspace: Workspace, paths: readonly string[], options: CheckOptions, report: RunReport): FixPlan {
  const plan = planFixes(workspace, {
    findings: () => paths.flatMap((path) => selected(workspace.findings(path), options)),
    unsafe: options.unsafeFixes ?? false,
    whyNotEditable: options.diff ? undefined : whyNotWritable,
  });
  report.warnings.push(...plan.refused.map(({ path, reason }) => ({ path, reason: `not fixed: ${reason}` })));
  return plan;
}

function printFixes(workspace: Workspace, plan: FixPlan): void {
  for (const change of plan.changes) {
    const original = workspace.files.onDisk(change.path);
    if ("encoding" in original) process.stdout.write(formatDiff(change, original.encoding));
  }
}

function writeFixes(workspace: Workspace, plan: FixPlan, report: RunReport): void {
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

function print(report: RunReport, positions: Positions, { format, diff, verbose = false }: CheckOptions): void {
  if (format === "json") process.stdout.write(formatJson(report, positions));
  else if (!diff) process.stdout.write(formatText(report, positions, { verbose, colors: createColors(wantsColor()) }));
  process.stderr.write(formatNotes(report, positions, verbose));
}

/** Not picocolors' own test, which also colours redirected output on Windows and wherever CI is set. */
function wantsColor(): boolean {
  const { FORCE_COLOR, NO_COLOR, TERM } = process.env;
  if (FORCE_COLOR) return FORCE_COLOR !== "0";
  return !NO_COLOR && process.stdout.isTTY === true && TERM !== "dumb";
}
