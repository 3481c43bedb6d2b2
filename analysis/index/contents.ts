import areEqual from "fast-deep-equal/es6";
import { groupBy } from "../base/collections";
import { digestOf } from "../base/digest";
import { OF_ONE_FILE, SEPARATOR } from "../base/lookups";
import { haveSameItems, type Dependencies, type Table } from "../base/memo";
import { languageOf, type Language, type SourceReader } from "../base/source";
import { CppFunction, type Outline } from "../syntax/cpp-function";
import type { Directives } from "../syntax/directives";
import { readOutline } from "../syntax/outline";
import type { Alias, ClassOutline, FunctionOutline } from "../syntax/outline-types";
import type { Earlier, FileStore, Readings } from "./file-store";
import { EditedOutlines, rereadDirectives } from "./rereading";
import { skeletonOf } from "./skeleton";

export type Declarations = Omit<Outline, "functions" | "isWellBracketed">;

/** A digest of all but the functions' bodies. */
const SKELETON = `${OF_ONE_FILE}skeleton`;

type FunctionSearch = (path: string, name: string) => readonly FunctionOutline[];

function areSameDeclarations(before: Declarations, after: Declarations): boolean {
  const lists = ["aliases", "prototypes", "globals"] as const;
  return haveSameItems(before.classes, after.classes) && lists.every((list) => before[list] === after[list]);
}

/**
 * What each file holds. `text` and `outline` change with every keystroke, so work on one function asks the narrower
 * questions, whose answers mostly stay.
 */
export class Contents {
  readonly text: Table<string, string | undefined>;
  readonly directives: Table<string, Directives>;
  readonly outline: Table<string, Outline>;
  readonly declarations: Table<string, Declarations>;
  /** The files that have changed since the project was opened, and so are likely to again. */
  readonly edited = new Set<string>();
  readonly edits: EditedOutlines;
  readonly spells: (path: string, word: string) => boolean;

  /** Another object after each change to the file, and got without reading it. */
  private readonly versions: Table<string, object>;
  private readonly languages: Table<string, Language>;
  private readonly skeletons: Table<string, string>;
  private readonly namesakes: FunctionSearch;
  private readonly mentioners: FunctionSearch;
  private readonly typesByName: Table<string, ReadonlyMap<string, readonly (ClassOutline | Alias)[]>>;
  /** Brings the file's spans up to date, and makes no reader stale. */
  private readonly settle: (path: string) => void;

  constructor(
    protected readonly reader: SourceReader,
    private readonly dependencies: Dependencies,
    private readonly store: FileStore,
  ) {
    this.text = dependencies.lookupTable((path) => reader.read(path));
    this.versions = dependencies.lookupTable(() => ({}));
    this.languages = dependencies.lastingTable(`${OF_ONE_FILE}language`, (path) => {
      this.versions.get(path);
      return languageOf(reader, path);
    });
    this.edits = new EditedOutlines((outline) =>
      dependencies.cell(() => {
        this.outline.get(outline.span.path);
        return outline.wording;
      }),
    );
    this.skeletons = dependencies.lastingTable(SKELETON, (path) =>
      digestOf(skeletonOf(this.text.get(path) ?? "", this.outline.get(path))),
    );
    this.directives = this.outsideBodies(this.readings(store.directives, rereadDirectives));
    this.outline = this.readings(store.outlines, (path, text, earlier) =>
      this.edited.has(path) && !this.isPython(path) ? this.edits.read(path, text, earlier) : readOutline(path, text),
    );
    const declarations = dependencies.table((path: string): Declarations => {
      const { classes, aliases, prototypes, globals } = this.outline.get(path);
      return { classes, aliases, prototypes, globals };
    }, areSameDeclarations);
    this.declarations = this.outsideBodies(declarations);
    const spellings = dependencies.table((path: string) =>
      dependencies.table((word: string) => this.holds(path, word)),
    );
    this.spells = this.ofName("spelling", (path, word) => spellings.get(path).get(word), Boolean);
    const byName = dependencies.table((path: string) => groupBy(this.outline.get(path).functions, ({ name }) => name));
    this.namesakes = this.functionSearch("functions named", (path, name) => byName.get(path).get(name) ?? []);
    this.mentioners = this.functionSearch("functions mentioning", (path, name) =>
      this.outline.get(path).functions.filter(({ mentions }) => mentions.has(name)),
    );
    this.typesByName = dependencies.table((path) => {
      const { classes, aliases } = this.declarations.get(path);
      return groupBy([...classes, ...aliases], ({ name }) => name);
    });
    const settled = dependencies.table((path: string) => {
      this.outline.get(path);
      this.directives.get(path);
    });
    this.settle = dependencies.vouchedFor(SKELETON, (path: string) => settled.get(path));
  }

  changed(path: string): void {
    this.edited.add(path);
    this.text.invalidate(path);
    this.versions.invalidate(path);
    this.store.fileChanged(path);
  }

