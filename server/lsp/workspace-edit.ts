import { TextEdit, type WorkspaceEdit } from "vscode-languageserver";
import { TextDocument } from "vscode-languageserver-textdocument";
import { editsBetween } from "../../fixes/verify/edits-between";
import type { FileChange } from "../fixes/rounds";
import type { OpenProjects } from "./open-projects";

const PREVIEW = "preview";

export interface EditOptions {
  /** Each edit names the version that it was made for, so that the editor can refuse a stale one. */
  readonly versioned: boolean;
  /** The editor shows the edits under this label, and asks before it applies them. It needs `versioned`. */
  readonly preview?: string;
}

export function toWorkspaceEdit(
  changes: readonly FileChange[],
  projects: OpenProjects,
  { versioned, preview }: EditOptions,
): WorkspaceEdit {
  const annotation = versioned && preview !== undefined && { label: preview, needsConfirmation: true };
  const files = changes.map((change) => ({
    textDocument: { uri: projects.uriOf(change.path), version: projects.documentAt(change.path)?.version ?? null },
    edits: toTextEdits(change).map((edit) => ({ ...edit, ...(annotation && { annotationId: PREVIEW }) })),
  }));
  if (versioned) return { documentChanges: files, ...(annotation && { changeAnnotations: { [PREVIEW]: annotation } }) };
  return { changes: Object.fromEntries(files.map(({ textDocument, edits }) => [textDocument.uri, edits])) };
}

/** Only the lines that differ, so that the cursor, folds and breakpoints stay where they are. */
function toTextEdits({ path, before, after }: FileChange): TextEdit[] {
  const document = TextDocument.create(path, "", 0, before);
  return editsBetween(path, before, after).map(({ start, end, text }) =>
    TextEdit.replace({ start: document.positionAt(start), end: document.positionAt(end) }, text),
  );
}
