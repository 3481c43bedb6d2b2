import { groupBy } from "../collections";
import { haveSameItems, type Dependencies, type Table } from "../memo";
import { languageOf, type Language, type SourceReader, type Span } from "../source";
import { Anchors, carryOverDirectives, carryOverOutline } from "../syntax/carry-over";
import type { CppFunction } from "../syntax/cpp-function";
import type { Directives } from "../syntax/directives";

import type { FunctionOutline, Outline } from "../syntax/outline-types";

import type { Earlier, FileStore, Readings } from "./file-store";

export type Declarations = Omit<Outline, "functions">;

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

  /** Another object after each change to the file, and got without reading it. */
  private readonly versions: Table<string, object>;
  private readonly languages: Table<string, Language>;
  private readonly spellings: Table<string, Table<string, boolean>>;
  private readonly functionsByName: Table<string, ReadonlyMap<string, readonly FunctionOutline[]>>;
  /** Reading it brings the file's spans up to date, and makes no reader stale. */
  private readonly settled: Table<string, void>;
  private readonly derivedSpans = new WeakMap<FunctionOutline, () => readonly Span[]>();
  private readonly anchors = new Map<string, Anchors>();
  private readonly bodyReaders = new WeakMap<FunctionOutline, () => unknown>();

  constructor(
    protected readonly reader: SourceReader,
    private readonly dependencies: Dependencies,
    private readonly store: FileStore,
  ) {
    this.text = dependencies.table((path) => reader.read(path));
    this.versions = dependencies.table(() => ({}));
    this.languages = dependencies.table((path) => languageOf(reader, path));
    this.directives = this.readings(store.directives, (_, after, earlier) =>
      earlier ? carryOverDirectives(earlier.value, after, earlier.change) : after,
    );
    this.outline = this.readings(store.outlines, (path, after, earlier) => this.finishOutline(path, after, earlier));
    this.declarations = dependencies.table((path) => {
      const { classes, aliases, prototypes, globals } = this.outline.get(path);
      return { classes, aliases, prototypes, globals };
    }, areSameDeclarations);
    this.spellings = dependencies.table((path) => dependencies.table((word) => this.holds(path, word)));
    this.functionsByName = dependencies.table((path) => groupBy(this.outline.get(path).functions, ({ name }) => name));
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
    this.bodyReaders.get(outline)?.();
    return this.reader.read(path) ?? "";
  }

  /** The spans move with the function when the text above it is edited. */
  moveAlong(outline: FunctionOutline, findSpans: () => readonly Span[]): void {
    let spans: readonly Span[] | undefined;
    this.derivedSpans.set(outline, () => (spans ??= findSpans()));
  }

  /** A span for a result that may outlast the function's syntax tree. */
  anchor(span: Span): Span {
    return this.anchors.get(span.path)?.at(span) ?? span;
  }

  /**
   * A table of answers that the file's own text decides, and that outlast a scan's forgetting. `question` names it,
   * and an answer must hold no part of the text.
   */
  protected lasting<Answer>(
    question: string,
    find: (path: string, text: string) => Answer,
    isSame?: (one: Answer, other: Answer) => boolean,
  ): Table<string, Answer> {
    return this.dependencies.table((path) => {
      this.versions.get(path);
      return this.store.answer(path, question, () => find(path, this.skim(path)));
    }, isSame);
  }

  private skim(path: string): string {
    return (this.reader.skim ? this.reader.skim(path) : this.reader.read(path)) ?? "";
  }

  textMatches(path: string, test: (text: string) => boolean): boolean {
    return this.ask(path, () => test(this.text.get(path) ?? ""));
  }

  spells(path: string, word: string): boolean {
    // After an edit the same questions come again, of files that it left alone.
    return this.edited.size > 0 ? this.spellings.get(path).get(word) : this.holds(path, word);
  }

  functionsNamed(path: string, name: string): readonly FunctionOutline[] {
    return this.ask(path, () => this.functionsByName.get(path).get(name) ?? [], haveSameItems);
  }

  functionsWhere(path: string, test: (outline: FunctionOutline) => boolean): readonly FunctionOutline[] {
    return this.ask(path, () => this.outline.get(path).functions.filter(test), haveSameItems);
  }

  functionsMentioning(path: string, name: string): readonly FunctionOutline[] {
    return this.spells(path, name) ? this.functionsWhere(path, ({ mentions }) => mentions.has(name)) : [];
  }

  private holds(path: string, word: string): boolean {
    return this.text.get(path)?.includes(word) ?? false;
  }

  /** Remembering each question costs memory, which pays only for a file that is being edited. */
  private ask<Answer>(path: string, question: () => Answer, isSame?: (one: Answer, other: Answer) => boolean): Answer {
    return this.edited.has(path) ? this.dependencies.narrow(question, isSame) : question();
  }

  private finishOutline(path: string, after: Outline, earlier: Earlier<Outline> | undefined): Outline {
    if (this.edited.has(path) && !this.isPython(path)) {
      if (!this.anchors.has(path)) this.anchors.set(path, new Anchors());
      if (earlier) this.anchors.get(path)?.follow(earlier.change);
    }
    const outline = !earlier
      ? after
      : carryOverOutline(
          earlier.value,
          after,
          earlier.change,
          (one) => this.derivedSpans.get(one)?.() ?? [],
          (one) => this.bodyReaders.has(one),
        );
    // One that was carried over may have had readers that nobody recorded.
    if (this.edited.has(path))
      outline.functions.forEach((one, at) => one === after.functions[at] && this.recordBodyReaders(one));
    return outline;
  }

  private recordBodyReaders(outline: CppFunction): void {
    outline.onBodyRead = this.dependencies.cell(() => {
      this.outline.get(outline.span.path);
      return outline.wording;
    });
    this.bodyReaders.set(outline, outline.onBodyRead);
  }

  private readings<Value>(
    readings: Readings<Value>,
    finish: (path: string, value: Value, earlier: Earlier<Value> | undefined) => Value,
  ): Table<string, Value> {
    return this.dependencies.table((path) =>
      readings.read(path, this.isPython(path) ? "" : (this.text.get(path) ?? ""), (value, earlier) =>
        finish(path, value, earlier),
      ),
    );
  }
}
