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
import type { Notice } from "../notice";
import { Positions } from "../positions";
import { toDiagnostic } from "./diagnostics";
import type { OpenProjects } from "./open-projects";

/** The pause in typing that starts a check. Shorter wastes work on half-typed words; longer feels late. */
const QUIET_MILLISECONDS = 100;

/** Keeps the editor's diagnostics current. An editor that pulls them is never pushed any, or it would show both. */
export class DiagnosticsService {
  readonly editorPulls: boolean;
  private readonly editorRefreshes: boolean;
  /** Counts changes. Work that was started for an earlier count is stale. */
  private generation = 0;
  /** What the editor shows for each open document. */
  private readonly delivered = new Map<string, { version: number; json: string }>();
  private readonly logged = new Set<string>();

  constructor(
    private readonly connection: Connection,
    private readonly documents: TextDocuments<TextDocument>,
    private readonly projects: OpenProjects,
    capabilities: ClientCapabilities,
  ) {
    this.editorPulls = capabilities.textDocument?.diagnostic !== undefined;
    this.editorRefreshes = capabilities.workspace?.diagnostics?.refreshSupport === true;
  }

  /** Something changed, which any open document may depend on. The one that is being edited is checked first. */
  schedule(editedUri?: string): void {
    this.recheck(++this.generation, editedUri).catch((error: unknown) => {
      this.connection.console.error(`Could not update the diagnostics: ${describeError(error)}`);
    });
  }

  forget(uri: string): void {
    this.delivered.delete(uri);
    if (!this.editorPulls) void this.connection.sendDiagnostics({ uri, diagnostics: [] });
  }

  async pull(uri: string, token: CancellationToken): Promise<DocumentDiagnosticReport> {
    await setTimeout(QUIET_MILLISECONDS);
    if (token.isCancellationRequested) throw new ResponseError(LSPErrorCodes.RequestCancelled, "Cancelled");
    const items = this.compute(uri);
    const version = this.documents.get(uri)?.version;
    if (this.editorPulls && version !== undefined) this.delivered.set(uri, { version, json: JSON.stringify(items) });
    return { kind: "full", items };
  }

  private async recheck(generation: number, editedUri: string | undefined): Promise<void> {
    await setTimeout(QUIET_MILLISECONDS);
    const uris = this.documents.keys().sort((a, b) => Number(b === editedUri) - Number(a === editedUri));
    for (const uri of uris) {
      // Lets a waiting keystroke in between two documents.
      await setImmediate();
      if (generation !== this.generation) return;
      const document = this.documents.get(uri);
      if (!document) continue;
      if (!this.editorPulls) await this.push(document);
      else if (this.editorRefreshes && this.isOutdated(document)) await this.askToPull(uri);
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
    this.delivered.delete(uri);
    await this.connection.languages.diagnostics.refresh();
  }

  private compute(uri: string): Diagnostic[] {
    const { workspace, path } = this.projects.locate(uri);
    for (const notice of workspace.files.notices) this.logOnce(notice);
    const result = workspace.check(path);
    if ("problem" in result) {
      this.logOnce({ path, reason: `skipped: ${result.problem}` });
      return [];
    }
    for (const { name, reason } of result.skipped) {
      this.logOnce({ path, reason: `skipped function \`${name}\`, because ${reason}` });
    }
    const positions = new Positions(workspace);
    return result.findings.map((finding) => toDiagnostic(finding, positions, this.projects));
  }

  private logOnce({ path, reason }: Notice): void {
    const message = `${path}: ${reason}`;
    if (!this.logged.has(message)) this.connection.console.warn(message);
    this.logged.add(message);
  }
}
