import areEqual from "fast-deep-equal/es6";
import { groupBy } from "../base/collections";
import { haveSameItems, type Dependencies, type Table } from "../base/memo";
import { languageOf, type Language, type SourceReader } from "../base/source";
import { CppFunction, type Outline } from "../syntax/cpp-function";
import type { Directives } from "../syntax/directives";
import { readOutline } from "../syntax/outline";
import type { Alias, ClassOutline, FunctionOutline } from "../syntax/outline-types";
import type { Earlier, FileStore, Readings } from "./file-store";
import { EditedOutlines, rereadDirectives } from "./rereading";

export type Declarations = Omit<Outline, "functions" | "isWellBracketed">;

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

  /** Another object after each change to the file, and got without reading it. */
  private readonly versions: Table<string, object>;
  private readonly languages: Table<string, Language>;
  private readonly spellings: Table<string, Table<string, boolean>>;
  private readonly namesakes: FunctionSearch;
  private readonly mentioners: FunctionSearch;
  private readonly typesByName: Table<string, ReadonlyMap<string, readonly (ClassOutline | Alias)[]>>;
  /** Reading it brings the file's spans up to date, and makes no reader stale. */
  private readonly settled: Table<string, void>;

  constructor(
    protected readonly reader: SourceReader,
    private readonly dependencies: Dependencies,
    private readonly store: FileStore,
  ) {
    this.text = dependencies.table((path) => reader.read(path));
    this.versions = dependencies.table(() => ({}));
    this.languages = dependencies.table((path) => languageOf(reader, path));
    this.edits = new EditedOutlines((outline) =>
      dependencies.cell(() => {
        this.outline.get(outline.span.path);
        return outline.wording;
      }),
    );
    this.directives = this.readings(store.directives, rereadDirectives);
    this.outline = this.readings(store.outlines, (path, text, earlier) =>
      this.edited.has(path) && !this.isPython(path) ? this.edits.read(path, text, earlier) : readOutline(path, text),
    );
    this.declarations = dependencies.table((path) => {
      const { classes, aliases, prototypes, globals } = this.outline.get(path);
      return { classes, aliases, prototypes, globals };
    }, areSameDeclarations);
    this.spellings = dependencies.table((path) => dependencies.table((word) => this.holds(path, word)));
    const byName = dependencies.table((path: string) => groupBy(this.outline.get(path).functions, ({ name }) => name));
    this.namesakes = this.shared((path, name) => byName.get(path).get(name) ?? []);
    this.mentioners = this.shared((path, name) =>
      this.outline.get(path).functions.filter(({ mentions }) => mentions.has(name)),
    );
    this.typesByName = dependencies.table((path) => {
      const { classes, aliases } = this.declarations.get(path);
      return groupBy([...classes, ...aliases], ({ name }) => name);
    });
    this.settled = dependencies.table((path) => {
      this.outline.get(path);
      this.directives.get(path);
    });
  }

  changed(path: string): void {
    this.edited.add(path);
    this.text.invalidate(path);
    this.languages.invalidate(path);
    this.versions.invalidate(path);
    this.store.fileChanged(path);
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
    this.settled.get(path);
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
    return this.dependencies.table((path) => {
      this.versions.get(path);
      return this.store.answer(path, question, (text) => find(path, text));
    }, isSame);
  }

  textMatches(path: string, test: (text: string) => boolean): boolean {
    return this.ask(path, () => test(this.text.get(path) ?? ""));
  }

  spells(path: string, word: string): boolean {
    return this.spellings.get(path).get(word);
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
