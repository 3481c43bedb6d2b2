import type { SourceReader } from "../base/source";
import { FileStore } from "../index/file-store";
import type { Project } from "./project";

/**
 * A second project, in which edits are tried out. The first cannot take them: a scan's project follows no changes, and
 * an edit moves the spans of the results that a fix is being planned from.
 */
export class Trial {
  private texts: ReadonlyMap<string, string> = new Map();
  private project: Project;

  constructor(reader: SourceReader, store: FileStore, open: (reader: SourceReader, store: FileStore) => Project) {
    const patched: SourceReader = {
      list: () => reader.list(),
      read: (path) => this.texts.get(path) ?? reader.read(path),
      skim: (path) => this.texts.get(path) ?? (reader.skim ? reader.skim(path) : reader.read(path)),
      includeFolders: (path) => reader.includeFolders?.(path) ?? [],
      language: (path) => reader.language?.(path),
    };
    this.project = open(patched, new FileStore(patched, store));
  }

  fileChanged(path: string): void {
    this.project.fileChanged(path);
  }

  /** What `inspect` gives must hold nothing of the project, whose files are as before when it returns. */
  run<Result>(texts: ReadonlyMap<string, string>, inspect: (project: Project) => Result): Result {
    const paths = [...texts.keys()];
    this.project = this.project.keptSmall(paths[0] ?? "");
    this.change(paths, texts);
    try {
      return inspect(this.project);
    } finally {
      this.change(paths, new Map());
    }
  }

  private change(paths: readonly string[], texts: ReadonlyMap<string, string>): void {
    this.texts = texts;
    for (const path of paths) this.project.fileChanged(path);
    // Read at once, each change stays within one function, and what is known of the others is kept.
    for (const path of paths) this.project.files.outline.get(path);
  }
}
