import { renewedEntries, writeBaseline } from "../baseline/rewrite";
import { inOrder } from "../collections";
import { unmatchedEntries } from "../configuration/unmatched";
import type { FileResult, FileResults } from "../file-result";
import { mayMentionGpu, mentionsGpu } from "../files/gpu-mentions";
import { isWithin, toSourcePath, tryStat } from "../files/paths";
import { configurationsIn } from "../files/root";
import type { Notice } from "../notice";
import { Positions } from "../positions";
import type { TargetProject } from "../targets";
import { unmatchedExcludes } from "./exclude-option";
import { fixProject } from "./fixing";
import { findInputs, settingsFiles } from "./inputs";
import { refuseConflicts, type CheckOptions } from "./options";
import { fixesToPlan, printReport } from "./output";
import { prepareOutputFile } from "./output-file";
import { repairsIn } from "./repairs";
import { RUN_FAILED, RunReport } from "./run-report";
import { Scanner } from "./scanner";

/** Runs `cuda-hygiene check`. Gives the exit status, and throws if the run cannot start. */
export async function runCheck(given: readonly string[], options: CheckOptions): Promise<number> {
  refuseConflicts(given, options);
  const { projects, skipped, excluded, piped } = await findInputs(given, options);
  const rewritesBaseline = options.writeBaseline ?? options.pruneBaseline;
  if (rewritesBaseline && options.baseline && projects.length > 1) {
    throw new Error(`a baseline serves one project, and these paths lie in ${projects.length}`);
  }

  if (options.outputFile !== undefined) prepareOutputFile(options.outputFile, settingsFiles(projects, options));

  const report = new RunReport(skipped, excluded);
  // A check of single files, as in a commit hook, should not pay for reading all the others.
  if (!piped && (given.length === 0 || given.some((path) => tryStat(path)?.isDirectory()))) {
    report.unmatched.push(...unmatchedExcludes(options.exclude ?? [], projects));
    report.unmatched.push(...projects.flatMap((project) => unmatchedIn(project, options)));
  }
  const all = new Map<string, FileResult>();
  for (const project of projects) {
    report.warnings.push(...project.policy.configuration.notices, ...project.files.notices);
    const scanner = new Scanner(project, options);
    const isFixing = options.fix ?? options.diff;
    let results = await scanner.scan(fixesToPlan(options));
    if (isFixing) results = await fixProject(scanner, results, { ...options, piped }, report);
    if (scanner.cacheNotice) report.warnings.push(scanner.cacheNotice);
    for (const [path, result] of results) all.set(path, result);
    for (const [finding, safety] of repairsIn(project, results, piped?.path)) report.repairs.set(finding, safety);
    if (rewritesBaseline) rewriteBaseline(project, results, options, report);
  }
  for (const [path, result] of [...all].sort(([one], [other]) => inOrder(one, other))) {
    report.add(path, result, options.writeBaseline ?? false);
  }
  for (const { path } of report.skippedFiles) {
    if (path === piped?.path ? mentionsGpu(piped.text) : await mayMentionGpu(path)) report.uncheckedGpuFiles.add(path);
  }

  const readerOf = (path: string): TargetProject | undefined =>
    projects.find(({ root }) => isWithin(root, path)) ?? projects[0];
  const positions = new Positions({ read: (path) => readerOf(path)?.files.read(path) });
  printReport(report, positions, options, piped && options.fix ? process.stderr : process.stdout);
  return options.exitZero && report.exitStatus !== RUN_FAILED ? 0 : report.exitStatus;
}

function unmatchedIn(project: TargetProject, { config }: CheckOptions): Notice[] {
  const path = toSourcePath(config ?? configurationsIn(project.root)[0] ?? project.root);
  return unmatchedEntries(project.policy.data.configuration, project).map((reason) => ({ path, reason }));
}

function rewriteBaseline(project: TargetProject, results: FileResults, options: CheckOptions, report: RunReport): void {
  const path = options.baseline ? toSourcePath(options.baseline) : project.policy.configuration.baselinePath;
  if (options.pruneBaseline && project.policy.baseline.entries.length === 0) return;
  const entries = renewedEntries(project, results, options.writeBaseline ?? false);
  writeBaseline(path, entries);
  report.writtenBaselines.push({ path, entries: entries.length });
}
