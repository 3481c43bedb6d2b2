import type { Language, SourceReader } from "../../analysis/base/source";
import type { Notice } from "../notice";
import { CompileDatabase, findCompileDatabase } from "./compile-database";
import { fileStamp, readSourceFile, type ReadResult } from "./disk";
import { languageByName } from "./paths";
import { listProjectFiles, scanFolder, type FolderScan, type Listing } from "./scan";

/** Text that stands in for a file's: an editor's buffer, or a fix that is not written yet. */
export interface Overlay {
  readonly text: string;
  readonly language?: Language;
}

interface Snapshot {
  /** From before the file was first read. */
  readonly stamp: string;
  content?: ReadResult;
}

/** The project's files as the analysis sees them. They change only through `setOverlay` and `refresh`. */
export class ProjectFiles implements SourceReader {
  isFinal = false;
  private databasePath: string | undefined;
  private loadedDatabase: CompileDatabase | undefined;
  private databaseStamp = "";
  private readonly overlays = new Map<string, Overlay>();
  private readonly snapshots = new Map<string, Snapshot>();

  constructor(
    readonly root: string,
    private listed?: Listing,
  ) {
    this.refreshDatabase();
  }

  get listing(): Listing {
    return (this.listed ??= listProjectFiles(this.root));
  }

  sourcesIn(folder: string): Pick<FolderScan, "sources" | "unreadable"> {
    return folder === this.root ? this.listing : scanFolder(this.root, folder);
  }

  /** What keeps the project from being known in full. */
  get notices(): readonly Notice[] {
    return [...this.listing.notices, ...(this.database?.notices ?? [])];
  }

  list(): readonly string[] {
    return this.listing.paths;
  }

  read(path: string): string | undefined {
    const content = this.content(path);
    return "text" in content ? content.text : undefined;
  }

  includeFolders(path: string): readonly string[] {
    return this.database?.includeFolders(path) ?? [];
  }

  language(path: string): Language | undefined {
    return this.overlays.get(path)?.language ?? languageByName(path);
  }

  content(path: string): Overlay | ReadResult {
    return this.overlays.get(path) ?? this.onDisk(path);
  }

  skim(path: string): string | undefined {
    const content = this.overlays.get(path) ?? this.snapshotOf(path).content ?? readSourceFile(path);
    return "text" in content ? content.text : undefined;
  }

  onDisk(path: string): ReadResult {
    return (this.snapshotOf(path).content ??= readSourceFile(path));
  }

  /** For when the analysis has forgotten them too. */
  forgetTexts(isUnused: (path: string) => boolean): void {
    for (const [path, snapshot] of this.snapshots)
      if (snapshot.content && "text" in snapshot.content && isUnused(path)) snapshot.content = undefined;
  }

  overlay(path: string): Overlay | undefined {
    return this.overlays.get(path);
  }

  allOverlays(): ReadonlyMap<string, Overlay> {
    return new Map(this.overlays);
  }

  /** Without an overlay, the file is read from the disk afresh. */
  setOverlay(path: string, overlay: Overlay | undefined): void {
    if (overlay) {
      this.overlays.set(path, overlay);
    } else {
      this.overlays.delete(path);
      this.snapshots.delete(path);
    }
  }

  /** Catches up with the disk. Gives the files that were edited, added or deleted. */
  refresh(): { changed: ReadonlySet<string>; includeFoldersChanged: boolean } {
    const before = new Set(this.listed?.paths);
    this.listed &&= listProjectFiles(this.root);
    const after = new Set(this.listed?.paths);
    const changed = new Set([...before, ...after].filter((path) => before.has(path) !== after.has(path)));
    for (const [path, { stamp }] of this.snapshots) {
      if (stamp === fileStamp(path)) continue;
      this.snapshots.delete(path);
      if (!this.overlays.has(path)) changed.add(path);
    }
    return { changed, includeFoldersChanged: this.refreshDatabase() };
  }

  private get database(): CompileDatabase | undefined {
    if (this.databasePath !== undefined) this.loadedDatabase ??= new CompileDatabase(this.databasePath);
    return this.loadedDatabase;
  }

  private snapshotOf(path: string): Snapshot {
    const snapshot = this.snapshots.get(path) ?? { stamp: this.isFinal ? "" : fileStamp(path) };
    this.snapshots.set(path, snapshot);
    return snapshot;
  }

  private refreshDatabase(): boolean {
    const path = findCompileDatabase(this.root);
    const stamp = path === undefined ? "" : `${path} ${fileStamp(path)}`;
    if (stamp === this.databaseStamp) return false;
    this.databaseStamp = stamp;
    [this.databasePath, this.loadedDatabase] = [path, undefined];
    return true;
  }
}
