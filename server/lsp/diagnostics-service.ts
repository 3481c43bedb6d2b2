import { setImmediate, setTimeout } from "node:timers/promises";
import {
  type CancellationToken,
  type ClientCapabilities,
  type Connection,
  type Diagnostic,
  type DocumentDiagnosticReport,
  LSPErrorCodes,
  ResponseError,
  type TextDocuments,
} from "vscode-languageserver";
import type { TextDocument } from "vscode-languageserver-textdocument";
import { describeError } from "../errors";
import type { FileResult } from "../file-result";
import { Positions } from "../positions";
import type { FileStatus } from "../protocol";
import { toDiagnostic } from "./diagnostics";
import { statusOf } from "./file-status";
import type { Log } from "./log";
import type { Located, OpenProjects } from "./open-projects";
import { PAUSE_MILLISECONDS, SlowChecks } from "./slow-checks";

/** Keeps the editor's diagnostics current. An editor that pulls them is never pushed any, or it would show both. */
export class DiagnosticsService {
  /** One that cannot be told to pull again would never see a header's change, so it is not offered pulling. */
  readonly editorPulls: boolean;
  /** Counts changes. Work that was started for an earlier count is stale. */
  private generation = 0;
  /** What the editor shows for each open document. */
  private readonly delivered = new Map<string, { version: number; json: string }>();
  private readonly known = new Set<string>();
  /** Running since the last edit. */
  private quiet: Promise<void> = Promise.resolve();
  private readonly slowChecks = new SlowChecks();

  constructor(
    private readonly connection: Connection,
    private readonly documents: TextDocuments<TextDocument>,
    private readonly projects: OpenProjects,
    capabilities: ClientCapabilities,
    private readonly log: Log,
    /** Hears of each check before its diagnostics are sent. */
    private readonly onChecked: (path: string, status: FileStatus) => void,
  ) {
    this.editorPulls =
      capabilities.textDocument?.diagnostic !== undefined &&
      capabilities.workspace?.diagnostics?.refreshSupport === true;
  }

  /** Something changed, which any open document may depend on. The one that is being edited is checked first. */
  schedule(editedUri?: string): void {
    // A document that was just opened is not half typed.
    const isOpening = editedUri !== undefined && !this.known.has(editedUri);
    if (editedUri !== undefined) this.known.add(editedUri);
    const affected = this.documents.keys();
    if (!isOpening)
      this.quiet = this.slowChecks.callForPause(affected) ? setTimeout(PAUSE_MILLISECONDS) : Promise.resolve();
    this.recheck(++this.generation, editedUri).catch((error: unknown) => {
      this.log.error(`Could not update the diagnostics: ${describeError(error)}`);
    });
  }

  /** Whether the editor has been given the document's diagnostics. */
  isLive(uri: string): boolean {
    return this.delivered.has(uri);
  }

  forget(uri: string): void {
    this.known.delete(uri);
    this.slowChecks.forget(uri);
    this.delivered.delete(uri);
    if (!this.editorPulls) void this.connection.sendDiagnostics({ uri, diagnostics: [] });
  }

  async pull(uri: string, token: CancellationToken): Promise<DocumentDiagnosticReport> {
    await this.quiet;
    // Lets a cancellation in that has already arrived.
    await setImmediate();
    if (token.isCancellationRequested) throw new ResponseError(LSPErrorCodes.RequestCancelled, "Cancelled");
    const items = this.compute(uri);
    const version = this.documents.get(uri)?.version;
    if (this.editorPulls && version !== undefined) this.delivered.set(uri, { version, json: JSON.stringify(items) });
    return { kind: "full", items };
  }

  private async recheck(generation: number, editedUri: string | undefined): Promise<void> {
    await this.quiet;
    const uris = this.documents.keys().sort((a, b) => Number(b === editedUri) - Number(a === editedUri));
    for (const uri of uris) {
      // Lets a waiting keystroke in between two documents.
      await setImmediate();
      if (generation !== this.generation) return;
      const document = this.documents.get(uri);
      if (!document) continue;
      if (!this.editorPulls) await this.push(document);
      else if (this.isOutdated(document)) await this.askToPull(uri);
    }
  }

  private async push({ uri, version }: TextDocument): Promise<void> {
    const diagnostics = this.compute(uri);
    const json = JSON.stringify(diagnostics);
    const shown = this.delivered.get(uri);
    if (shown?.version === version && shown.json === json) return;
    this.delivered.set(uri, { version, json });
    await this.connection.sendDiagnostics({ uri, version, diagnostics });
  }

  /** The editor pulls again by itself for a document that was edited, but cannot know that one's header was. */
  private isOutdated({ uri, version }: TextDocument): boolean {
    const shown = this.delivered.get(uri);
    return shown?.version === version && shown.json !== JSON.stringify(this.compute(uri));
  }

  private async askToPull(uri: string): Promise<void> {
    // No version has this number, so it is asked only once.
    this.delivered.set(uri, { version: NaN, json: "" });
    await this.connection.languages.diagnostics.refresh();
  }

  private compute(uri: string): Diagnostic[] {
    const located = this.projects.locate(uri);
    const { workspace, path } = located;
    const start = performance.now();
    const result = this.check(located);
    if (this.documents.get(uri)) this.slowChecks.record(uri, performance.now() - start);
    this.onChecked(path, statusOf(uri, result, this.projects.mistakes(workspace.root)));
    const positions = new Positions(workspace).adopt(path, this.documents.get(uri));
    return "problem" in result ? [] : result.findings.map((finding) => toDiagnostic(finding, positions, this.projects));
  }

  private check({ workspace, path, whyLeftOut }: Located): FileResult {
    const problem = whyLeftOut ?? workspace.whyUnrelated(path);
    if (problem !== undefined) return { problem };
    const result = workspace.check(path);
    for (const notice of [...workspace.policy.configuration.notices, ...workspace.files.notices])
      this.log.notice(notice);
    this.log.skips(path, result);
    return result;
  }
}
