import { diffLines } from "diff";
import { TextEdit, type WorkspaceEdit } from "vscode-languageserver";
import { TextDocument } from "vscode-languageserver-textdocument";
import type { FileChange } from "../fixes/rounds";
import type { OpenProjects } from "./open-projects";

/** With `versioned`, each edit names the version that it was made for, so that the editor can refuse a stale one. */
export function toWorkspaceEdit(
  changes: readonly FileChange[],
  projects: OpenProjects,
  versioned: boolean,
): WorkspaceEdit {
  const files = changes.map((change) => ({
    textDocument: { uri: projects.uriOf(change.path), version: projects.documentAt(change.path)?.version ?? null },
    edits: toTextEdits(change),
  }));
  if (versioned) return { documentChanges: files };
  return { changes: Object.fromEntries(files.map(({ textDocument, edits }) => [textDocument.uri, edits])) };
}

/** Only the lines that differ, so that the cursor, folds and breakpoints stay where they are. */
function toTextEdits({ path, before, after }: FileChange): TextEdit[] {
  const document = TextDocument.create(path, "", 0, before);
  const edits: TextEdit[] = [];
  let open: TextEdit | undefined;
  let offset = 0;
  for (const { added, removed, value } of diffLines(before, after)) {
    if (!added && !removed) open = undefined;
    else if (!open) edits.push((open = TextEdit.insert(document.positionAt(offset), "")));
    if (!added) offset += value.length;
    if (open && added) open.newText += value;
    if (open && removed) open.range.end = document.positionAt(offset);
  }
  return edits;
}
