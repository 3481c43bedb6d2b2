import {
  DidChangeConfigurationNotification,
  DidChangeTextDocumentNotification,
  DidChangeWorkspaceFoldersNotification,
  DidCloseTextDocumentNotification,
  DidOpenTextDocumentNotification,
  DidSaveTextDocumentNotification,
  ExecuteCommandRequest,
  InitializedNotification,
  InitializeRequest,
  Message,
  PublishDiagnosticsNotification,
  type DidChangeTextDocumentParams,
  type DidOpenTextDocumentParams,
  type ExecuteCommandParams,
  type InitializeParams,
  type NotificationMessage,
  type PublishDiagnosticsParams,
  type RequestMessage,
} from "vscode-languageserver";
import { TextDocument } from "vscode-languageserver-textdocument";
import { CHECK_WORKSPACE_COMMAND, WRITE_BASELINE_COMMAND, type InitializationOptions } from "../protocol";

const LASTING_NOTIFICATIONS = new Set<string>([
  InitializedNotification.method,
  DidChangeWorkspaceFoldersNotification.method,
  DidChangeConfigurationNotification.method,
]);

/** What the editor has told the server, and still expects of it: all that a new worker needs to take over. */
export class EditorState {
  /** Why a document is not checked, by its URI. */
  readonly failures = new Map<string, string>();
  private initialize: RequestMessage | undefined;
  private checksWorkspace = false;
  private readonly notifications: NotificationMessage[] = [];
  private readonly documents = new Map<string, TextDocument>();
  private readonly unanswered = new Map<RequestMessage["id"], RequestMessage>();
  /** The URIs that show pushed diagnostics. */
  private readonly published = new Set<string>();

  noteFromEditor(message: RequestMessage | NotificationMessage): void {
    const { method, params } = message;
    if (Message.isRequest(message)) {
      this.unanswered.set(message.id, message);
      if (method === InitializeRequest.method) this.initialize = message;
      const { command } = (method === ExecuteCommandRequest.method ? (params ?? {}) : {}) as ExecuteCommandParams;
      this.checksWorkspace ||= command === CHECK_WORKSPACE_COMMAND || command === WRITE_BASELINE_COMMAND;
    } else if (LASTING_NOTIFICATIONS.has(method)) {
      this.notifications.push(message);
    } else if (params && "textDocument" in params) {
      try {
        this.noteDocument(method, params);
      } catch {
        // It is malformed. The worker gets it too, and says so.
      }
    }
  }

  /** Gives false for an answer that the editor has had before. */
  noteFromServer(message: Message): boolean {
    if (Message.isResponse(message)) return this.unanswered.delete(message.id);
    if (Message.isNotification(message) && message.method === PublishDiagnosticsNotification.method) {
      const { uri, diagnostics } = message.params as PublishDiagnosticsParams;
      if (diagnostics.length > 0) this.published.add(uri);
      else this.published.delete(uri);
    }
    return true;
  }

  /** For the editor, as a new worker does not know what it shows. */
  clearPublished(): NotificationMessage[] {
    const uris = [...this.published];
    this.published.clear();
    return uris.map((uri) => notification(PublishDiagnosticsNotification.method, { uri, diagnostics: [] }));
  }

  replay(): (RequestMessage | NotificationMessage)[] {
    const { initialize } = this;
    if (!initialize) return [];
    const params = initialize.params as InitializeParams;
    const options = params.initializationOptions as InitializationOptions | undefined;
    const initializationOptions = { ...options, ...(this.checksWorkspace && { checksWorkspace: true }) };
    const opened = [...this.documents.values()].map((document) => {
      const { uri, languageId, version } = document;
      const textDocument = { uri, languageId, version, text: document.getText() };
      return notification(DidOpenTextDocumentNotification.method, { textDocument });
    });
    return [
      {
        ...initialize,
        id: this.unanswered.has(initialize.id) ? initialize.id : "again",
        params: { ...params, initializationOptions },
      },
      ...this.notifications,
      ...opened,
      ...[...this.unanswered.values()].filter((request) => request !== initialize),
    ];
  }

  private noteDocument(method: string, params: object): void {
    const { uri, languageId, version, text } = (params as DidOpenTextDocumentParams).textDocument;
    const document = this.documents.get(uri);
    if (method === DidOpenTextDocumentNotification.method)
      this.documents.set(uri, TextDocument.create(uri, languageId, version, text));
    if (method === DidChangeTextDocumentNotification.method && document)
      TextDocument.update(document, (params as DidChangeTextDocumentParams).contentChanges, version);
    if (method === DidCloseTextDocumentNotification.method) this.documents.delete(uri);
    if (method === DidSaveTextDocumentNotification.method) this.failures.delete(uri);
  }
}

function notification(method: string, params: object): NotificationMessage {
  return { jsonrpc: "2.0", method, params };
}
