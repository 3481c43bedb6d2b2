import { posix } from "node:path";
import areEqual from "fast-deep-equal/es6";
import { flatMap } from "../base/collections";
import { haveSameItems, type Dependencies, type Table } from "../base/memo";
import { interned, remembering } from "../base/remember";
import { languageOf, type SourceReader } from "../base/source";
import { GPU_CALL_TEXT } from "../models/dialects/spelling";
import { TOOLKIT_HEADER } from "../models/libraries/cuda";
import { readDirectives, type Include } from "../syntax/directives";
import { Contents } from "./contents";
import type { FileStore } from "./file-store";
import { fileName, keys, NameIndex } from "./name-index";
import { PythonFiles } from "./python-files";

/** A header that hundreds of files include learns nothing more from the rest of them. */
const MAX_INCLUDERS = 8;

const C_HEADER =
  /^(?:assert|complex|ctype|errno|float|limits|locale|math|memory|signal|std(?:arg|bool|def|int|io|lib)|strings?|time)\.h$/;

const UNUSUAL_EXTENSION = /\.(?!(?:h|hh|hpp|hxx|cuh|inl|inc)$)\w+$/;

type Included = Pick<Include, "target" | "quoted" | "isForRocm">;

export function isHeader(path: string): boolean {
  return !/\.(?:c|cc|cpp|cxx|cu|cu\.in|hip|c\+\+|cppm|ixx)$/i.test(path);
}

function namespaceAliasesIn(text: string): [string, string][] {
  const aliases = text.matchAll(/\bnamespace\s+(\w+)\s*=\s*(?:\w*::)*(\w+)\s*;/g);
  return Array.from(aliases, ([, alias = "", namespace = ""]) => [interned(alias), interned(namespace)]);
}

function endOfLastMatch(pattern: RegExp, text: string): number {
  let end = 0;
  while (pattern.test(text)) end = pattern.lastIndex;
  return end;
}

/** `folder` is normal, and has no slash at its end. Most targets are normal too, which is far quicker to see than to make. */
function joined(folder: string, target: string): string {
  const path = `${folder}/${target}`;
  return /(?:^|\/)\.{0,2}(?:\/|$)/.test(target) ? posix.normalize(path) : path;
}

const foldersOf = remembering((path) => path.split("/").slice(0, -1));

/** How many folders lie between two files, upward steps counting most. */
export function distance(from: string, to: string): number {
  const [source, target] = [foldersOf(from), foldersOf(to)];
  let shared = 0;
  while (shared < source.length && source[shared] === target[shared]) shared++;
  return (source.length - shared) * 100 + target.length - shared;
}

export function nearestFirst(from: string, paths: readonly string[]): string[] {
  if (paths.length < 2) return [...paths];
  return paths.toSorted((one, other) => distance(from, one) - distance(from, other));
}

function closure(start: string, includesOf: Table<string, readonly string[]>): Set<string> {
  const seen = new Set<string>();
  const pending = [start];
  for (let path = pending.pop(); path !== undefined; path = pending.pop()) {
    if (seen.has(path)) continue;
    seen.add(path);
    const direct = includesOf.get(path);
    for (let at = direct.length - 1; at >= 0; at--) pending.push(direct[at] as string);
  }
  return seen;
}

/** The project's files, and which of them each one can see, with no build. */
export class Files extends Contents {
  readonly index: NameIndex;
  readonly python: PythonFiles;
  /** All that a file includes, directly or not, in order, starting with itself. */
  readonly included: Table<string, ReadonlySet<string>>;
  /** Likewise, in a build for CUDA. */
  readonly includedForCuda: Table<string, ReadonlySet<string>>;
  /** The files that include a header directly, nearest first. */
  readonly includers: Table<string, readonly string[]>;
  /** For each nearby source file that includes a header, all that it includes. */
  readonly contexts: Table<string, readonly ReadonlySet<string>[]>;
  /** The included files that the index does not cover. */
  readonly unlisted: Table<string, readonly string[]>;
  readonly spellsCudaCall: Table<string, boolean>;
  /** A CUDA call or a launch. */
  readonly spellsCuda: Table<string, boolean>;
  readonly namespaceAliases: Table<string, readonly (readonly [alias: string, namespace: string])[]>;
  /** What a file's own directives include. */
  readonly direct: Table<string, readonly string[]>;

