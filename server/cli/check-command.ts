import { renewedEntries, writeBaseline } from "../baseline/rewrite";
import { loadBundledParsers } from "../bundled-parser";
import { inOrder } from "../collections";
import type { FileResult } from "../file-result";
import { isWithin, toSourcePath } from "../files/paths";
import { Positions } from "../positions";
import type { TargetProject } from "../targets";
import { checkInWorkers, FILES_PER_WORKER, usualWorkerCount } from "../workers/check-in-workers";
import { Workspace } from "../workspace";
import { fixProject } from "./fixing";
import { findInputs, type PipedFile } from "./inputs";
import { type CheckOptions, refuseConflicts } from "./options";
import { printReport, showsFixes } from "./output";
import { Progress } from "./progress";
import { failsRun, RunReport } from "./run-report";

/** Runs `cuda-hygiene check`. Gives the exit status, and throws if the run cannot start. */
export async function runCheck(given: readonly string[], options: CheckOptions): Promise<number> {
  refuseConflicts(given, options);
  const { projects, skipped, excluded, piped } = await findInputs(given, options);
  const rewritesBaseline = options.writeBaseline ?? options.pruneBaseline;
  if (rewritesBaseline && options.baseline && projects.length > 1) {
    throw new Error(`a baseline serves one project, and these paths lie in ${projects.length}`);
  }

  const report = new RunReport(skipped, excluded);
  const progress = new Progress(projects.flatMap(({ paths }) => paths).length, process.stderr);
  const all = new Map<string, FileResult>();
  for (const project of projects) {
    report.warnings.push(...project.policy.configuration.notices, ...project.files.notices);
    const results = await checkProject(project, { ...options, piped }, report, progress);
    for (const [path, result] of results) all.set(path, result);
    if (rewritesBaseline) rewriteBaseline(project, results, options, report);
  }
  progress.clear();
  for (const [path, result] of [...all].sort(([one], [other]) => inOrder(one, other))) {
    report.add(path, result, options.writeBaseline ?? false);
  }

  const readerOf = (path: string): TargetProject | undefined =>
    projects.find(({ root }) => isWithin(root, path)) ?? projects[0];
  const positions = new Positions({ read: (path) => readerOf(path)?.files.read(path) });
  printReport(report, positions, options, piped && options.fix ? process.stderr : process.stdout);
  return report.findings.some(failsRun) ? 1 : 0;
}

async function checkProject(
  project: TargetProject,
  options: CheckOptions & { piped?: PipedFile },
  report: RunReport,
  progress: Progress,
): Promise<Map<string, FileResult>> {
  const { root, policy, files, paths } = project;
  const results = new Map<string, FileResult>();
  const onResult = (path: string, result: FileResult): void => {
    results.set(path, result);
    progress.advance();
  };
  const withFixes = showsFixes(options);
  // A fix in one file changes the findings of others, so fixing needs the whole project in one thread.
  const fixes = options.fix ?? options.diff;
  const workers = options.jobs ?? (paths.length < FILES_PER_WORKER ? 0 : usualWorkerCount(paths.length));
  if (workers > 0 && !fixes) {
    await checkInWorkers(project, { workers, withFixes, onResult });
    return results;
  }

  const workspace = new Workspace(root, await loadBundledParsers(), policy, files);
  for (const path of paths) onResult(path, workspace.checkDetached(path, withFixes));
  if (fixes) {
    progress.clear();
    fixProject(workspace, paths, options, report);
    for (const path of paths) results.set(path, workspace.checkDetached(path, withFixes));
  }
  return results;
}

function rewriteBaseline(
  project: TargetProject,
  results: ReadonlyMap<string, FileResult>,
  options: CheckOptions,
  report: RunReport,
): void {
  const path = options.baseline ? toSourcePath(options.baseline) : project.policy.configuration.baselinePath;
  if (options.pruneBaseline && project.policy.baseline.entries.length === 0) return;
  const entries = renewedEntries(project, results, options.writeBaseline ?? false);
  writeBaseline(path, entries);
  report.writtenBaselines.push({ path, entries: entries.length });
}
