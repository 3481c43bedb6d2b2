import type { LastingResults } from "../base/memo";
import { languageOf, type SourceReader } from "../base/source";
import { changeBetween, type TextChange } from "../base/text-change";
import type { Outline } from "../syntax/cpp-function";
import type { Directives } from "../syntax/directives";
import { NameStore } from "./name-index";
import type { SummaryStore } from "./summary-store";

interface Reading<Value> {
  readonly text: string;
  readonly value: Value;
}

/** What was made of a file before, and how its text has changed since. */
export interface Earlier<Value> extends Reading<Value> {
  readonly change: TextChange;
}

/** What was last made of each file's text. */
export class Readings<Value> {
  /** How much text was read afresh since the last sweep. */
  freshLength = 0;
  private recent = new Map<string, Reading<Value>>();
  private older = new Map<string, Reading<Value>>();

  has(path: string): boolean {
    return this.recent.has(path) || this.older.has(path);
  }

  read(path: string, text: string, make: (earlier: Earlier<Value> | undefined) => Value): Value {
    const last = this.recent.get(path) ?? this.older.get(path);
    let value = last?.text === text ? last.value : undefined;
    if (value === undefined) {
      this.freshLength += text.length;
      value = make(last && { ...last, change: changeBetween(last.text, text) });
    }
    this.recent.set(path, { text, value });
    return value;
  }

  forget(path: string): void {
    this.recent.delete(path);
    this.older.delete(path);
  }

  /** Drops what was not asked for since the last sweep. */
  sweep(): void {
    [this.older, this.recent, this.freshLength] = [this.recent, new Map<string, Reading<Value>>(), 0];
  }
}

/** What is read from single files. It is costly and much shared, so it stays when a scan forgets the rest. */
export class FileStore {
  readonly names: NameStore;
  readonly directives = new Readings<Directives>();
  readonly outlines = new Readings<Outline>();
  readonly results: LastingResults = new Map();
  summaries: SummaryStore | undefined;

  /** Small answers about a file's text, by its path and the question. They spare a scan reading it again. */
  private readonly answers = new Map<string, Map<string, unknown>>();

  /** `model` is a store of the same files, whose index need not be built again. */
  constructor(
    private readonly reader: SourceReader,
    model?: FileStore,
  ) {
    const read: SourceReader["read"] = (path) => (languageOf(reader, path) === "python" ? undefined : this.skim(path));
    const indexKeys: SourceReader["indexKeys"] = (path) => reader.indexKeys?.(path);
    this.names = new NameStore({ list: () => reader.list(), read, indexKeys }, model?.names);
  }

  answer<Answer>(path: string, question: string, find: (text: string) => Answer): Answer {
    const known = this.answers.get(path) ?? new Map<string, unknown>();
    this.answers.set(path, known);
    if (!known.has(question)) known.set(question, find(this.skim(path) ?? ""));
    return known.get(question) as Answer;
  }

  fileChanged(path: string): void {
    this.answers.delete(path);
  }

  holds(path: string): boolean {
    return this.directives.has(path) || this.outlines.has(path);
  }

  /** The outlines of `edited` files are tied to the project that read them. */
  sweep(edited: Iterable<string>): void {
    for (const path of edited) this.outlines.forget(path);
    this.directives.sweep();
    this.outlines.sweep();
  }

  private skim(path: string): string | undefined {
    return this.reader.skim ? this.reader.skim(path) : this.reader.read(path);
  }
}
