import type { Diagnostic, WorkDoneProgressReporter } from "vscode-languageserver";
import type { CacheLocation } from "../cache/location";
import { describeError } from "../errors";
import type { FileResult } from "../file-result";
import { readSourceFile } from "../files/disk";
import { Positions } from "../positions";
import { scanFoldersInWorker } from "../workers/scan-folders";
import type { AnalysisQueue } from "./analysis-queue";
import { toDiagnostic } from "./diagnostics";
import type { Log } from "./log";
import type { OpenProjects } from "./open-projects";
import type { PushedDiagnostics } from "./pushed-diagnostics";
import { ScanTotals, type ScanSummary } from "./scan-totals";
import type { EditorSettings } from "./settings";

/** A checkout, a formatter and typing all change files in bursts, each of which should cost one scan. */
const SETTLING_MILLISECONDS = 1000;

type OnResult = (path: string, result: FileResult) => void;

export interface WorkspaceCheckParts {
  readonly projects: OpenProjects;
  readonly queue: AnalysisQueue;
  readonly pushed: PushedDiagnostics;
  readonly settings: EditorSettings;
  readonly location: CacheLocation | undefined;
  readonly log: Log;
  /** Whether the editor shows the file's findings as one types. */
  readonly isLive: (path: string) => boolean;
}

/**
 * Checks the editor's folders in workers, and from then on keeps the findings of their closed files current. After a
 * change it scans them all again, and the cache spares the files that the change does not concern.
 */
export class WorkspaceCheck {
  /** The files of the last scan. */
  private covered: ReadonlySet<string> | undefined;
  private running: AbortController | undefined;
  private timer: NodeJS.Timeout | undefined;

  constructor(private readonly parts: WorkspaceCheckParts) {}

  /** It ends a scan that is still running. */
  async run(progress: WorkDoneProgressReporter, cancelled: AbortSignal, onResult?: OnResult): Promise<ScanSummary> {
    this.parts.projects.reloadPolicies();
    const summary = await this.scan(progress, cancelled, onResult);
    this.parts.log.info(summary.text);
    return summary;
  }

  /** For a server that takes over from one that had checked the workspace. */
  resume(): void {
    this.covered ??= new Set();
    this.filesChanged();
  }

  filesChanged(): void {
    if (!this.covered) return;
    clearTimeout(this.timer);
    this.timer = setTimeout(() => {
      if (this.running) return this.filesChanged();
      this.scan().catch((error: unknown) => this.logFailure(error));
    }, SETTLING_MILLISECONDS);
  }

  /** The file's own checks take over. */
  wentLive(path: string): void {
    this.parts.pushed.set(path, []);
  }

  closed(uri: string): void {
    if (!this.covered) return;
    const { projects, queue, pushed, isLive } = this.parts;
    // Closing has cleared what the editor showed.
    pushed.set(projects.locate(uri).path, []);
    const show = (): void => {
      const { workspace, path, whyLeftOut } = projects.locate(uri);
      if (!this.covered?.has(path) || isLive(path) || whyLeftOut !== undefined) return;
      pushed.set(path, this.toDiagnostics(workspace.check(path), new Positions(workspace)));
    };
    queue.inBackground(uri, show).catch((error: unknown) => this.logFailure(error));
  }

  private async scan(
    progress?: WorkDoneProgressReporter,
    cancelled?: AbortSignal,
    onResult?: OnResult,
  ): Promise<ScanSummary> {
    const { projects, pushed, location, log, isLive } = this.parts;
    this.running?.abort();
    const running = (this.running = new AbortController());
    if (cancelled?.aborted) running.abort();
    cancelled?.addEventListener("abort", () => running.abort());
    projects.catchUpWithDisk();
    const [policies, overlays] = [projects.all.map(({ policy }) => policy.data), projects.overlays()];
    // Not the editor's own view of the files, which would keep each one that is read here.
    const read = (path: string): string | undefined => {
      const content = overlays.get(path) ?? readSourceFile(path);
      return "text" in content ? content.text : undefined;
    };
    let totals: ScanTotals | undefined;
    try {
      const job = { kind: "folders", folders: projects.folders, policies, overlays, location } as const;
      for await (const message of scanFoldersInWorker(job, running.signal)) {
        if (message.kind === "notice") log.notice(message.notice);
        if (message.kind === "survey") {
          totals = new ScanTotals(message, progress);
          for (const root of message.roots) projects.workspaceAt(root);
          for (const { path, reason } of message.skipped) log.skips(path, { problem: reason });
          const covered = (this.covered = new Set(message.paths));
          for (const path of pushed.paths) if (!covered.has(path)) pushed.set(path, []);
        }
        if (message.kind !== "result") continue;
        const { path, result } = message;
        const diagnostics = this.toDiagnostics(result, new Positions({ read }));
        if (!isLive(path)) pushed.set(path, diagnostics);
        log.skips(path, result);
        onResult?.(path, result);
        totals?.add(result, diagnostics.length);
      }
    } finally {
      if (this.running === running) this.running = undefined;
    }
    return totals?.summary() ?? { text: "Stopped before the first file.", findings: 0, skipped: 0, isComplete: false };
  }

  /** Hints show only in a file's text, so a closed file needs none. */
  private toDiagnostics(result: FileResult, positions: Positions): Diagnostic[] {
    return ("problem" in result ? [] : result.findings)
      .filter((finding) => finding.severity !== "hint" && this.parts.settings.shows(finding))
      .map((finding) => toDiagnostic(finding, positions, this.parts.projects));
  }

  private logFailure(error: unknown): void {
    this.parts.log.error(`Could not check: ${describeError(error)}`);
  }
}
