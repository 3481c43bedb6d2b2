import {
  CodeActionKind,
  type Connection,
  createConnection,
  DidChangeWatchedFilesNotification,
  ErrorCodes,
  ExecuteCommandRequest,
  type InitializeParams,
  type InitializeResult,
  MarkupKind,
  ResponseError,
  type TextDocumentIdentifier,
  TextDocuments,
  TextDocumentSyncKind,
} from "vscode-languageserver/node";
import { TextDocument } from "vscode-languageserver-textdocument";
import type { Parsers } from "../../analysis/syntax/parsers";
import { name, version } from "../../package.json";
import { loadBundledParsers } from "../bundled-parser";
import { describeError } from "../errors";
import { filePathOf } from "../files/paths";
import { Positions } from "../positions";
import {
  CHECK_WORKSPACE_COMMAND,
  HIDDEN_NOTIFICATION,
  STATUS_NOTIFICATION,
  type FileStatus,
  type InitializationOptions,
} from "../protocol";
import { runSetCheck, SET_CHECK_COMMAND } from "./check-meanings";
import { CodeActions, FIX_ALL_KIND } from "./code-actions";
import { DiagnosticsService } from "./diagnostics-service";
import { toHover } from "./hover";
import { Log } from "./log";
import { showMistakes } from "./mistake-display";
import { OpenProjects } from "./open-projects";
import { withProgress } from "./progress";
import { PushedDiagnostics } from "./pushed-diagnostics";
import { effectOf, WATCHERS } from "./watching";
import { WorkspaceCheck } from "./workspace-check";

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
  { capabilities, workspaceFolders, rootUri, initializationOptions }: InitializeParams,
): InitializeResult {
  const projects = new OpenProjects(parsers, pathsOf(workspaceFolders ?? (rootUri ? [{ uri: rootUri }] : [])));
  const { showsStatus } = (initializationOptions ?? {}) as InitializationOptions;
  const log = new Log(connection.console);
  const pushedMistakes = new PushedDiagnostics(connection);
  const updateMistakes = (): void => showMistakes(projects, pushedMistakes, log);
  const onChecked = (path: string, status: FileStatus): void => {
    workspaceCheck.wentLive(path);
    updateMistakes();
    if (showsStatus) void connection.sendNotification(STATUS_NOTIFICATION, status);
  };
  const diagnostics = new DiagnosticsService(connection, documents, projects, capabilities, log, onChecked);
  const workspaceCheck = new WorkspaceCheck(projects, new PushedDiagnostics(connection), log, (path) =>
    diagnostics.isLive(projects.uriOf(path)),
  );
  const codeActions = new CodeActions(projects, capabilities, log);
  const editorWatches = capabilities.workspace?.didChangeWatchedFiles?.dynamicRegistration === true;
  const readsMarkdown = capabilities.textDocument?.hover?.contentFormat?.includes(MarkupKind.Markdown) === true;

  const diskChanged = (): void => {
    projects.diskChanged();
    diagnostics.schedule();
  };
  const projectChanged = (): void => {
    diskChanged();
    workspaceCheck.filesChanged();
    projects.catchUpWithDisk();
    updateMistakes();
  };
  const hide = ({ uri }: TextDocumentIdentifier): void => {
    diagnostics.forget(uri);
    workspaceCheck.closed(uri);
  };
  const lookAtUnwatchedDisk = (): void => {
    if (!editorWatches || !projects.areWithinFolders()) diskChanged();
  };

  connection.onInitialized(() => {
    log.info(
      `${name} ${version} on Node.js ${process.versions.node}, in ${projects.folders.join(", ") || "no folder"}`,
    );
    if (editorWatches) {
      connection.client
        .register(DidChangeWatchedFilesNotification.type, { watchers: WATCHERS })
        .catch((error: unknown) => log.error(`Files are not watched: ${describeError(error)}`));
    }
    if (capabilities.workspace?.workspaceFolders) {
      connection.workspace.onDidChangeWorkspaceFolders(({ added, removed }) => {
        projects.changeFolders(pathsOf(added), pathsOf(removed));
        workspaceCheck.filesChanged([]);
        diagnostics.schedule();
      });
    }
  });
  connection.onDidChangeWatchedFiles(({ changes }) => {
    const effects = changes.flatMap((change) => effectOf(change, projects) ?? []);
    if (effects.length === 0) return;
    if (effects.includes("project")) return projectChanged();
    diskChanged();
    workspaceCheck.filesChanged(effects.flatMap((effect) => (effect === "project" ? [] : effect.source)));
  });

  documents.onDidOpen(lookAtUnwatchedDisk);
  documents.onDidSave(lookAtUnwatchedDisk);
  documents.onDidChangeContent(({ document }) => {
    projects.update(document);
    diagnostics.schedule(document.uri);
  });
  documents.onDidClose(({ document }) => {
    projects.close(document.uri);
    hide(document);
    diagnostics.schedule();
  });
  connection.onNotification(HIDDEN_NOTIFICATION, hide);

  connection.languages.diagnostics.on(({ textDocument }, token) => diagnostics.pull(textDocument.uri, token));
  connection.onCodeAction((params, token) => {
    const document = documents.get(params.textDocument.uri);
    return document && !token.isCancellationRequested ? codeActions.offer(document, params) : [];
  });
  connection.onCodeActionResolve((action) => codeActions.resolve(action));
  // Not `onExecuteCommand`, which hides whether the editor sent a progress token.
  connection.onRequest(ExecuteCommandRequest.type, async ({ command, arguments: given, workDoneToken }, token) => {
    if (command === SET_CHECK_COMMAND) {
      runSetCheck(projects, given);
      projectChanged();
      return null;
    }
    if (command !== CHECK_WORKSPACE_COMMAND) throw new ResponseError(ErrorCodes.InvalidParams, `No command ${command}`);
    const summary = await withProgress(
      connection,
      "Checking CUDA host code",
      workDoneToken,
      token,
      (progress, signal) => workspaceCheck.run(progress, signal),
    );
    updateMistakes();
    return summary;
  });
  connection.onHover(({ textDocument, position }, token) => {
    const document = documents.get(textDocument.uri);
    if (!document || token.isCancellationRequested) return null;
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
      executeCommandProvider: { commands: [CHECK_WORKSPACE_COMMAND, SET_CHECK_COMMAND], workDoneProgress: true },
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
