import { digestOf } from "../../analysis/base/digest";
import { SEPARATOR } from "../../analysis/base/lookups";
import { languageOf, type Language, type SourceReader } from "../../analysis/base/source";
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

/** A file as a cache remembers it. One that is not listed has only its digest. */
export interface FileState {
  readonly digest: string;
  /** What the name index holds of it. As one string, they take a fraction of the memory. */
  readonly keys?: string;
  readonly isModule?: true;
}

interface Snapshot {
  /** From before the file was first read. */
  readonly stamp: string;
  content?: ReadResult;
  /** Of what was last read. */
  digest?: string;
}

/** The project's files as the analysis sees them. They change only through `setOverlay` and `refresh`. */
export class ProjectFiles implements SourceReader {
  isFinal = false;
  /** From a cache, so that the files need not be indexed again. */
  knownStates: ReadonlyMap<string, FileState> | undefined;
  private databasePath: string | undefined;
  private loadedDatabase: CompileDatabase | undefined;
  private databaseStamp = "";
  private readonly overlays = new Map<string, Overlay>();
  private readonly newlyRead = new Set<string>();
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

  indexKeys(path: string): string[] | undefined {
    const { digest, keys } = this.knownStates?.get(path) ?? {};
    return keys && (this.isFinal || digest === this.digest(path)) ? keys.split(SEPARATOR) : undefined;
  }

  /** It differs if anything does that the analysis can learn about the file. */
  digest(path: string): string {
    const overlay = this.overlays.get(path);
    const content = overlay ? digestOfContent(overlay) : this.digestOnDisk(path);
    return `${content} ${languageOf(this, path)}${this.database?.digest(path) ?? ""}`;
  }

  /** The digest of each path that was read since the last call, be there a file or not. */
  takeDigests(): [path: string, digest: string][] {
    const paths = [...this.newlyRead];
    this.newlyRead.clear();
    return paths.map((path) => [path, this.digest(path)]);
  }

  /** Whether the path was ever asked for. */
  wasRead(path: string): boolean {
    return this.snapshots.has(path) || this.overlays.has(path);
  }

  hasUnsavedText(): boolean {
    return [...this.overlays].some(([path, overlay]) => digestOfContent(overlay) !== this.digestOnDisk(path));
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
    const content = this.overlays.get(path) ?? this.snapshotOf(path).content ?? this.load(path);
    return "text" in content ? content.text : undefined;
  }

  onDisk(path: string): ReadResult {
    return (this.snapshotOf(path).content ??= this.load(path));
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
      this.newlyRead.add(path);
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

  private digestOnDisk(path: string): string {
    const snapshot = this.snapshotOf(path);
    return (snapshot.digest ??= digestOfContent(readSourceFile(path)));
  }

  private load(path: string): ReadResult {
    const snapshot = this.snapshotOf(path);
    const content = readSourceFile(path);
    snapshot.digest = digestOfContent(content);
    this.newlyRead.add(path);
    return content;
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

function digestOfContent(content: Overlay | ReadResult): string {
  return "text" in content ? digestOf(content.text) : "unreadable";
}
