import {
  type CancellationToken,
  CodeActionKind,
  type Connection,
  createConnection,
  DidChangeWatchedFilesNotification,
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
import type { Parsers } from "../../analysis/syntax/parsers";
import { name, version } from "../../package.json";
import { loadBundledParsers } from "../bundled-parser";
import { usualCacheLocation } from "../cache/location";
import { describeError } from "../errors";
import { filePathOf } from "../files/paths";
import { Positions } from "../positions";
import { STATUS_NOTIFICATION, type FileStatus, type InitializationOptions } from "../protocol";
import type { ServeJob } from "../workers/job";
import { AnalysisQueue, type QueueHost, type Turn } from "./analysis-queue";
import { followChanges } from "./changes";
import { CodeActions, documentOf, FIX_ALL_KIND } from "./code-actions";
import { COMMAND_NAMES, runCommand } from "./commands";
import { ConfigurationDisplay } from "./configuration-display";
import { DiagnosticsService } from "./diagnostics-service";
import { DocumentChecks } from "./document-checks";
import { HeldFindings } from "./held-findings";
import { toHover } from "./hover";
import { Log } from "./log";
import { OpenProjects } from "./open-projects";
import { OpenedResults } from "./opened-results";
import { PushedDiagnostics } from "./pushed-diagnostics";
import { EditorSettings } from "./settings";
import { WATCHERS } from "./watching";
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
  const options = (initializationOptions ?? {}) as InitializationOptions;
  const { showsStatus, checksWorkspace } = options;
  const settings = new EditorSettings();
  const log = new Log(connection.console, settings);
  for (const complaint of settings.change(options.settings)) log.error(complaint);
  const configurations = new ConfigurationDisplay(projects, queue, new PushedDiagnostics(connection), log);
  const onChecked = (path: string, status: FileStatus): void => {
    workspaceCheck.wentLive(path);
    configurations.update();
    if (showsStatus) void connection.sendNotification(STATUS_NOTIFICATION, status);
  };
  const checks = new DocumentChecks(projects, queue, new OpenedResults(location), log);
  const held = new HeldFindings(settings, (uri) => diagnostics.schedule(uri));
  const parts = { connection, documents, projects, queue, settings, log };
  const diagnostics: DiagnosticsService = new DiagnosticsService({ ...parts, checks, held, onChecked }, capabilities);
  const workspaceCheck = new WorkspaceCheck({
    ...parts,
    pushed: new PushedDiagnostics(connection),
    location,
    isLive: (path) => diagnostics.isDelivered(projects.uriOf(path)),
  });
  const codeActions = new CodeActions(projects, capabilities, settings, log);
  const editorWatches = capabilities.workspace?.didChangeWatchedFiles?.dynamicRegistration === true;
  const readsMarkdown = capabilities.textDocument?.hover?.contentFormat?.includes(MarkupKind.Markdown) === true;

  const projectChanged = followChanges({
    ...parts,
    diagnostics,
    checks,
    held,
    workspaceCheck,
    configurations,
    failures,
    editorWatches,
  });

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
        held.releaseAll();
        workspaceCheck.filesChanged();
        diagnostics.schedule();
      });
    }
  });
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
  const onScanned = (): void => configurations.searchAgain();
  // Not `onExecuteCommand`, which hides whether the editor sent a progress token.
  connection.onRequest(ExecuteCommandRequest.type, (params, token) =>
    runCommand({ connection, projects, workspaceCheck, onWritten: projectChanged, onScanned }, params, token),
  );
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
      textDocumentSync: { openClose: true, change: TextDocumentSyncKind.Incremental, willSave: true, save: true },
      codeActionProvider: { codeActionKinds: [CodeActionKind.QuickFix, FIX_ALL_KIND], resolveProvider: true },
      hoverProvider: true,
      executeCommandProvider: { commands: COMMAND_NAMES, workDoneProgress: true },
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
