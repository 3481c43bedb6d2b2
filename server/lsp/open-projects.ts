import { tmpdir } from "node:os";
import { posix } from "node:path";
import type { TextDocument } from "vscode-languageserver-textdocument";
import type { Parsers } from "../../analysis/syntax/parsers";
import { loadEditorPolicy } from "../editor-policy";
import type { FileMistake } from "../errors";
import { filePathOf, fileUriOf, isWithin, languageByName, toSourcePath, tryStat } from "../files/paths";
import { ProjectFiles, type Overlay } from "../files/project-files";
import { findProjectRoot, innermostHolder } from "../files/root";
import { whyNotScanned } from "../files/scan";
import { Workspace } from "../workspace";

/** A folder that does not exist: with no folder open, an untitled buffer is a project of its own. */
const NO_PROJECT = toSourcePath(tmpdir(), "cuda-hygiene-no-project");

/** A document, and where the analysis finds it. */
export interface Located {
  readonly workspace: Workspace;
  readonly path: string;
  /** Why it is not reported on, if so. */
  readonly whyLeftOut?: string;
}

/** The editor's buffers and the projects that they belong to. Every project sees every buffer, as projects nest. */
export class OpenProjects {
  private readonly workspaces = new Map<string, Workspace>();
  private readonly mistakesByRoot = new Map<string, readonly FileMistake[]>();
  private readonly buffers = new Map<string, Located & { document: TextDocument }>();
  private diskIsStale = false;

  constructor(
    private readonly parsers: Parsers,
    public folders: readonly string[],
    private readonly mustYield: () => boolean,
    /** Why a document must not be checked, by its URI. */
    private readonly failures: ReadonlyMap<string, string>,
  ) {}

  get all(): readonly Workspace[] {
    return [...this.workspaces.values()];
  }

  /** What is wrong with the configuration and baseline of one project, or else of all. */
  mistakes(root?: string): readonly FileMistake[] {
    return [...this.mistakesByRoot].flatMap(([each, mistakes]) =>
      root === undefined || root === each ? mistakes : [],
    );
  }

  /** A document was opened or edited. */
  update(document: TextDocument): void {
    const located = this.buffers.get(document.uri) ?? this.place(document.uri, document.languageId);
    this.buffers.set(document.uri, { ...located, document });
    for (const each of this.all) each.setOverlay(located.path, overlayOf(located.path, document));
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
    this.mistakesByRoot.clear();
    for (const document of documents) this.update(document);
  }

  /** The disk is read again only when a result is next needed, so a burst of changes costs one pass. */
  diskChanged(): void {
    this.diskIsStale = true;
  }

  catchUpWithDisk(): void {
    if (!this.diskIsStale) return;
    this.diskIsStale = false;
    for (const workspace of this.all) workspace.refresh();
    this.reloadPolicies();
  }

  reloadPolicies(): void {
    for (const workspace of this.all) {
      const { policy, mistakes } = loadEditorPolicy(workspace.root, workspace.policy);
      workspace.policy = policy;
      this.mistakesByRoot.set(workspace.root, mistakes);
    }
    // A configuration file that comes or goes moves the borders of projects.
    for (const [uri, { document }] of this.buffers)
      this.buffers.set(uri, { ...this.place(uri, document.languageId), document });
  }

  locate(uri: string): Located {
    this.catchUpWithDisk();
    const located = this.buffers.get(uri) ?? this.place(uri);
    return { ...located, whyLeftOut: this.failures.get(uri) ?? located.whyLeftOut };
  }

  hasFailed(uri: string): boolean {
    return this.failures.has(uri);
  }

  /** The root of the project that holds a document or a folder. */
  rootOf(uri: string): string {
    const path = filePathOf(uri);
    if (path === undefined) return this.locate(uri).workspace.root;
    return findProjectRoot(tryStat(path)?.isDirectory() ? path : toSourcePath(path, ".."), this.folders);
  }

  /** Every buffer, by its path. */
  overlays(): Map<string, Overlay> {
    return new Map([...this.buffers.values()].map(({ path, document }) => [path, overlayOf(path, document)]));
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
    return this.documentAt(path)?.uri ?? fileUriOf(path);
  }

  workspaceAt(root: string): Workspace {
    let workspace = this.workspaces.get(root);
    if (!workspace) {
      const { policy, mistakes } = loadEditorPolicy(root);
      workspace = new Workspace(root, this.parsers, policy, new ProjectFiles(root), this.mustYield);
      for (const { path, document } of this.buffers.values()) workspace.setOverlay(path, overlayOf(path, document));
      this.workspaces.set(root, workspace);
      this.mistakesByRoot.set(root, mistakes);
    }
    return workspace;
  }

  private workspaceOf(folder: string): Workspace {
    return this.workspaceAt(findProjectRoot(folder, this.folders));
  }

  private place(uri: string, languageId?: string): Located {
    const path = filePathOf(uri);
    if (path !== undefined) return this.placeFile(path);
    const folder = this.folders[0] ?? NO_PROJECT;
    const name = `${encodeURIComponent(uri)}.${languageId === "python" ? "py" : "cu"}`;
    return { path: posix.join(folder, name), workspace: this.workspaceOf(folder) };
  }

  /** As the command would if it were given the editor's folder, which is reported even if it is excluded as a whole. */
  private placeFile(path: string): Located {
    const folder = innermostHolder(this.folders, path);
    const whyExcluded = ({ policy: { configuration } }: Workspace): string | undefined =>
      folder !== undefined && configuration.whyExcluded(folder, "folder") ? undefined : configuration.whyExcluded(path);
    const outer = folder === undefined ? undefined : this.workspaceOf(folder);
    const workspace = outer && whyExcluded(outer) ? outer : this.workspaceOf(toSourcePath(path, ".."));
    const start = folder !== undefined && isWithin(workspace.root, folder) ? folder : workspace.root;
    return { path, workspace, whyLeftOut: whyExcluded(workspace) ?? whyNotScanned(workspace.root, start, path) };
  }
}

function overlayOf(path: string, document: TextDocument): Overlay {
  const text = document.getText();
  const { languageId } = document;
  if (languageId === "c" || languageId === "python") return { text, language: languageId };
  if (languageByName(path)) return { text };
  // Editors call every .h file C++, which says nothing about it.
  return /\.h$/i.test(path) ? { text } : { text, language: "c++" };
}
