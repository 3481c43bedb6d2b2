import { groupBy } from "../collections";
import { haveSameItems, type Dependencies, type Table } from "../memo";
import { languageOf, type Language, type SourceReader, type Span } from "../source";
import { carryOverDirectives, carryOverOutline, type TextChange } from "../syntax/carry-over";
import type { Directives } from "../syntax/directives";

import type { FunctionOutline, Outline } from "../syntax/outline-types";

import type { FileStore, Readings } from "./file-store";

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

  private readonly languages: Table<string, Language>;
  private readonly functionsByName: Table<string, ReadonlyMap<string, readonly FunctionOutline[]>>;
  /** Reading it brings the file's spans up to date, and makes no reader stale. */
  private readonly settled: Table<string, void>;
  private readonly derivedSpans = new WeakMap<FunctionOutline, () => readonly Span[]>();
  private readonly edited = new Set<string>();

  constructor(
    protected readonly reader: SourceReader,
    private readonly dependencies: Dependencies,
    store: FileStore,
  ) {
    this.text = dependencies.table((path) => reader.read(path));
    this.languages = dependencies.table((path) => languageOf(reader, path));
    this.directives = this.readings(store.directives, carryOverDirectives);
    this.outline = this.readings(store.outlines, (before, after, change) =>
      carryOverOutline(before, after, change, (outline) => this.derivedSpans.get(outline)?.() ?? []),
    );
    this.declarations = dependencies.table((path) => {
      const { classes, aliases, prototypes, globals } = this.outline.get(path);
      return { classes, aliases, prototypes, globals };
    }, areSameDeclarations);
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
  }

  isPython(path: string): boolean {
    return this.languages.get(path) === "python";
  }

  isC(path: string): boolean {
    return this.languages.get(path) === "c";
  }

  /** The whole text of the function's file, for a reader that looks only at the function. */
  textAround({ span: { path } }: FunctionOutline): string {
    this.settled.get(path);
    return this.reader.read(path) ?? "";
  }

  /** The spans move with the function when the text above it is edited. */
  moveAlong(outline: FunctionOutline, findSpans: () => readonly Span[]): void {
    let spans: readonly Span[] | undefined;
    this.derivedSpans.set(outline, () => (spans ??= findSpans()));
  }

  textMatches(path: string, test: (text: string) => boolean): boolean {
    return this.ask(path, () => test(this.text.get(path) ?? ""));
  }

  spells(path: string, word: string): boolean {
    return this.textMatches(path, (text) => text.includes(word));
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

  /** Remembering each question costs memory, which pays only for a file that is being edited. */
  private ask<Answer>(path: string, question: () => Answer, isSame?: (one: Answer, other: Answer) => boolean): Answer {
    return this.edited.has(path) ? this.dependencies.narrow(question, isSame) : question();
  }

  private readings<Value>(
    readings: Readings<Value>,
    carryOver: (before: Value, after: Value, change: TextChange) => Value,
  ): Table<string, Value> {
    return this.dependencies.table((path) =>
      readings.read(path, this.isPython(path) ? "" : (this.text.get(path) ?? ""), carryOver),
    );
  }
}
