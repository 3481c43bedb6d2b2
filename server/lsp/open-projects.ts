import { tmpdir } from "node:os";
import { posix } from "node:path";
import type { TextDocument } from "vscode-languageserver-textdocument";
import { URI } from "vscode-uri";
import type { Parsers } from "../../analysis/parsers";
import { isPython, isWithin, toSourcePath } from "../files/paths";
import type { Overlay } from "../files/project-files";
import { findProjectRoot } from "../files/root";
import { Policy } from "../policy";
import { Workspace } from "../workspace";

/** A folder that does not exist: with no folder open, an untitled buffer is a project of its own. */
const NO_PROJECT = toSourcePath(tmpdir(), "cuda-hygiene-no-project");

/** A document, and where the analysis finds it. */
export interface Located {
  readonly workspace: Workspace;
  readonly path: string;
}

/** The path of a `file:` URI. */
export function filePathOf(uri: string): string | undefined {
  const parsed = URI.parse(uri);
  return parsed.scheme === "file" ? toSourcePath(parsed.fsPath) : undefined;
}

/** The editor's buffers and the projects that they belong to. Every project sees every buffer, as projects nest. */
export class OpenProjects {
  private readonly workspaces = new Map<string, Workspace>();
  private readonly buffers = new Map<string, Located & { document: TextDocument }>();
  private diskIsStale = false;

  constructor(
    private readonly parsers: Parsers,
    private folders: readonly string[],
  ) {}

  get all(): readonly Workspace[] {
    return [...this.workspaces.values()];
  }

  /** A document was opened or edited. */
  update(document: TextDocument): void {
    const { workspace, path } = this.buffers.get(document.uri) ?? this.place(document.uri, document.languageId);
    this.buffers.set(document.uri, { workspace, path, document });
    for (const each of this.all) each.setOverlay(path, overlayOf(path, document));
  }

  close(uri: string): void {
    const buffer = this.buffers.get(uri);
    if (!buffer) return;
    this.buffers.delete(uri);
    for (const workspace of this.all) workspace.setOverlay(buffer.path, undefined);
  }

  changeFolders(added: readonly string[], removed: readonly string[]): void {
    this.folders = [...this.folders.filter((folder) => !removed.includes(folder)), ...added];
    const documents = [...this.buffers.values()].map(({ document }) => document);
    this.buffers.clear();
    this.workspaces.clear();
    for (const document of documents) this.update(document);
  }

  /** The disk is read again only when a result is next needed, so a burst of changes costs one pass. */
  diskChanged(): void {
    this.diskIsStale = true;
  }

  locate(uri: string): Located {
    if (this.diskIsStale) {
      this.diskIsStale = false;
      for (const workspace of this.all) workspace.refresh();
    }
    return this.buffers.get(uri) ?? this.place(uri);
  }

  /** Whether every project lies within the editor's folders, the only place that its file watcher covers. */
  areWithinFolders(): boolean {
    return this.all.every(({ root }) => this.folders.some((folder) => isWithin(folder, root)));
  }

  documentAt(path: string): TextDocument | undefined {
    return [...this.buffers.values()].find((buffer) => buffer.path === path)?.document;
  }

  /** For an open document, the editor's own spelling of its URI. */
  uriOf(path: string): string {
    return this.documentAt(path)?.uri ?? URI.file(path).toString();
  }

  private place(uri: string, languageId?: string): Located {
    const filePath = filePathOf(uri);
    const folder = filePath === undefined ? (this.folders[0] ?? NO_PROJECT) : toSourcePath(filePath, "..");
    const extension = languageId === "python" ? "py" : "cu";
    const path = filePath ?? posix.join(folder, `${encodeURIComponent(uri)}.${extension}`);
    return { path, workspace: this.workspaceAt(findProjectRoot(folder, this.folders)) };
  }

  private workspaceAt(root: string): Workspace {
    let workspace = this.workspaces.get(root);
    if (!workspace) {
      workspace = new Workspace(root, this.parsers, new Policy({ root, configuration: {}, baseline: [] }));
      for (const { path, document } of this.buffers.values()) workspace.setOverlay(path, overlayOf(path, document));
      this.workspaces.set(root, workspace);
    }
    return workspace;
  }
}

function overlayOf(path: string, document: TextDocument): Overlay {
  const text = document.getText();
  const { languageId } = document;
  if (languageId === "c" || languageId === "python") return { text, language: languageId };
  if (isPython(path)) return { text };
  // Editors call every .h file C++, which says nothing about it.
  return /\.h$/i.test(path) ? { text } : { text, language: "c++" };
}
