import { renewedEntries, writeBaseline } from "../baseline/rewrite";
import { inOrder } from "../collections";
import type { FileResult, FileResults } from "../file-result";
import { mayMentionGpu, mentionsGpu } from "../files/gpu-mentions";
import { isWithin, toSourcePath } from "../files/paths";
import { Positions } from "../positions";
import type { TargetProject } from "../targets";
import { fixProject } from "./fixing";
import { findInputs } from "./inputs";
import { refuseConflicts, type CheckOptions } from "./options";
import { needsFixes, printReport } from "./output";
import { RunReport } from "./run-report";
import { Scanner } from "./scanner";

/** Runs `cuda-hygiene check`. Gives the exit status, and throws if the run cannot start. */
export async function runCheck(given: readonly string[], options: CheckOptions): Promise<number> {
  refuseConflicts(given, options);
  const { projects, skipped, excluded, piped } = await findInputs(given, options);
  const rewritesBaseline = options.writeBaseline ?? options.pruneBaseline;
  if (rewritesBaseline && options.baseline && projects.length > 1) {
    throw new Error(`a baseline serves one project, and these paths lie in ${projects.length}`);
  }

  const report = new RunReport(skipped, excluded);
  const all = new Map<string, FileResult>();
  for (const project of projects) {
    report.warnings.push(...project.policy.configuration.notices, ...project.files.notices);
    const scanner = new Scanner(project, options);
    const isFixing = options.fix ?? options.diff;
    // Fixing plans in this thread, and only for the files that it needs.
    let results = await scanner.scan(needsFixes(options) && !isFixing);
    if (isFixing) results = await fixProject(scanner, results, { ...options, piped }, report);
    report.warnings.push(...[scanner.save() ?? []].flat());
    for (const [path, result] of results) all.set(path, result);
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
  return report.exitStatus;
}

function rewriteBaseline(project: TargetProject, results: FileResults, options: CheckOptions, report: RunReport): void {
  const path = options.baseline ? toSourcePath(options.baseline) : project.policy.configuration.baselinePath;
  if (options.pruneBaseline && project.policy.baseline.entries.length === 0) return;
  const entries = renewedEntries(project, results, options.writeBaseline ?? false);
  writeBaseline(path, entries);
  report.writtenBaselines.push({ path, entries: entries.length });
}
