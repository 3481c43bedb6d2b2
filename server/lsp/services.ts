import {
  type CancellationToken,
  CodeActionKind,
  type Connection,
  createConnection,
  DidChangeWatchedFilesNotification,
  ErrorCodes,
  ExecuteCommandRequest,
  type InitializeParams,
  type InitializeResult,
  LSPErrorCodes,
  MarkupKind,
  PortMessageReader,
  PortMessageWriter,
  ResponseError,
  type TextDocumentIdentifier,
  TextDocuments,
  TextDocumentSyncKind,
} from "vscode-languageserver/node";
import { TextDocument } from "vscode-languageserver-textdocument";
import { isHeader } from "../../analysis/index/files";
import type { Parsers } from "../../analysis/syntax/parsers";
import { name, version } from "../../package.json";
import { loadBundledParsers } from "../bundled-parser";
import { usualCacheLocation } from "../cache/location";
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
import type { ServeJob } from "../workers/job";
import { AnalysisQueue, type QueueHost, type Turn } from "./analysis-queue";
import { runSetCheck, SET_CHECK_COMMAND } from "./check-meanings";
import { CodeActions, documentOf, FIX_ALL_KIND } from "./code-actions";
import { DiagnosticsService } from "./diagnostics-service";
import { DocumentChecks } from "./document-checks";
import { toHover } from "./hover";
import { Log } from "./log";
import { showMistakes } from "./mistake-display";
import { OpenProjects } from "./open-projects";
import { OpenedResults } from "./opened-results";
import { withProgress } from "./progress";
import { PushedDiagnostics } from "./pushed-diagnostics";
import { effectOf, WATCHERS } from "./watching";
import { WorkspaceCheck } from "./workspace-check";

/** Serves LSP in a worker. `announce` tells the main thread which document it is working on. */
export async function serve(job: ServeJob, announce: QueueHost["announce"]): Promise<void> {
  const parsers = await loadBundledParsers();
  const { port, sent } = job;
  let [received, handled] = [0, 0];
  port.on("message", () => received++);
  const queue = new AnalysisQueue({
    hasMail: () => Atomics.load(sent, 0) > received,
    handledCount: () => handled,
    announce,
  });
  const connection = createConnection(new PortMessageReader(port), new PortMessageWriter(port), {
    messageStrategy: {
      handleMessage: (message, handle) => {
        handled++;
        return handle(message);
      },
    },
  });
  const documents = new TextDocuments(TextDocument);
  connection.onInitialize((params) => initialize({ connection, documents, parsers, queue }, job, params));
  documents.listen(connection);
  connection.listen();
}

interface Parts {
  readonly connection: Connection;
  readonly documents: TextDocuments<TextDocument>;
  readonly parsers: Parsers;
  readonly queue: AnalysisQueue;
}

