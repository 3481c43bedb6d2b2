import type { Dependencies, Table } from "../memo";
import type { SourceReader } from "../source";

const GAP = String.raw`(?:\s|//[^\n]*\n|/\*[^*]*\*/)`;
const BEFORE_BODY = new RegExp(String.raw`\)(?:${GAP}|[\w&]){0,200}?(?:\{|:(?!:)|->[^;{}]{1,200}\{)`, "g");
const NAME_BEFORE_PARAMETERS = /(?:(\w+)\s*(?:<[^()]*>)?\s*::\s*)?(~?\w+)\s*(?:<[^<>()]*>)?\s*$/;
const DIRECTIVE = /^[ \t]*#[ \t]*(?:define[ \t]+(\w+)|include[ \t]*["<](?:[^">\n]*[/\\])?([^">\n]+))/gm;
const TYPE =
  /\b(?:class|struct|union)\s+((?:\w+\s+)?[\w:]+)(?:\s+final)?\s*(?:\{|:(?!:))|\busing\s+(\w+)\s*=|(?:\btypedef\b[^;{]{0,200}?|\}\s*)\b(\w+)\s*;/g;
const CONTROL = new Set(["if", "for", "while", "switch", "catch"]);
/** How far back from a `)` its function's name is looked for. */
const MAX_PARAMETERS_LENGTH = 4000;
const MAX_NAME_LENGTH = 120;

export const keys = {
  macro: (name: string): string => `#${name}`,
  includeOf: (fileName: string): string => `"${fileName}`,
  file: (fileName: string): string => `/${fileName}`,
  folderOf: (path: string): string => `.${path.slice(0, path.lastIndexOf("/"))}`,
  type: (name: string): string => `:${name}`,
  /** A plain name, or `Class::method`. */
  function: (name: string): string => `(${name}`,
};

export function fileName(path: string): string {
  return path.slice(path.lastIndexOf("/") + 1);
}

function addFunctionBefore(text: string, close: number, found: Set<string>): void {
  let [at, depth] = [close, 0];
  for (const stop = Math.max(0, close - MAX_PARAMETERS_LENGTH); at > stop; at--) {
    const code = text.charCodeAt(at);
    if (code === 41) depth++;
    else if (code === 40 && --depth === 0) break;
  }
  if (depth !== 0) return;
  let end = at;
  while (text.charCodeAt(end - 1) <= 32) end--;
  const start = Math.max(0, end - MAX_NAME_LENGTH, text.lastIndexOf("\n", end - 1) + 1);
  const before = text.slice(start, end).trimStart();
  if (CONTROL.has(before)) return;
  const [, qualifier, name] = NAME_BEFORE_PARAMETERS.exec(before) ?? [];
  if (name === "noexcept" || name === "throw") return addFunctionBefore(text, text.lastIndexOf(")", at), found);
  if (name) found.add(keys.function(name));
  if (name && qualifier) found.add(keys.function(`${qualifier}::${name}`));
}

/** What a file may define. It errs on the side of too much, and costs far less than lexing. */
function keysIn(path: string, text: string): Set<string> {
  const found = new Set([keys.file(fileName(path)), keys.folderOf(path)]);
  for (const [, macro, included = ""] of text.matchAll(DIRECTIVE)) {
    found.add(macro ? keys.macro(macro) : keys.includeOf(included));
  }
  for (const match of text.matchAll(TYPE)) {
    for (const name of (match[1] ?? match[2] ?? match[3] ?? "").split(/\W+/)) found.add(keys.type(name));
  }
  for (const { index } of text.matchAll(BEFORE_BODY)) addFunctionBefore(text, index, found);
  return found;
}

/** Name → the files that may define it. Built at the first lookup. */
export class NameIndex {
  private filesByKey: Map<string, string[]> | undefined;
  private readonly keysByFile = new Map<string, Set<string>>();
  private readonly lookups: Table<string, readonly string[]>;

  constructor(
    private readonly reader: SourceReader,
    dependencies: Dependencies,
  ) {
    this.lookups = dependencies.table((key) => (this.whole().get(key) ?? []).toSorted());
  }

  files(key: string): readonly string[] {
    return this.lookups.get(key);
  }

  has(path: string): boolean {
    this.whole();
    return this.keysByFile.has(path);
  }

  fileChanged(path: string): void {
    if (this.filesByKey) this.update(this.filesByKey, path, this.reader.list().includes(path));
  }

  private whole(): Map<string, string[]> {
    if (!this.filesByKey) {
      this.filesByKey = new Map();
      for (const path of this.reader.list()) this.update(this.filesByKey, path, true);
    }
    return this.filesByKey;
  }

  private update(filesByKey: Map<string, string[]>, path: string, isListed: boolean): void {
    const text = isListed ? this.reader.read(path) : undefined;
    const before = this.keysByFile.get(path) ?? new Set<string>();
    const after = text === undefined ? new Set<string>() : keysIn(path, text);
    for (const key of before) {
      if (after.has(key)) continue;
      filesByKey.set(key, filesByKey.get(key)?.filter((other) => other !== path) ?? []);
      this.lookups.invalidate(key);
    }
    for (const key of after) {
      if (before.has(key)) continue;
      if (!filesByKey.get(key)?.push(path)) filesByKey.set(key, [path]);
      this.lookups.invalidate(key);
    }
    if (text === undefined) this.keysByFile.delete(path);
    else this.keysByFile.set(path, after);
  }
}
