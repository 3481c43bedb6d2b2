import type {
  CancellationToken,
  ClientCapabilities,
  Connection,
  Diagnostic,
  DocumentDiagnosticReport,
  TextDocuments,
} from "vscode-languageserver";
import type { TextDocument } from "vscode-languageserver-textdocument";
import { describeError } from "../errors";
import type { FileResult } from "../file-result";
import { Positions } from "../positions";
import type { FileStatus } from "../protocol";
import type { AnalysisQueue } from "./analysis-queue";
import { toDiagnostic } from "./diagnostics";
import type { DocumentChecks } from "./document-checks";
import { statusOf } from "./file-status";
import type { HeldFindings } from "./held-findings";
import type { Log } from "./log";
import type { OpenProjects } from "./open-projects";
import type { EditorSettings } from "./settings";
import type { ShownResult } from "./shown-report";

export interface DiagnosticsParts {
  readonly connection: Connection;
  readonly documents: TextDocuments<TextDocument>;
  readonly projects: OpenProjects;
  readonly queue: AnalysisQueue;
  readonly checks: DocumentChecks;
  readonly held: HeldFindings;
  readonly settings: EditorSettings;
  readonly log: Log;
  /** Hears of each check before its diagnostics are sent. */
  readonly onChecked: (path: string, status: FileStatus) => void;
}

/**
 * Keeps the editor's diagnostics current. An editor that pulls them would show pushed ones beside them, so it is pushed
 * only the early findings of a long first check, until that is done.
 */
export class DiagnosticsService {
  /** One that cannot be told to pull again would never see a header's change, so it is not offered pulling. */
  readonly editorPulls: boolean;
  /** Counts changes. Work that was queued for an earlier count is stale. */
  private generation = 0;
  /** What the editor shows for each open document. */
  private readonly delivered = new Map<string, { version: number; json: string }>();
  /** How many findings a document shows while its first check goes on. */
  private readonly shownEarly = new Map<string, number>();

  constructor(
    private readonly parts: DiagnosticsParts,
    capabilities: ClientCapabilities,
  ) {
    this.editorPulls =
      capabilities.textDocument?.diagnostic !== undefined &&
      capabilities.workspace?.diagnostics?.refreshSupport === true;
  }

  /** Something changed, which any open document may depend on. The one that is being edited is checked first. */
  schedule(editedUri?: string): void {
    const { documents, queue, log } = this.parts;
    const generation = ++this.generation;
    for (const uri of documents.keys()) {
      const turn = uri !== editedUri ? "background" : this.isDelivered(uri) ? "diagnostics" : "first check";
      queue
        .inBackground(uri, () => (generation === this.generation ? this.update(uri) : undefined), turn)
        .catch((error: unknown) => log.error(`Could not update the diagnostics: ${describeError(error)}`));
    }
  }

  /** Whether the editor has been given the document's diagnostics. */
  isDelivered(uri: string): boolean {
    return this.delivered.has(uri);
  }

  forget(uri: string): void {
    const wasPushed = this.shownEarly.delete(uri) || !this.editorPulls;
    this.delivered.delete(uri);
    this.parts.checks.forget(uri);
    this.parts.held.release(uri);
    if (wasPushed) void this.parts.connection.sendDiagnostics({ uri, diagnostics: [] });
  }

  pull(uri: string, token: CancellationToken): Promise<DocumentDiagnosticReport> {
    return this.parts.queue.answer(uri, token, this.isDelivered(uri) ? "diagnostics" : "first check", () => {
      const items = this.compute(uri);
      const version = this.parts.documents.get(uri)?.version;
      if (this.editorPulls && version !== undefined) this.delivered.set(uri, { version, json: JSON.stringify(items) });
      return { kind: "full", items };
    });
  }

  private update(uri: string): Promise<void> | undefined {
    const document = this.parts.documents.get(uri);
    if (!document) return undefined;
    if (!this.editorPulls) return this.push(document);
    return this.isOutdated(document) ? this.askToPull(uri) : undefined;
  }

  private push({ uri, version }: TextDocument): Promise<void> | undefined {
    const diagnostics = this.compute(uri);
    const json = JSON.stringify(diagnostics);
    const shown = this.delivered.get(uri);
    if (shown?.version === version && shown.json === json) return undefined;
    this.delivered.set(uri, { version, json });
    return this.parts.connection.sendDiagnostics({ uri, version, diagnostics });
  }

  /** The editor pulls again by itself for a document that was edited, but cannot know that one's header was. */
  private isOutdated({ uri, version }: TextDocument): boolean {
    const shown = this.delivered.get(uri);
    return shown?.version === version && shown.json !== JSON.stringify(this.compute(uri));
  }

  private askToPull(uri: string): Promise<void> {
    // No version has this number, so it is asked only once.
    this.delivered.set(uri, { version: NaN, json: "" });
    return this.parts.connection.languages.diagnostics.refresh();
  }

  private compute(uri: string): Diagnostic[] {
    const { checks, held, projects, connection, settings, onChecked } = this.parts;
    const located = projects.locate(uri);
    const result = held.toShow(uri, located, () => checks.check(uri, (early) => this.showEarly(uri, early)));
    onChecked(located.path, statusOf(uri, result, projects.mistakes(located.workspace.root), settings));
    if (this.shownEarly.delete(uri) && this.editorPulls) void connection.sendDiagnostics({ uri, diagnostics: [] });
    return this.toDiagnostics(uri, result);
  }

  private showEarly(uri: string, result: FileResult): void {
    const diagnostics = this.toDiagnostics(uri, result);
    // A check that was interrupted passes the same functions again.
    if (diagnostics.length <= (this.shownEarly.get(uri) ?? 0) || this.delivered.has(uri)) return;
    this.shownEarly.set(uri, diagnostics.length);
    void this.parts.connection.sendDiagnostics({ uri, version: this.parts.documents.get(uri)?.version, diagnostics });
  }

  private toDiagnostics(uri: string, result: ShownResult): Diagnostic[] {
    const { projects, documents, settings } = this.parts;
    const { workspace, path } = projects.locate(uri);
    const positions = new Positions(workspace).adopt(path, documents.get(uri));
    const findings = "problem" in result ? [] : result.findings.filter(settings.shows);
    return findings.map((finding) => toDiagnostic(finding, positions, projects));
  }
}
