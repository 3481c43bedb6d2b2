import { type Diagnostic, DiagnosticSeverity } from "vscode-languageserver";
import { findNodeAtLocation, type Node, parseTree } from "jsonc-parser";
import { Interrupted } from "../../analysis/base/interrupted";
import { findUnmatched, type UnmatchedEntry } from "../configuration/unmatched";
import { describeError } from "../errors";
import { readSourceFile } from "../files/disk";
import { fileUriOf } from "../files/paths";
import { configurationsIn } from "../files/root";
import { Positions } from "../positions";
import type { Workspace } from "../workspace";
import type { AnalysisQueue } from "./analysis-queue";
import { mistakeToDiagnostic, SOURCE } from "./diagnostics";
import type { Log } from "./log";
import type { OpenProjects } from "./open-projects";
import type { PushedDiagnostics } from "./pushed-diagnostics";

/** Marks what is wrong in configuration and baseline files: a mistake, or else the entries that match nothing. */
export class ConfigurationDisplay {
  /** By project root. The search can read every file, so it is not repeated at each key. */
  private readonly unmatched = new Map<string, { readonly path: string; readonly diagnostics: Diagnostic[] }>();
  private searched = new WeakSet<Workspace>();

  constructor(
    private readonly projects: OpenProjects,
    private readonly queue: AnalysisQueue,
    private readonly pushed: PushedDiagnostics,
    private readonly log: Log,
  ) {}

  /** The configuration or the project's files have changed. */
  searchAgain(): void {
    this.searched = new WeakSet();
    this.update();
  }

  update(): void {
    const { projects, pushed, log } = this;
    const byPath = new Map<string, Diagnostic[]>();
    for (const workspace of projects.all) {
      if (!this.searched.has(workspace)) this.search(workspace);
      const known = this.unmatched.get(workspace.root);
      if (known) byPath.set(known.path, known.diagnostics);
    }
    for (const mistake of projects.mistakes()) {
      log.notice(mistake);
      byPath.set(mistake.path, [mistakeToDiagnostic(mistake)]);
    }
    for (const path of new Set([...pushed.paths, ...byPath.keys()])) pushed.set(path, byPath.get(path) ?? []);
  }

  private search(workspace: Workspace): void {
    const { root, files } = workspace;
    const { queue, projects, log } = this;
    this.searched.add(workspace);
    const [path] = configurationsIn(root);
    if (path === undefined || projects.hasFailed(fileUriOf(path))) return void this.unmatched.delete(root);
    const skim = (file: string): string | undefined => {
      if (queue.mustYield()) throw new Interrupted();
      return files.skim(file);
    };
    const work = (): void => {
      try {
        const entries = findUnmatched(workspace.policy.data.configuration, {
          root,
          files: { list: () => files.list(), skim },
        });
        this.unmatched.set(root, { path, diagnostics: toDiagnostics(path, entries) });
        this.update();
      } catch (error) {
        if (!(error instanceof Interrupted)) throw error;
        // To the end of the queue, where it keeps no document waiting.
        this.search(workspace);
      }
    };
    queue
      .inBackground(fileUriOf(path), work)
      .catch((error: unknown) => log.error(`Could not check ${path}: ${describeError(error)}`));
  }
}

function toDiagnostics(path: string, entries: readonly UnmatchedEntry[]): Diagnostic[] {
  const file = readSourceFile(path);
  const text = "text" in file ? file.text : "";
  const [tree, positions] = [parseTree(text, [], { allowTrailingComma: true }), new Positions({ read: () => text })];
  return entries.map(({ key, text: value, sentence }) => {
    const { offset = 0, length = 0 } = findString(tree && findNodeAtLocation(tree, [key]), value) ?? {};
    const range = positions.range({ path, start: offset, end: offset + length });
    return { source: SOURCE, severity: DiagnosticSeverity.Information, range, message: sentence };
  });
}

function findString(node: Node | undefined, value: string): Node | undefined {
  return node?.value === value ? node : node?.children?.map((child) => findString(child, value)).find(Boolean);
}
