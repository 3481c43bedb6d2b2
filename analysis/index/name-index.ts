import areEqual from "fast-deep-equal/es6";
import { haveSameItems, type Dependencies, type Table } from "../base/memo";
import { interned } from "../base/remember";
import type { SourceReader } from "../base/source";
import { changeBetween, linesAround } from "../base/text-change";
import { functionAliasesIn } from "../syntax/function-aliases";

const GAP = String.raw`(?:\s|//[^\n]*\n|/\*[^*]*\*/)`;
const BEFORE_BODY = new RegExp(String.raw`\)(?:${GAP}|[\w&]){0,200}?(?:\{|:(?!:)|->[^;{}]{1,200}\{)`, "g");
const NAME_BEFORE_PARAMETERS = /(?:(\w+)\s*(?:<[^()]*>)?\s*::\s*)?(~?\w+)\s*(?:<[^<>()]*>)?\s*$/;
const DIRECTIVE = /^[ \t]*#[ \t]*(?:define[ \t]+(\w+)|include[ \t]*["<](?:[^">\n]*[/\\])?([^">\n]+))/gm;
const TYPE =
  /\b(?:class|struct|union)\s+(?:(?:alignas|__align__)\s*\(\w+\)\s*)?((?:\w+\s+)?[\w:]+)(?:\s+final)?\s*(?:\{|:(?!:))|\busing\s+(\w+)\s*=|(?:\btypedef\b[^;{]{0,200}?|\}\s*)\b(\w+)\s*;/g;
const CONTROL = new Set(["if", "for", "while", "switch", "catch"]);
/** How far back from a `)` its function's name is looked for. */
const MAX_PARAMETERS_LENGTH = 4000;
const MAX_NAME_LENGTH = 120;
/** One that starts its line, which a statement in a body does not. */
const PROTOTYPE = new RegExp(
  String.raw`^\w[^;{}()#=]{0,200}?[\s*&](\w+)\s*\([^;{}]{0,${MAX_PARAMETERS_LENGTH}}\)\s*;`,
  "gm",
);

export const keys = {
  macro: (name: string): string => `#${name}`,
  includeOf: (fileName: string): string => `"${fileName}`,
  file: (fileName: string): string => `/${fileName}`,
  folderOf: (path: string): string => `.${path.slice(0, path.lastIndexOf("/"))}`,
  type: (name: string): string => `:${name}`,
  /** A plain name, or `Class::method`. */
  function: (name: string): string => `(${name}`,
  prototype: (name: string): string => `;${name}`,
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

/** What a file may define or declare. It errs on the side of too much, and costs far less than lexing. */
export function keysIn(path: string, text: string | undefined): Set<string> {
  if (text === undefined) return new Set();
  const found = new Set([keys.file(fileName(path)), keys.folderOf(path)]);
  for (const [, macro, included = ""] of text.matchAll(DIRECTIVE)) {
    found.add(macro ? keys.macro(macro) : keys.includeOf(included));
  }
  for (const { name } of functionAliasesIn(text)) found.add(keys.macro(name));
  for (const match of text.matchAll(TYPE)) {
    for (const name of (match[1] ?? match[2] ?? match[3] ?? "").split(/\W+/)) found.add(keys.type(name));
  }
  for (const { index } of text.matchAll(BEFORE_BODY)) addFunctionBefore(text, index, found);
  for (const [, name = ""] of text.matchAll(PROTOTYPE)) found.add(keys.prototype(name));
  return found;
}

/** Judged by as much text around the change as a key is read from. */
function keepsKeys(path: string, before: string | undefined, after: string | undefined): boolean {
  if (before === undefined || after === undefined) return false;
  const [one, other] = linesAround(before, after, changeBetween(before, after), 2 * MAX_PARAMETERS_LENGTH);
  return haveSameItems(keysIn(path, one), keysIn(path, other));
}

/** The lookups whose answers change when a file gains or loses the key. */
export function lookupsOfKey(key: string): string[] {
  return [key, key.slice(1)];
}

/** Name → the files that may define it. Built at the first lookup. */
export class NameStore {
  private filesByKey: Map<string, string[]> | undefined;
  /** Kept for one file only, as typing changes the same one again and again. */
  private lastChanged:
    { readonly path: string; readonly text: string | undefined; readonly keys: ReadonlySet<string> } | undefined;

  /** `model` has indexed the same files. */
  constructor(
    private readonly reader: SourceReader,
    model?: NameStore,
  ) {
    this.filesByKey = model?.filesByKey && new Map(model.filesByKey);
  }

  files(key: string): readonly string[] {
    return this.whole().get(key) ?? NO_FILES;
  }

  /** Gives the keys that the file has gained or lost. */
  update(path: string): string[] {
    const { filesByKey, lastChanged } = this;
    if (!filesByKey) return [];
    const text = this.reader.list().includes(path) ? this.reader.read(path) : undefined;
    if (lastChanged?.path === path && keepsKeys(path, lastChanged.text, text)) {
      this.lastChanged = { ...lastChanged, text };
      return [];
    }
    const before =
      lastChanged?.path === path
        ? lastChanged.keys
        : new Set([...filesByKey].flatMap(([key, paths]) => (paths.includes(path) ? key : [])));
    const after = keysIn(path, text);
    this.lastChanged = { path, text, keys: after };
    const lost = [...before].filter((key) => !after.has(key));
    const gained = [...after].filter((key) => !before.has(key));
    for (const key of lost) {
      const others = this.files(key).filter((other) => other !== path);
      if (others.length > 0) filesByKey.set(key, others);
      else filesByKey.delete(key);
    }
    for (const key of gained) filesByKey.set(key, [...this.files(key), path]);
    return [...lost, ...gained];
  }

  private whole(): Map<string, string[]> {
    if (this.filesByKey) return this.filesByKey;
    const filesByKey = new Map<string, string[]>();
    for (const path of this.reader.list().map(interned)) {
      for (const key of this.reader.indexKeys?.(path) ?? keysIn(path, this.reader.read(path)))
        if (!filesByKey.get(key)?.push(path)) filesByKey.set(interned(key), [path]);
    }
    // An array that has grown has room to spare.
    for (const [key, paths] of filesByKey) if (paths.length > 1) filesByKey.set(key, paths.slice());
    return (this.filesByKey = filesByKey);
  }
}

/** The files that may define a name as a macro, and as a function. */
export interface Definers {
  readonly macro: readonly string[];
  readonly function: readonly string[];
}

const NO_FILES: readonly string[] = [];
const NO_DEFINERS: Definers = { macro: NO_FILES, function: NO_FILES };

/** The lookups that cached results have made in the store. */
export class NameIndex {
  private readonly lookups: Table<string, readonly string[]>;
  /** Asked of every name that a function spells, and so by the name itself. */
  readonly definers: Table<string, Definers>;
  readonly isListed: Table<string, boolean>;

  constructor(
    private readonly store: NameStore,
    dependencies: Dependencies,
  ) {
    const sorted = (key: string): readonly string[] => {
      const paths = store.files(key);
      return paths.length > 1 ? paths.toSorted() : paths;
    };
    this.lookups = dependencies.lookupTable(sorted, haveSameItems);
    this.definers = dependencies.lookupTable(
      (name) => {
        const definers = { macro: sorted(keys.macro(name)), function: sorted(keys.function(name)) };
        return definers.macro.length + definers.function.length > 0 ? definers : NO_DEFINERS;
      },
      areEqual,
      "definers",
    );
    this.isListed = dependencies.lastingTable("listed", (path) => this.files(keys.file(fileName(path))).includes(path));
  }

  files(key: string): readonly string[] {
    return this.lookups.get(key);
  }

  defines(name: string): boolean {
    return this.definers.get(name) !== NO_DEFINERS;
  }

  fileChanged(path: string): void {
    for (const key of this.store.update(path)) {
      this.lookups.invalidate(key);
      this.definers.invalidate(key.slice(1));
    }
  }
}
