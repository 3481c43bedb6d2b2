import type { SourceReader } from "../base/source";
import { FileStore } from "../index/file-store";
import type { Attempt } from "./loans";
import type { Project } from "./project";

export interface TrialRole {
  readonly attempt: () => Attempt | undefined;
  readonly isInScan: boolean;
}

/**
 * A second project, in which edits are tried out. The first cannot take them: a scan's project follows no changes, and
 * an edit moves the spans of the results that a fix is being planned from.
 */
export class Trial {
  private attempt: Attempt | undefined;
  private project: Project;

  constructor(
    reader: SourceReader,
    store: FileStore,
    open: (reader: SourceReader, store: FileStore, role: TrialRole) => Project,
  ) {
    const patched: SourceReader = {
      list: () => reader.list(),
      read: (path) => this.attempt?.texts.get(path) ?? reader.read(path),
      skim: (path) => this.attempt?.texts.get(path) ?? (reader.skim ? reader.skim(path) : reader.read(path)),
      includeFolders: (path) => reader.includeFolders?.(path) ?? [],
      language: (path) => reader.language?.(path),
    };
    this.project = open(patched, new FileStore(patched, store), {
      attempt: () => this.attempt,
      isInScan: reader.isFinal === true,
    });
  }

  get parsedTokens(): number {
    return this.project.parsedTokens;
  }

  fileChanged(path: string): void {
    this.project.fileChanged(path);
  }

  /** What `inspect` gives must hold nothing of the project, whose files are as before when it returns. */
  run<Result>(attempt: Attempt, inspect: (project: Project) => Result): Result {
    const paths = [...attempt.texts.keys()];
    this.project = this.project.keptSmall(paths[0] ?? "");
    this.change(paths, attempt);
    try {
      return inspect(this.project);
    } finally {
      this.change(paths, undefined);
    }
  }

  private change(paths: readonly string[], attempt: Attempt | undefined): void {
    this.attempt = attempt;
    this.project.loans?.attemptChanged();
    for (const path of paths) this.project.fileChanged(path);
    // Read at once, each change stays within one function, and what is known of the others is kept.
    for (const path of paths) this.project.files.outline.get(path);
  }
}
