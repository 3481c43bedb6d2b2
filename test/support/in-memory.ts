/** The engine over files that exist only in a test. */
import { readFileSync } from "node:fs";
import { NO_SETTINGS, type Settings } from "../../analysis/base/settings";
import { Project } from "../../analysis/database/project";
import { loadParsers, type Parsers } from "../../analysis/syntax/parsers";
import { lineOf } from "../../rules/common/traces";
import { withOnlyFixes, type Finding } from "../../rules/finding";
import { checkFile } from "../../rules/runner/check";
import { planFixes } from "../../server/fixes/plan";

export type Sources = Readonly<Record<string, string>>;
export type PlacedFinding = Finding & { readonly path: string; readonly line: number };

/** In the title of the guard that stands in for a long handler, which stays on offer behind it. */
export const UNDO_GUARD = /if a later step fails$/;

const ROOT = "/project";
let parsers: Promise<Parsers> | undefined;

export function sharedParsers(): Promise<Parsers> {
  return (parsers ??= loadParsers({
    runtime: readFileSync("node_modules/web-tree-sitter/web-tree-sitter.wasm"),
    cpp: readFileSync("node_modules/tree-sitter-cpp/tree-sitter-cpp.wasm"),
    python: readFileSync("node_modules/tree-sitter-python/tree-sitter-python.wasm"),
  }));
}

export class MemoryProject {
  project: Project;
  private readonly texts: Map<string, string>;

  private constructor(files: Sources, loaded: Parsers, settings: Settings, isFinal: boolean) {
    this.texts = new Map(Object.entries(files).map(([name, text]) => [this.path(name), text]));
    this.project = new Project(
      { isFinal, list: () => [...this.texts.keys()], read: (path) => this.texts.get(path) },
      loaded,
      ROOT,
      settings,
    );
  }

  static async open(files: Sources, settings: Partial<Settings> = {}, isFinal = false): Promise<MemoryProject> {
    return new MemoryProject(files, await sharedParsers(), { ...NO_SETTINGS, ...settings }, isFinal);
  }

  path(name: string): string {
    return `${ROOT}/${name}`;
  }

  /** Undefined deletes the file. */
  write(path: string, text: string | undefined): void {
    if (text === undefined) this.texts.delete(path);
    else this.texts.set(path, text);
    this.project.fileChanged(path);
  }

  /** Throws if a function was skipped, as a test would then pass for the wrong reason. */
  findings(): PlacedFinding[] {
    return [...this.texts].flatMap(([path, text]) => {
      const { findings, skipped } = checkFile(this.project, path);
      if (skipped[0]) throw new Error(`${skipped[0].name} in ${path} was skipped because ${skipped[0].reason}`);
      const unplanned = findings.find((finding) => finding.fixes.length === 0 && finding.fixError);
      if (unplanned) throw new Error(`The fix for ${unplanned.rule} in ${path} failed: ${unplanned.fixError}`);
      return findings.map((finding) => ({
        ...finding,
        path: path.slice(ROOT.length + 1),
        line: lineOf(text, finding.span),
      }));
    });
  }

  analysedFunctions(): number {
    return [...this.texts.keys()].reduce((sum, path) => sum + checkFile(this.project, path).analysedFunctions, 0);
  }

  /** With the fixes of the given rules, or else of all, but for those whose titles match `declined`. */
  fixed(unsafe: boolean, rules?: readonly string[], declined?: RegExp): Record<string, string> {
    const findings = (): Finding[] =>
      this.findings()
        .filter(({ rule }) => rules?.includes(rule) ?? true)
        .map((finding) => (declined ? withOnlyFixes(finding, ({ title }) => !declined.test(title)) : finding));
    const substitute = (path: string, text: string): (() => void) => {
      const before = this.texts.get(path);
      this.write(path, text);
      return () => this.write(path, before);
    };
    const { changes, refused } = planFixes(
      {
        root: ROOT,
        read: (path) => this.texts.get(path),
        substitute,
        syntaxErrorCount: (path, text) => this.project.frontEnd(path).countSyntaxErrors(path, text),
      },
      { findings, unsafe },
    );
    if (refused[0]) throw new Error(`${refused[0].path} was not fixed because ${refused[0].reason}`);
    const texts = new Map([...this.texts, ...changes.map(({ path, after }) => [path, after] as const)]);
    return Object.fromEntries([...texts].map(([path, text]) => [path.slice(ROOT.length + 1), text]));
  }
}

export async function checkSources(files: Sources): Promise<PlacedFinding[]> {
  return (await MemoryProject.open(files)).findings();
}

export async function fixSources(
  files: Sources,
  { unsafe, rules, declined }: { unsafe: boolean; rules?: readonly string[]; declined?: RegExp },
): Promise<Record<string, string>> {
  return (await MemoryProject.open(files)).fixed(unsafe, rules, declined);
}
