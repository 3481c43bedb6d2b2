import type { Finding } from "../../rules/finding";
import { describeError } from "../errors";
import { detach, type FileResults } from "../file-result";
import { rewriteSourceFile, whyNotWritable } from "../files/disk";
import { encode } from "../files/encoding";
import { planFixes, type FixPlan } from "../fixes/plan";
import { surplus } from "../fixes/tally";
import { Positions } from "../positions";
import type { Workspace } from "../workspace";
import { formatDiff } from "./diff-format";
import { toFixedEntry } from "./fixed-format";
import type { PipedFile } from "./inputs";
import { askForFixes } from "./interactive";
import type { CheckOptions } from "./options";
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
  const { plan, after } = await planWithoutNewFindings(scanner, before, options);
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
  return withFixes(workspace, unwritten.size === 0 ? after : await scanner.scan(false), options);
}

/** Plans the fixes of the findings that are left to be printed. */
function withFixes(workspace: Workspace, results: FileResults, { format, verbose }: FixOptions): FileResults {
  const isPrinted = ({ severity }: Finding): boolean => severity !== "hint" || verbose === true || format === "json";
  return new Map(
    [...results].map(([path, result]) => [
      path,
      "findings" in result && result.findings.some(isPrinted) ? detach(workspace.check(path), true) : result,
    ]),
  );
}

/** Plans for the files that have findings to fix. Where that gives another file a finding, it plans again and watches that file too. */
async function planWithoutNewFindings(
  scanner: Scanner,
  before: FileResults,
  { diff, piped, interactive, unsafeFixes: unsafe = false }: FixOptions,
): Promise<{ plan: FixPlan; after: FileResults }> {
  const workspace = await scanner.workspace();
  const { policy } = workspace;
  const { configuration } = policy;
  const isWanted = (finding: Finding): boolean => policy.isFixedInBulk(finding);
  const listed = findingsOf(before);
  const whyNotEditable = (path: string): string | undefined => {
    if (piped) return path === piped.path ? undefined : "only standard input is fixed";
    return (
      (before.has(path) ? undefined : configuration.whyExcluded(path)) ?? (diff ? undefined : whyNotWritable(path))
    );
  };

  const chosen = new Set(pathsOf(listed.filter(isWanted)));
  const watched = (): Finding[] => [...chosen].sort().flatMap((path) => workspace.findings(path));
  const select = interactive ? await askForFixes(workspace, watched().filter(isWanted), unsafe) : undefined;
  const findings = (round: number): Finding[] => {
    const wanted = watched().filter(isWanted);
    return select?.(wanted, round) ?? wanted;
  };
  for (;;) {
    const plan = planFixes(workspace, { findings, watched, unsafe, whyNotEditable });
    const undoSteps = plan.changes.map(({ path, after }) => workspace.substitute(path, after));
    const after = undoSteps.length > 0 ? await scanner.scan(false) : before;
    for (const undo of undoSteps) undo();
    const left = findingsOf(after);
    const added = [...surplus(left, listed), ...surplus(left.filter(isWanted), listed.filter(isWanted))];
    const others = pathsOf(added).filter((path) => !chosen.has(path));
    if (others.length === 0) return { plan, after };
    for (const path of others) chosen.add(path);
  }
}

function findingsOf(results: FileResults): Finding[] {
  return [...results.values()].flatMap((result) => ("findings" in result ? result.findings : []));
}

function pathsOf(findings: readonly Finding[]): string[] {
  return findings.map(({ span }) => span.path);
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
