import { type ChildProcess, spawn } from "node:child_process";
import { onTestFinished } from "vitest";
import * as lsp from "vscode-languageserver-protocol/node";
import { TextDocument } from "vscode-languageserver-textdocument";
import { URI } from "vscode-uri";
import {
  CHECK_WORKSPACE_COMMAND,
  SETTINGS_SECTION,
  STATUS_NOTIFICATION,
  type FileStatus,
  type InitializationOptions,
  type WorkspaceSummary,
} from "../../server/protocol";
import { COMMAND } from "./product";

export const PULLS: lsp.ClientCapabilities = {
  textDocument: { diagnostic: {}, codeAction: { resolveSupport: { properties: ["edit"] } } },
  workspace: { diagnostics: { refreshSupport: true }, workspaceEdit: { documentChanges: true } },
};

/** An editor that talks to the built server over standard input and output. Documents are named from the root. */
export class TestEditor {
  readonly connection: lsp.ProtocolConnection;
  readonly published: lsp.PublishDiagnosticsParams[] = [];
  readonly registrations: lsp.Registration[] = [];
  readonly log: string[] = [];
  readonly statuses: FileStatus[] = [];
  refreshRequests = 0;
  serverCapabilities: lsp.ServerCapabilities = {};
  private readonly server: ChildProcess;
  private readonly documents = new Map<string, TextDocument>();

  private constructor(readonly root: string) {
    const server = spawn(process.execPath, [COMMAND, "--stdio"], { stdio: ["pipe", "pipe", "inherit"] });
    const connection = lsp.createProtocolConnection(server.stdout, server.stdin);
    connection.onNotification(lsp.PublishDiagnosticsNotification.type, (params) => void this.published.push(params));
    connection.onNotification(lsp.LogMessageNotification.type, ({ message }) => void this.log.push(message));
    connection.onRequest(
      lsp.RegistrationRequest.type,
      (params) => void this.registrations.push(...params.registrations),
    );
    connection.onRequest(lsp.DiagnosticRefreshRequest.type, () => void this.refreshRequests++);
    connection.onNotification(STATUS_NOTIFICATION, (status: FileStatus) => void this.statuses.push(status));
    connection.listen();
    this.connection = connection;
    this.server = server;
    onTestFinished(() => {
      connection.dispose();
      server.kill();
    });
  }

  static async start(
    root: string,
    capabilities: lsp.ClientCapabilities = {},
    folders?: readonly string[],
    options: InitializationOptions = {},
  ): Promise<TestEditor> {
    const editor = new TestEditor(root);
    const params = {
      processId: null,
      rootUri: URI.file(root).toString(),
      workspaceFolders: folders?.map((name) => ({ name, uri: editor.uri(name) })),
      capabilities,
      initializationOptions: { showsStatus: true, ...options },
    };
    editor.serverCapabilities = (await editor.connection.sendRequest(lsp.InitializeRequest.type, params)).capabilities;
    await editor.connection.sendNotification(lsp.InitializedNotification.type, {});
    return editor;
  }

  /** The server finds all that is sent meanwhile waiting for it, as after a long check. */
  async whileBusy(send: () => void): Promise<void> {
    this.server.kill("SIGSTOP");
    send();
    // Messages are written in order, so once this one is, all are.
    await this.connection.sendNotification("$/written");
    this.server.kill("SIGCONT");
  }

  uri(name: string): string {
    return name.startsWith("untitled:") ? name : URI.file(`${this.root}/${name}`).toString();
  }

  open(name: string, text: string, languageId = "cuda-cpp"): Promise<void> {
    const textDocument = { uri: this.uri(name), languageId, version: 1, text };
    this.documents.set(name, TextDocument.create(textDocument.uri, languageId, 1, text));
    return this.connection.sendNotification(lsp.DidOpenTextDocumentNotification.type, { textDocument });
  }

  type(name: string, text: string): Promise<void> {
    const contentChanges = [{ text }];
    const { uri, version } = TextDocument.update(this.document(name), contentChanges, this.document(name).version + 1);
    const params = { textDocument: { uri, version }, contentChanges };
    return this.connection.sendNotification(lsp.DidChangeTextDocumentNotification.type, params);
  }

