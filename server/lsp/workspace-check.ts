import type { Diagnostic, WorkDoneProgressReporter } from "vscode-languageserver";
import { describeError } from "../errors";
import type { FileResult } from "../file-result";
import { ProjectFiles } from "../files/project-files";
import { Positions } from "../positions";
import type { WorkspaceSummary } from "../protocol";
import type { Targets } from "../targets";
import { counted, describeCoverage } from "../wording";
import { checkInWorkers, usualWorkerCount } from "../workers/check-in-workers";
import { surveyInWorker } from "../workers/survey-in-worker";
import { toDiagnostic } from "./diagnostics";
import type { Log } from "./log";
import type { OpenProjects } from "./open-projects";
import type { PushedDiagnostics } from "./pushed-diagnostics";

/** A checkout or a formatter changes many files in a burst, which should cost one scan. */
const SETTLING_MILLISECONDS = 1000;
/** Left to the thread that answers typing. */
const SPARED_CORES = 1;

/** Checks the editor's folders in workers, and from then on keeps the findings of their closed files current. */
export class WorkspaceCheck {
  /** The files of the last scan. */
  private covered: ReadonlySet<string> | undefined;
  private outdated: Set<string> | "all" = new Set();
  private running: AbortController | undefined;
  private timer: NodeJS.Timeout | undefined;

  constructor(
    private readonly projects: OpenProjects,
    private readonly pushed: PushedDiagnostics,
    private readonly log: Log,
    /** Whether the editor shows the file's findings as one types. */
    private readonly isLive: (path: string) => boolean,
  ) {}

  /** It ends a scan that is still running. */
  run(progress: WorkDoneProgressReporter, cancelled: AbortSignal): Promise<WorkspaceSummary> {
    this.projects.reloadPolicies();
    return this.scan("all", progress, cancelled);
  }

  /** Without paths, any file's findings may have changed. */
  filesChanged(paths?: readonly string[]): void {
    if (!this.covered) return;
    if (!paths) this.outdated = "all";
    for (const path of paths ?? []) if (this.outdated !== "all") this.outdated.add(path);
    clearTimeout(this.timer);
    this.timer = setTimeout(() => {
      if (this.running) return this.filesChanged([]);
      this.scan(this.outdated).catch((error: unknown) => this.log.error(`Could not check: ${describeError(error)}`));
    }, SETTLING_MILLISECONDS);
  }

  /** The file's own checks take over. */
  wentLive(path: string): void {
    this.pushed.set(path, []);
  }

  closed(uri: string): void {
    if (!this.covered) return;
    const { workspace, path } = this.projects.locate(uri);
    // Closing has cleared what the editor showed.
    this.pushed.set(path, []);
    if (this.covered.has(path)) this.pushed.set(path, this.toDiagnostics(workspace.check(path), workspace.files));
  }

  private async scan(
    wanted: ReadonlySet<string> | "all",
    progress?: WorkDoneProgressReporter,
    cancelled?: AbortSignal,
  ): Promise<WorkspaceSummary> {
    this.running?.abort();
    const running = (this.running = new AbortController());
    if (cancelled?.aborted) running.abort();
    cancelled?.addEventListener("abort", () => running.abort());
    this.outdated = new Set();
    try {
      const before = this.covered;
      const targets = await this.findFiles(running.signal);
      if (!targets) return { text: "Stopped before the first file.", findings: 0, skipped: 0 };
      const isWanted = (path: string): boolean => wanted === "all" || wanted.has(path) || !before?.has(path);
      const projects = targets.projects.map((project) => ({ ...project, paths: project.paths.filter(isWanted) }));
      const summary = await this.check({ ...targets, projects }, running.signal, progress);
      if (progress) this.log.info(summary.text);
      return summary;
    } finally {
      if (this.running === running) this.running = undefined;
    }
  }

  private async findFiles(signal: AbortSignal): Promise<Targets | undefined> {
    this.projects.catchUpWithDisk();
    const policies = this.projects.all.map(({ policy }) => policy.data);
    const survey = await surveyInWorker({ kind: "survey", folders: this.projects.folders, policies }, signal);
    if (!survey) return undefined;
    const projects = survey.projects.map(({ root, listing, paths }) => {
      const workspace = this.projects.workspaceAt(root);
      // The scan's own, so that what it reads is fresh, and is let go after it.
      const files = new ProjectFiles(root, listing);
      for (const [path, overlay] of workspace.files.allOverlays()) files.setOverlay(path, overlay);
      return { root, policy: workspace.policy, files, paths };
    });
    const covered = (this.covered = new Set(projects.flatMap(({ paths }) => paths)));
    for (const path of this.pushed.paths) if (!covered.has(path)) this.pushed.set(path, []);
    return { ...survey, projects };
  }

  private async check(
    targets: Targets,
    signal: AbortSignal,
    progress?: WorkDoneProgressReporter,
  ): Promise<WorkspaceSummary> {
    const total = targets.projects.flatMap(({ paths }) => paths).length;
    let [done, findings, skippedFiles, skippedFunctions, analysed, percentage] = [0, 0, 0, 0, 0, -1];
    for (const { path, reason } of targets.skipped) this.log.skips(path, { problem: reason });
    for (const project of targets.projects) {
      const onResult = (path: string, result: FileResult): void => {
        const diagnostics = this.toDiagnostics(result, project.files);
        if (!this.isLive(path)) this.pushed.set(path, diagnostics);
        this.log.skips(path, result);
        findings += diagnostics.length;
        if ("problem" in result) skippedFiles++;
        else
          [analysed, skippedFunctions] = [
            analysed + result.analysedFunctions,
            skippedFunctions + result.skipped.length,
          ];
        const reached = Math.floor((100 * ++done) / total);
        if (reached > percentage) progress?.report((percentage = reached), `${done} of ${total} files`);
      };
      const workers = usualWorkerCount(project.paths.length, SPARED_CORES);
      await checkInWorkers(project, { workers, withFixes: false, onResult, signal });
    }

    const skipped = { file: skippedFiles + targets.skipped.length, function: skippedFunctions };
    const text = [
      done < total ? `Stopped after ${done} of ${total} files:` : `${describeCoverage(done - skippedFiles, analysed)}:`,
      `${counted(findings, "finding")}.`,
      ...Object.entries(skipped).flatMap(([noun, count]) => (count > 0 ? `Skipped ${counted(count, noun)}.` : [])),
      ...(targets.excluded.length > 0
        ? [`Left out ${counted(targets.excluded.length, "vendored or excluded file")}.`]
        : []),
    ].join(" ");
    return { text, findings, skipped: skipped.file + skipped.function };
  }

  /** Hints show only in a file's text, so a closed file needs none. */
  private toDiagnostics(result: FileResult, files: ProjectFiles): Diagnostic[] {
    const positions = new Positions(files);
    return ("problem" in result ? [] : result.findings)
      .filter(({ severity }) => severity !== "hint")
      .map((finding) => toDiagnostic(finding, positions, this.projects));
  }
}
