import { Project } from "../analysis/project/project";
import type { Parsers } from "../analysis/parsers";
import { checkFile, explainCheck, syntaxErrorCount } from "../rules/check";
import type { CheckExplanation, FileReport, Finding } from "../rules/finding";
import { describeError } from "./errors";
import { type Overlay, ProjectFiles } from "./files/project-files";
import type { FixableProject } from "./fixes/plan";
import { usesCudaBindings } from "./protocol";

export type CheckResult = FileReport | { readonly problem: string };

const NOTHING_TO_REPORT: FileReport = { findings: [], analysedFunctions: 0, skipped: [], unknownChecks: [] };

/** One project's files and their analysis, kept in step. The command line and the language server both use it. */
export class Workspace implements FixableProject {
  readonly files: ProjectFiles;
  private project: Project;

  constructor(
    readonly root: string,
    private readonly parsers: Parsers,
  ) {
    this.files = new ProjectFiles(root);
    this.project = new Project(this.files, parsers, root);
  }

  /** Never throws: a file that cannot be checked must not cost another its result. */
  check(path: string): CheckResult {
    const content = this.files.content(path);
    if ("problem" in content) return content;
    if (this.files.language(path) === "python" && !usesCudaBindings(content.text)) return NOTHING_TO_REPORT;
    try {
      return checkFile(this.project, path);
    } catch (error) {
      return { problem: `internal error: ${describeError(error)}` };
    }
  }

  findings(path: string): readonly Finding[] {
    const result = this.check(path);
    return "problem" in result ? [] : result.findings;
  }

  explainCheck(path: string, offset: number): CheckExplanation | undefined {
    return explainCheck(this.project, path, offset);
  }

  syntaxErrorCount(path: string, text: string): number {
    return syntaxErrorCount(this.project, path, text);
  }

  read(path: string): string | undefined {
    return this.files.read(path);
  }

  setOverlay(path: string, overlay: Overlay | undefined): void {
    this.files.setOverlay(path, overlay);
    this.project.fileChanged(path);
  }

  substitute(path: string, text: string): () => void {
    const previous = this.files.overlay(path);
    this.setOverlay(path, { ...previous, text });
    return () => this.setOverlay(path, previous);
  }

  /** Takes in whatever changed on the disk. */
  refresh(): void {
    const { changed, includeFoldersChanged } = this.files.refresh();
    if (includeFoldersChanged) this.project = new Project(this.files, this.parsers, this.root);
    else for (const path of changed) this.project.fileChanged(path);
  }
}