  close(name: string): Promise<void> {
    return this.connection.sendNotification(lsp.DidCloseTextDocumentNotification.type, this.identify(name));
  }

  async save(name: string, reason?: lsp.TextDocumentSaveReason): Promise<void> {
    if (reason)
      await this.connection.sendNotification(lsp.WillSaveTextDocumentNotification.type, {
        ...this.identify(name),
        reason,
      });
    return this.connection.sendNotification(lsp.DidSaveTextDocumentNotification.type, this.identify(name));
  }

  configure(section: object): Promise<void> {
    const settings = { [SETTINGS_SECTION]: section };
    return this.connection.sendNotification(lsp.DidChangeConfigurationNotification.type, { settings });
  }

  execute(command: string, ...given: unknown[]): Promise<unknown> {
    return this.connection.sendRequest(lsp.ExecuteCommandRequest.type, { command, arguments: given });
  }

  noticeOnDisk(name: string, type: lsp.FileChangeType): Promise<void> {
    const changes = [{ uri: this.uri(name), type }];
    return this.connection.sendNotification(lsp.DidChangeWatchedFilesNotification.type, { changes });
  }

  /** The rules of the latest diagnostics that were pushed for the document. */
  pushedRules(name: string): unknown[] | undefined {
    return this.published.findLast(({ uri }) => uri === this.uri(name))?.diagnostics.map(({ code }) => code);
  }

  status(name: string): FileStatus | undefined {
    return this.statuses.findLast(({ uri }) => uri === this.uri(name));
  }

  async checkWorkspace(onProgress?: (kind: string) => void, token?: lsp.CancellationToken): Promise<WorkspaceSummary> {
    const params = { command: CHECK_WORKSPACE_COMMAND, workDoneToken: "progress" };
    const listener = this.connection.onProgress(lsp.WorkDoneProgress.type, params.workDoneToken, ({ kind }) =>
      onProgress?.(kind),
    );
    const summary: unknown = await this.connection.sendRequest(
      lsp.ExecuteCommandRequest.type,
      params,
      token ?? lsp.CancellationToken.None,
    );
    listener.dispose();
    return summary as WorkspaceSummary;
  }

  async pull(name: string): Promise<lsp.Diagnostic[]> {
    const report = await this.connection.sendRequest(lsp.DocumentDiagnosticRequest.type, this.identify(name));
    return report.kind === "full" ? report.items : [];
  }

  /** The actions for one line, counted from 1. */
  async actions(name: string, line: number, only?: string[]): Promise<lsp.CodeAction[]> {
    const params = { ...this.identify(name), range: lsp.Range.create(line - 1, 0, line, 0) };
    const context = { diagnostics: [], only };
    return (await this.connection.sendRequest(lsp.CodeActionRequest.type, { ...params, context })) as lsp.CodeAction[];
  }

  resolve(action: lsp.CodeAction | undefined): Promise<lsp.CodeAction> {
    if (!action) throw new Error("no such action was offered");
    return this.connection.sendRequest(lsp.CodeActionResolveRequest.type, action);
  }

  /** Applies an action that edits only this document, and gives the new text. */
  async apply(name: string, action: lsp.CodeAction | undefined): Promise<string> {
    const { edit } = action?.edit ? action : await this.resolve(action);
    const versioned = edit?.documentChanges?.[0] as { edits: lsp.TextEdit[] } | undefined;
    const text = TextDocument.applyEdits(
      this.document(name),
      versioned?.edits ?? edit?.changes?.[this.uri(name)] ?? [],
    );
    await this.type(name, text);
    return text;
  }

  identify(name: string): { textDocument: lsp.TextDocumentIdentifier } {
    return { textDocument: { uri: this.uri(name) } };
  }

  private document(name: string): TextDocument {
    const document = this.documents.get(name);
    if (!document) throw new Error(`${name} is not open`);
    return document;
  }
}
