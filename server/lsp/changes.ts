import {
  type Connection,
  type TextDocumentIdentifier,
  type TextDocuments,
  TextDocumentSaveReason,
} from "vscode-languageserver";
import type { TextDocument } from "vscode-languageserver-textdocument";
import { isHeader } from "../../analysis/index/files";
import { HIDDEN_NOTIFICATION, SETTINGS_SECTION } from "../protocol";
import type { ConfigurationDisplay } from "./configuration-display";
import type { DiagnosticsService } from "./diagnostics-service";
import type { DocumentChecks } from "./document-checks";
import type { HeldFindings } from "./held-findings";
import type { Log } from "./log";
import type { OpenProjects } from "./open-projects";
import type { EditorSettings } from "./settings";
import { effectOf } from "./watching";
import type { WorkspaceCheck } from "./workspace-check";

export interface ChangeParts {
  readonly connection: Connection;
  readonly documents: TextDocuments<TextDocument>;
  readonly projects: OpenProjects;
  readonly diagnostics: DiagnosticsService;
  readonly checks: DocumentChecks;
  readonly held: HeldFindings;
  readonly workspaceCheck: WorkspaceCheck;
  readonly configurations: ConfigurationDisplay;
  readonly settings: EditorSettings;
  readonly log: Log;
  /** Why a document must not be checked, by its URI. */
  readonly failures: Map<string, string>;
  readonly editorWatches: boolean;
}

/**
 * Passes each change of a document, of the disk or of the settings to the parts that it concerns. Gives the function to
 * call when the server itself has written a configuration or a baseline.
 */
export function followChanges(parts: ChangeParts): () => void {
  const { connection, documents, projects, diagnostics, checks, held, workspaceCheck } = parts;
  const { configurations, settings, log, failures, editorWatches } = parts;
  const diskChanged = (): void => {
    projects.diskChanged();
    diagnostics.schedule();
  };
  const projectChanged = (): void => {
    held.releaseAll();
    diskChanged();
    workspaceCheck.filesChanged();
    projects.catchUpWithDisk();
    configurations.searchAgain();
  };
  const hide = ({ uri }: TextDocumentIdentifier): void => {
    diagnostics.forget(uri);
    workspaceCheck.closed(uri);
  };
  const lookAtUnwatchedDisk = (): void => {
    if (!editorWatches || !projects.areWithinFolders()) diskChanged();
  };

  connection.onDidChangeConfiguration(({ settings: all }) => {
    const section = (all as Record<string, unknown> | null | undefined)?.[SETTINGS_SECTION];
    if (section === undefined) return;
    const before = settings.values;
    for (const complaint of settings.change(section)) log.error(complaint);
    if (before.run !== settings.values.run) held.releaseAll();
    if (before.minimumSeverity !== settings.values.minimumSeverity) workspaceCheck.filesChanged();
    diagnostics.schedule();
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
  const autoSaved = new WeakSet<TextDocument>();
  documents.onWillSave(({ document, reason }) => {
    if (reason === TextDocumentSaveReason.Manual) autoSaved.delete(document);
    else autoSaved.add(document);
  });
  documents.onDidSave(({ document }) => {
    // Auto-save comes in the middle of a statement too.
    if (!autoSaved.has(document) || held.isCheckedOnSave(document.uri)) held.release(document.uri);
    failures.delete(document.uri);
    diagnostics.schedule(document.uri);
    lookAtUnwatchedDisk();
    checks.saved();
    workspaceCheck.filesChanged();
  });
  documents.onDidChangeContent(({ document }) => {
    projects.update(document);
    held.edited(document.uri, document.getText());
    diagnostics.schedule(document.uri);
    // A source file seldom concerns others, and is typed in most. They hear of it when it is saved.
    if (isHeader(document.uri) && wasEdited(document) && !held.isCheckedOnSave(document.uri))
      workspaceCheck.filesChanged();
  });
  documents.onDidClose(({ document }) => {
    projects.close(document.uri);
    hide(document);
    diagnostics.schedule();
    if (wasEdited(document)) workspaceCheck.filesChanged();
  });
  connection.onNotification(HIDDEN_NOTIFICATION, hide);
  return projectChanged;
}
