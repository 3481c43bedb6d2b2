import {
  CodeActionKind,
  type Connection,
  createConnection,
  DidChangeWatchedFilesNotification,
  type InitializeParams,
  type InitializeResult,
  MarkupKind,
  TextDocuments,
  TextDocumentSyncKind,
} from "vscode-languageserver/node";
import { TextDocument } from "vscode-languageserver-textdocument";
import type { Parsers } from "../../analysis/parsers";
import { name, version } from "../../package.json";
import { loadBundledParsers } from "../bundled-parser";
import { describeError } from "../errors";
import { Positions } from "../positions";
import { CodeActions, FIX_ALL_KIND } from "./code-actions";
import { DiagnosticsService } from "./diagnostics-service";
import { toHover } from "./hover";
import { filePathOf, OpenProjects } from "./open-projects";
import { matters, WATCHERS } from "./watching";

/** Serves LSP on standard input and output until the editor ends it. */
export async function startServer(): Promise<void> {
  const parsers = await loadBundledParsers();
  const connection = createConnection();
  const documents = new TextDocuments(TextDocument);
  connection.onInitialize((params) => initialize(connection, documents, parsers, params));
  documents.listen(connection);
  connection.listen();
}

function initialize(
  connection: Connection,
  documents: TextDocuments<TextDocument>,
  parsers: Parsers,
  { capabilities, workspaceFolders, rootUri }: InitializeParams,
): InitializeResult {
  const projects = new OpenProjects(parsers, pathsOf(workspaceFolders ?? (rootUri ? [{ uri: rootUri }] : [])));
  const diagnostics = new DiagnosticsService(connection, documents, projects, capabilities);
  const codeActions = new CodeActions(projects, capabilities, (message) => connection.console.warn(message));
  const editorWatches = capabilities.workspace?.didChangeWatchedFiles?.dynamicRegistration === true;
  const readsMarkdown = capabilities.textDocument?.hover?.contentFormat?.includes(MarkupKind.Markdown) === true;

  const diskChanged = (): void => {
    projects.diskChanged();
    diagnostics.schedule();
  };
  const lookAtUnwatchedDisk = (): void => {
    if (!editorWatches || !projects.areWithinFolders()) diskChanged();
  };

  connection.onInitialized(() => {
    if (editorWatches) {
      connection.client
        .register(DidChangeWatchedFilesNotification.type, { watchers: WATCHERS })
        .catch((error: unknown) => connection.console.warn(`Files are not watched: ${describeError(error)}`));
    }
    if (capabilities.workspace?.workspaceFolders) {
      connection.workspace.onDidChangeWorkspaceFolders(({ added, removed }) => {
        projects.changeFolders(pathsOf(added), pathsOf(removed));
        diagnostics.schedule();
      });
    }
  });
  connection.onDidChangeWatchedFiles(({ changes }) => {
    if (changes.some((change) => matters(change, projects))) diskChanged();
  });

  documents.onDidOpen(lookAtUnwatchedDisk);
  documents.onDidSave(lookAtUnwatchedDisk);
  documents.onDidChangeContent(({ document }) => {
    projects.update(document);
    diagnostics.schedule(document.uri);
  });
  documents.onDidClose(({ document }) => {
    projects.close(document.uri);
    diagnostics.forget(document.uri);
    diagnostics.schedule();
  });

  connection.languages.diagnostics.on(({ textDocument }, token) => diagnostics.pull(textDocument.uri, token));
  connection.onCodeAction((params, token) => {
    const document = documents.get(params.textDocument.uri);
    return document && !token.isCancellationRequested ? codeActions.offer(document, params) : [];
  });
  connection.onCodeActionResolve((action) => codeActions.resolve(action));
  connection.onHover(({ textDocument, position }) => {
    const document = documents.get(textDocument.uri);
    if (!document) return null;
    const { workspace, path } = projects.locate(document.uri);
    const explanation = workspace.explainCheck(path, document.offsetAt(position));
    const kind = readsMarkdown ? MarkupKind.Markdown : MarkupKind.PlainText;
    return explanation && toHover(explanation, new Positions(workspace), (source) => projects.uriOf(source), kind);
  });

  return {
    serverInfo: { name, version },
    // Only what editors merge from several servers. Completion, formatting and the rest are left to clangd.
    capabilities: {
      textDocumentSync: { openClose: true, change: TextDocumentSyncKind.Incremental, save: true },
      codeActionProvider: { codeActionKinds: [CodeActionKind.QuickFix, FIX_ALL_KIND], resolveProvider: true },
      hoverProvider: true,
      workspace: { workspaceFolders: { supported: true, changeNotifications: true } },
      ...(diagnostics.editorPulls && {
        diagnosticProvider: { identifier: name, interFileDependencies: true, workspaceDiagnostics: false },
      }),
    },
  };
}

function pathsOf(folders: readonly { uri: string }[]): string[] {
  return folders.flatMap(({ uri }) => filePathOf(uri) ?? []);
}