  /** As `edited` tells, for a result that must follow the first edit. */
  isUnedited(path: string): boolean {
    this.versions.get(path);
    return !this.edited.has(path);
  }

  isPython(path: string): boolean {
    return this.languages.get(path) === "python";
  }

  isC(path: string): boolean {
    return this.languages.get(path) === "c";
  }

  /** The whole text of the function's file, for a reader that looks only at the function. */
  textAround(outline: FunctionOutline): string {
    const { path } = outline.span;
    // Whoever was handed the function rests on its text already.
    this.settle(path);
    if (outline instanceof CppFunction) outline.onBodyRead?.();
    return this.reader.read(path) ?? "";
  }

  /**
   * A table of answers that the file's own text decides, and that outlast a scan's forgetting. `question` names it,
   * and an answer must hold no part of the text.
   */
  lasting<Answer>(
    question: string,
    find: (path: string, text: string) => Answer,
    isSame?: (one: Answer, other: Answer) => boolean,
  ): Table<string, Answer> {
    const answer = (path: string): Answer => {
      this.versions.get(path);
      return this.store.answer(path, question, (text) => find(path, text));
    };
    return this.dependencies.lastingTable(`${OF_ONE_FILE}${question}`, answer, isSame);
  }

  textMatches(path: string, test: (text: string) => boolean): boolean {
    return this.ask(path, () => test(this.text.get(path) ?? ""));
  }

  functionsNamed(path: string, name: string): readonly FunctionOutline[] {
    return this.namesakes(path, name);
  }

  typesNamed(path: string, name: string): readonly (ClassOutline | Alias)[] {
    return this.typesByName.get(path).get(name) ?? [];
  }

  functionsWhere(path: string, test: (outline: FunctionOutline) => boolean): readonly FunctionOutline[] {
    return this.ask(path, () => this.outline.get(path).functions.filter(test), haveSameItems);
  }

  functionsMentioning(path: string, name: string): readonly FunctionOutline[] {
    return this.spells(path, name) ? this.mentioners(path, name) : [];
  }

  /** Declaring one thing then concerns only those who ask about it. */
  declared<Answer>(path: string, find: (declarations: Declarations) => Answer): Answer {
    return this.ask(path, () => find(this.declarations.get(path)), areEqual);
  }

  private holds(path: string, word: string): boolean {
    return this.text.get(path)?.includes(word) ?? false;
  }

  /** Remembering each question costs memory, which pays only for a file that is being edited. */
  private ask<Answer>(path: string, question: () => Answer, isSame?: (one: Answer, other: Answer) => boolean): Answer {
    return this.edited.has(path) ? this.dependencies.narrow(question, isSame) : question();
  }

  /** For what no function's body has a part in. A file is not outlined only for that. */
  private outsideBodies<Value>(table: Table<string, Value>): Table<string, Value> {
    const vouched = this.dependencies.vouchedFor(SKELETON, (path: string) => table.get(path));
    return { ...table, get: (path) => (this.store.outlines.has(path) ? vouched(path) : table.get(path)) };
  }

  /** In a scan, the reader rests on the description of the answer, not on the whole file. */
  private ofName<Answer>(
    question: string,
    find: (path: string, name: string) => Answer,
    describe: (answer: Answer, path: string) => unknown,
  ): (path: string, name: string) => Answer {
    this.dependencies.lastingTable(`${OF_ONE_FILE}${question}`, (key) => {
      const [path = "", name = ""] = key.split(SEPARATOR);
      return describe(find(path, name), path);
    });
    return this.dependencies.vouchedFor(`${OF_ONE_FILE}${question}`, find);
  }

  private functionSearch(question: string, search: FunctionSearch): FunctionSearch {
    return this.ofName(question, this.shared(search), (found, path) => {
      const text = this.text.get(path) ?? "";
      const bodies = found.map(({ span }) => text.slice(span.start, span.end));
      return found.length > 0 && digestOf([this.skeletons.get(path), ...bodies].join(SEPARATOR));
    });
  }

  /** As `ask`, with one answer for all who ask about a name. */
  private shared(search: FunctionSearch): FunctionSearch {
    const { dependencies } = this;
    const answers = dependencies.table((path: string) =>
      dependencies.table((name: string) => search(path, name), haveSameItems),
    );
    return (path, name) => (this.edited.has(path) ? answers.get(path).get(name) : search(path, name));
  }

  private readings<Value>(
    readings: Readings<Value>,
    read: (path: string, text: string, earlier: Earlier<Value> | undefined) => Value,
  ): Table<string, Value> {
    return this.dependencies.table((path) => {
      const text = this.isPython(path) ? "" : (this.text.get(path) ?? "");
      return readings.read(path, text, (earlier) => read(path, text, earlier));
    });
  }
}