function initialize(
  { connection, documents, parsers, queue }: Parts,
  { failures, isRestart }: ServeJob,
  { capabilities, workspaceFolders, rootUri, initializationOptions }: InitializeParams,
): InitializeResult {
  const folders = pathsOf(workspaceFolders ?? (rootUri ? [{ uri: rootUri }] : []));
  const projects = new OpenProjects(parsers, folders, queue.mustYield, failures);
  const location = usualCacheLocation();
  const { showsStatus, checksWorkspace } = (initializationOptions ?? {}) as InitializationOptions;
  const log = new Log(connection.console);
  const pushedMistakes = new PushedDiagnostics(connection);
  const updateMistakes = (): void => showMistakes(projects, pushedMistakes, log);
  const onChecked = (path: string, status: FileStatus): void => {
    workspaceCheck.wentLive(path);
    updateMistakes();
    if (showsStatus) void connection.sendNotification(STATUS_NOTIFICATION, status);
  };
  const checks = new DocumentChecks(projects, queue, new OpenedResults(location), log);
  const parts = { connection, documents, projects, queue, log };
  const diagnostics = new DiagnosticsService({ ...parts, checks, onChecked }, capabilities);
  const workspaceCheck = new WorkspaceCheck({
    ...parts,
    pushed: new PushedDiagnostics(connection),
    location,
    isLive: (path) => diagnostics.isDelivered(projects.uriOf(path)),
  });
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
    if (checksWorkspace) workspaceCheck.resume();
    if (editorWatches && !isRestart) {
      connection.client
        .register(DidChangeWatchedFilesNotification.type, { watchers: WATCHERS })
        .catch((error: unknown) => log.error(`Files are not watched: ${describeError(error)}`));
    }
    if (capabilities.workspace?.workspaceFolders) {
      connection.workspace.onDidChangeWorkspaceFolders(({ added, removed }) => {
        projects.changeFolders(pathsOf(added), pathsOf(removed));
        workspaceCheck.filesChanged();
        diagnostics.schedule();
      });
    }
  });
  connection.onDidChangeWatchedFiles(({ changes }) => {
    const effects = changes.flatMap((change) => effectOf(change, projects) ?? []);
    if (effects.length === 0) return;
    if (effects.includes("project")) return projectChanged();
    diskChanged();
    workspaceCheck.filesChanged();
  });

  const versionsAtOpening = new WeakMap<TextDocument, number>();
  const wasEdited = (document: TextDocument): boolean => versionsAtOpening.get(document) !== document.version;
  documents.onDidOpen(({ document }) => {
    versionsAtOpening.set(document, document.version);
    lookAtUnwatchedDisk();
  });
  documents.onDidSave(({ document }) => {
    if (failures.delete(document.uri)) diagnostics.schedule(document.uri);
    lookAtUnwatchedDisk();
    checks.saved();
    workspaceCheck.filesChanged();
  });
  documents.onDidChangeContent(({ document }) => {
    projects.update(document);
    diagnostics.schedule(document.uri);
    // A source file seldom concerns others, and is typed in most. They hear of it when it is saved.
    if (isHeader(document.uri) && wasEdited(document)) workspaceCheck.filesChanged();
  });
  documents.onDidClose(({ document }) => {
    projects.close(document.uri);
    hide(document);
    diagnostics.schedule();
    if (wasEdited(document)) workspaceCheck.filesChanged();
  });
  connection.onNotification(HIDDEN_NOTIFICATION, hide);

  connection.languages.diagnostics.on(({ textDocument }, token) => diagnostics.pull(textDocument.uri, token));
  /** A position means nothing once its document has changed. */
  const answerAt = <Result>(
    { uri }: TextDocumentIdentifier,
    token: CancellationToken,
    turn: Turn,
    work: (document: TextDocument) => Result,
  ): Promise<Result | null> => {
    const version = documents.get(uri)?.version;
    return queue.answer(uri, token, turn, () => {
      const document = documents.get(uri);
      if (document?.version !== version)
        throw new ResponseError(LSPErrorCodes.ContentModified, "The code has changed.");
      return document && !failures.has(uri) ? work(document) : null;
    });
  };
  connection.onCodeAction(async (params, token) => {
    const { textDocument, range } = params;
    checks.noteCursor(textDocument.uri, documents.get(textDocument.uri)?.offsetAt(range.start) ?? 0);
    // They need its findings, which the editor should be shown first.
    const turn = diagnostics.isDelivered(textDocument.uri) ? "code actions" : "background";
    return (await answerAt(textDocument, token, turn, (document) => codeActions.offer(document, params))) ?? [];
  });
  connection.onCodeActionResolve((action, token) => {
    const uri = documentOf(action);
    return uri === undefined || failures.has(uri)
      ? action
      : queue.answer(uri, token, "hover or fix", () => codeActions.resolve(action));
  });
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
  connection.onHover(({ textDocument, position }, token) =>
    answerAt(textDocument, token, "hover or fix", (document) => {
      const { workspace, path } = projects.locate(document.uri);
      const explanation = workspace.explainCheck(path, document.offsetAt(position));
      const kind = readsMarkdown ? MarkupKind.Markdown : MarkupKind.PlainText;
      return explanation && toHover(explanation, new Positions(workspace), (source) => projects.uriOf(source), kind);
    }),
  );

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
