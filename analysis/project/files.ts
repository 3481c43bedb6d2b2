import { posix } from "node:path";
import areEqual from "fast-deep-equal/es6";
import { haveSameItems, type Dependencies, type Table } from "../memo";
import { PythonFiles } from "../python/files";
import { detached, remembering } from "../remember";
import { languageOf, type SourceReader } from "../source";
import { readDirectives, type Include } from "../syntax/directives";
import { Contents } from "./contents";
import type { FileStore } from "./file-store";
import { fileName, keys, NameIndex } from "./name-index";

/** A header that hundreds of files include learns nothing more from the rest of them. */
const MAX_INCLUDERS = 8;

const CUDA_TEXT =
  /\b(?:pfn_)?(?:cu[A-Z]|cu(?:da|blas|dnn|sparse|solver|fft|rand|tensor)|nccl|nv(?:rtc|ml|jpeg|shmem|Jit)|npp)\w*\s*\(/;

type Included = Pick<Include, "target" | "quoted">;

export function isHeader(path: string): boolean {
  return !/\.(?:c|cc|cpp|cxx|cu|c\+\+)$/i.test(path);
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
  return paths.toSorted((one, other) => distance(from, one) - distance(from, other));
}

/** The project's files, and which of them each one can see, with no build. */
export class Files extends Contents {
  readonly index: NameIndex;
  readonly python: PythonFiles;
  /** All that a file includes, directly or not, in order, starting with itself. */
  readonly included: Table<string, ReadonlySet<string>>;
  /** The files that include a header directly, nearest first. */
  readonly includers: Table<string, readonly string[]>;
  /** For each nearby source file that includes a header, all that it includes. */
  readonly contexts: Table<string, readonly ReadonlySet<string>[]>;
  /** The included files that the index does not cover. */
  readonly unlisted: Table<string, readonly string[]>;
  readonly spellsCudaCall: Table<string, boolean>;
  readonly spellsLaunch: Table<string, boolean>;
  private readonly direct: Table<string, readonly string[]>;

  constructor(
    reader: SourceReader,
    dependencies: Dependencies,
    private readonly includePaths: readonly string[],
    store: FileStore,
  ) {
    super(reader, dependencies, store);
    this.index = new NameIndex(store.names, dependencies);
    this.python = new PythonFiles(
      () => reader.list().filter((path) => languageOf(reader, path) === "python"),
      dependencies,
    );
    this.spellsCudaCall = this.lasting("CUDA call", (_, text) => CUDA_TEXT.test(text));
    this.spellsLaunch = this.lasting("launch", (_, text) => text.includes("<<<"));
    const includes = this.lasting("includes", (path, text) => this.includesIn(path, text), areEqual);
    this.direct = dependencies.table(
      (path) => includes.get(path).flatMap((include) => this.resolve(path, include) ?? []),
      haveSameItems,
    );
    this.included = dependencies.table((path) => this.closure(path), haveSameItems);
    this.unlisted = dependencies.table(
      (path) => [...this.included.get(path)].filter((file) => !this.index.has(file)),
      haveSameItems,
    );
    this.includers = dependencies.table(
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

  /** The files that may define a name and that `from` includes; failing those, the ones that its includers do. */
  inReach(from: string, key: string): string[] {
    const candidates = this.index.files(key);
    const included = this.included.get(from);
    const own = [...candidates.filter((file) => included.has(file)), ...this.unlisted.get(from)];
    if (own.length > 0 || candidates.length === 0) return own;
    const contexts = this.contexts.get(from);
    return candidates.filter((file) => contexts.some((context) => context.has(file)));
  }

  /** The words in the macros and functions of this name, in the files that `among` picks from those that may define it. */
  wordsInDefinitions(name: string, among: (paths: readonly string[]) => readonly string[]): string[] {
    const defining = (key: string): readonly string[] => among(this.index.files(key));
    const macros = defining(keys.macro(name)).flatMap((path) => this.directives.get(path).macros.get(name) ?? []);
    const functions = defining(keys.function(name)).flatMap((path) => this.functionsNamed(path, name));
    return [
      ...macros.flatMap(({ body }) => body.map(({ text }) => text)),
      ...functions.flatMap(({ mentions }) => [...mentions]),
    ];
  }

  /** Reads no further than the last of them, as most files are asked for nothing else. */
  private includesIn(path: string, text: string): Included[] {
    const end = [...text.matchAll(/#\s*include.*/g)].map(({ 0: line, index }) => index + line.length).at(-1) ?? 0;
    const { includes } = readDirectives(path, this.isPython(path) ? "" : text.slice(0, end));
    return includes.map(({ target, quoted }) => ({ target: detached(target), quoted }));
  }

  private resolve(from: string, { target, quoted }: Included): string | undefined {
    const beside = posix.join(posix.dirname(from), target);
    const candidates = this.index.files(keys.file(fileName(target)));
    const exists = (path: string): boolean => candidates.includes(path) || this.text.get(path) !== undefined;
    if (quoted && exists(beside)) return beside;
    for (const folder of [...this.includePaths, ...(this.reader.includeFolders?.(from) ?? [])]) {
      // The toolkit's own headers say nothing that the catalog does not.
      const path = posix.join(folder, target);
      if (exists(path) && (candidates.includes(path) || !exists(posix.join(folder, "cuda_runtime_api.h")))) return path;
    }
    const suffix = `/${posix.normalize(target).replace(/^(?:\.\.\/)+/, "")}`;
    const matches = candidates.filter((path) => path.endsWith(suffix) && path !== from);
    return nearestFirst(from, matches)[0];
  }

  private closure(start: string): Set<string> {
    const seen = new Set<string>();
    const pending = [start];
    for (let path = pending.pop(); path !== undefined; path = pending.pop()) {
      if (seen.has(path)) continue;
      seen.add(path);
      pending.push(...this.direct.get(path).toReversed());
    }
    return seen;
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