  constructor(
    reader: SourceReader,
    dependencies: Dependencies,
    private readonly root: string,
    private readonly includePaths: readonly string[],
    store: FileStore,
  ) {
    super(reader, dependencies, store);
    this.index = new NameIndex(store.names, dependencies);
    this.python = new PythonFiles(
      () => reader.list().filter((path) => languageOf(reader, path) === "python"),
      dependencies,
    );
    this.spellsCudaCall = this.lasting("CUDA call", (_, text) => GPU_CALL_TEXT.test(text));
    this.spellsCuda = this.lasting("CUDA", (_, text) => text.includes("<<<") || GPU_CALL_TEXT.test(text));
    this.namespaceAliases = this.lasting("namespace aliases", (_, text) => namespaceAliasesIn(text), areEqual);
    const includes = this.lasting("includes", (path, text) => this.includesIn(path, text), areEqual);
    this.direct = dependencies.lastingTable(
      "included directly",
      (path) => flatMap(includes.get(path), (include) => this.resolve(path, include) ?? []),
      haveSameItems,
    );
    this.included = dependencies.table((path) => closure(path, this.direct), haveSameItems);
    const directForCuda = dependencies.table((path: string) => {
      const own = includes.get(path);
      if (!own.some(({ isForRocm }) => isForRocm)) return this.direct.get(path);
      return flatMap(own, (include) => (include.isForRocm ? [] : (this.resolve(path, include) ?? [])));
    }, haveSameItems);
    this.includedForCuda = dependencies.table((path) => closure(path, directForCuda), haveSameItems);
    this.unlisted = dependencies.lastingTable(
      "unlisted",
      (path) => [...this.included.get(path)].filter((file) => !this.index.isListed.get(file)),
      haveSameItems,
    );
    this.includers = dependencies.lastingTable(
      "includers",
      (path) =>
        nearestFirst(path, this.index.files(keys.includeOf(fileName(path)))).filter((file) =>
          this.direct.get(file).includes(path),
        ),
      haveSameItems,
    );
    this.contexts = dependencies.table((path) => this.findContexts(path), haveSameItems);
  }

  override changed(path: string): void {
    super.changed(path);
    this.index.fileChanged(path);
    if (this.isPython(path)) this.python.fileChanged(path);
  }

  /** Of the files that may define a name, those that `from` includes; failing those, the ones that its includers do. */
  inReach(from: string, candidates: readonly string[]): readonly string[] {
    if (candidates.length === 0) return this.unlisted.get(from);
    const included = this.included.get(from);
    const seen = candidates.filter((file) => included.has(file));
    // Where each vendor has a header of its own, the names are read as CUDA's defines them.
    const forCuda = seen.length > 1 ? seen.filter((file) => this.includedForCuda.get(from).has(file)) : seen;
    const own = [...(forCuda.length > 0 ? forCuda : seen), ...this.unlisted.get(from)];
    if (own.length > 0) return own;
    const contexts = this.contexts.get(from);
    return candidates.filter((file) => contexts.some((context) => context.has(file)));
  }

  /** Reads no further than the last of them, as most files are asked for nothing else. */
  private includesIn(path: string, text: string): Included[] {
    if (this.isPython(path)) return [];
    const head = (): string => text.slice(0, endOfLastMatch(/#\s*include.*/g, text));
    const { includes } = this.edited.has(path) ? this.directives.get(path) : readDirectives(path, head());
    return includes.map(({ target, quoted, isForRocm }) => ({ target: interned(target), quoted, isForRocm }));
  }

  private resolve(from: string, { target, quoted }: Included): string | undefined {
    const beside = joined(from.slice(0, from.lastIndexOf("/")), target);
    const candidates = this.index.files(keys.file(fileName(target)));
    const exists = (path: string): boolean => candidates.includes(path) || this.text.get(path) !== undefined;
    if (quoted && exists(beside)) return interned(beside);
    for (const folder of [...this.includePaths, ...(this.reader.includeFolders?.(from) ?? [])]) {
      // The toolkit's own headers say nothing that the catalog does not.
      const path = posix.join(folder, target);
      if (exists(path) && (candidates.includes(path) || !exists(posix.join(folder, TOOLKIT_HEADER)))) return path;
    }
    // A bundled library may have a `math.h` of its own, which is not on the path of other code.
    if (!quoted && C_HEADER.test(target)) return undefined;
    const suffix = joined("", target);
    const matches = candidates.filter((path) => path.endsWith(suffix) && path !== from);
    if (matches.length > 0 || !UNUSUAL_EXTENSION.test(target)) return nearestFirst(from, matches)[0];
    return this.usualPlaces(from, target).find(exists);
  }

  /** For a file that the index leaves out: the folders above the includer and their `include`s, nearest first. */
  private usualPlaces(from: string, target: string): string[] {
    const above = foldersOf(from).map((_, at, names) => names.slice(0, names.length - at).join("/"));
    return above
      .filter((folder) => `${folder}/`.startsWith(`${this.root}/`))
      .flatMap((folder) => [joined(folder, target), joined(`${folder}/include`, target)]);
  }

  private findContexts(header: string): ReadonlySet<string>[] {
    const above = new Set([header]);
    for (const path of above) {
      for (const includer of this.includers.get(path)) if (above.size <= MAX_INCLUDERS) above.add(includer);
    }
    above.delete(header);
    return [...above].map((path) => this.included.get(path));
  }
}
