import { dictionary, type Dictionary } from "./remember";
import { Results, type ResultsByObject } from "./results";

/** A cached result, or an input such as a file's text. It knows what it was computed from. */
class Entry<Key, Value> {
  value: Value | undefined;
  inputs: readonly Entry<unknown, unknown>[] = NO_INPUTS;
  /** The revision in which it was last known to be right; `NEVER` if it has to be computed. */
  verifiedAt = NEVER;
  changedAt = NEVER;
  /** It has been invalidated, as the text of an open file is at each key. */
  isEdited = false;
  /** It is edited, or was computed from something that is. */
  isVolatile = false;
  volatileInputs: readonly Entry<unknown, unknown>[] = NO_INPUTS;
  /** The computation that read it last, which need not record it again. */
  lastReading = 0;

  constructor(
    readonly key: Key,
    readonly definition: Definition<Key, Value>,
  ) {}
}

interface Definition<Key, Value> {
  compute(key: Key, before: Value | undefined): Value;
  isSame(before: Value, after: Value): boolean;
}

const NEVER = -1;
const NO_INPUTS: readonly never[] = [];

export interface Table<Key, Value> {
  get(key: Key): Value;
  /** For a result that was computed from something outside the tables, which has changed. */
  invalidate(key: Key): void;
  /** Frees a result, unless another was computed from it. Not for a table that is ever invalidated. */
  forget(key: Key): void;
}

/** Stands for a result that is undefined. */
const NOTHING = Symbol("nothing");

/** For files that never change, where a result needs no record of what it was computed from. */
class FinalTable<Key, Value> implements Table<Key, Value> {
  constructor(
    private readonly results: Results<Key, Value | typeof NOTHING>,
    private readonly compute: Definition<Key, Value>["compute"],
  ) {}

  get(key: Key): Value {
    const known = this.results.get(key);
    if (known !== undefined) return (known === NOTHING ? undefined : known) as Value;
    const value = this.compute(key, undefined);
    this.results.set(key, value === undefined ? NOTHING : value);
    return value;
  }

  invalidate(): never {
    throw new Error("a file changed in a project that was opened for one scan");
  }

  forget(key: Key): void {
    this.results.set(key, undefined);
  }
}

/** The results that a scan keeps when it forgets the rest, by the question that they answer. */
export type LastingResults = Map<string, Dictionary<unknown>>;

/**
 * Records what each cached result looked up, failed lookups too. After a change, a result is computed again only if one
 * of its inputs has come out differently.
 */
export class Dependencies {
  private readonly results: ResultsByObject = new WeakMap();
  private revision = 0;
  /** When something was last invalidated for the first time. Since then, only volatile results can have gone stale. */
  private widenedAt = 0;
  private readings = 0;
  private reading = 0;
  private inputs: Entry<unknown, unknown>[] | undefined;

  /** `lasting` is given where no file will change, and so what was looked up need not be kept. */
  constructor(private readonly lasting?: LastingResults) {}

  /** Where `isSame` holds of a result and its successor, the first is kept, and so is all that was computed from it. */
  table<Key, Value>(
    compute: (key: Key, before: Value | undefined) => Value,
    isSame: (before: Value, after: Value) => boolean = Object.is,
  ): Table<Key, Value> {
    if (this.lasting) return new FinalTable<Key, Value>(new Results(this.results), compute);
    const entries = new Results<Key, Entry<Key, Value>>(this.results);
    const definition = { compute, isSame };
    const add = (key: Key): Entry<Key, Value> => {
      const entry = new Entry(key, definition);
      entries.set(key, entry);
      return entry;
    };
    return {
      get: (key) => this.read(entries.get(key) ?? add(key)),
      forget: (key) => entries.set(key, undefined),
      invalidate: (key) => {
        const entry = entries.get(key);
        if (!entry) return;
        entry.verifiedAt = NEVER;
        this.revision++;
        if (!entry.isEdited) this.widenedAt = this.revision;
        entry.isEdited = true;
      },
    };
  }

  /** A table whose results outlast a scan's forgetting, and so must be small, plain data. `question` names it. */
  lastingTable<Value>(
    question: string,
    compute: (name: string) => Value,
    isSame?: (before: Value, after: Value) => boolean,
  ): Table<string, Value> {
    if (!this.lasting) return this.table(compute, isSame);
    const known = this.lasting.get(question) ?? dictionary();
    this.lasting.set(question, known);
    return new FinalTable(new Results<string, Value>(this.results, known as Dictionary<Value>), compute);
  }

  /** As `forget` in every table. */
  forgetAbout(key: object): void {
    this.results.delete(key);
  }

  /** Makes the result being computed depend on this answer alone, not on all that was read to find it. */
  narrow<Value>(compute: () => Value, isSame: (before: Value, after: Value) => boolean = Object.is): Value {
    return this.read(new Entry(undefined, { compute, isSame }));
  }

  /** A table of one entry. */
  cell<Value>(compute: () => Value): () => Value {
    const entry = new Entry<undefined, Value>(undefined, { compute, isSame: Object.is });
    return () => this.read(entry);
  }

  private read<Key, Value>(entry: Entry<Key, Value>): Value {
    // Recorded first, as a reader that survives an exception from it depends on it too.
    if (entry.lastReading !== this.reading) this.inputs?.push(entry);
    if (entry.verifiedAt !== this.revision) this.refresh(entry);
    entry.lastReading = this.reading;
    return entry.value as Value;
  }

  private refresh(entry: Entry<unknown, unknown>): void {
    const isSettled = entry.verifiedAt >= this.widenedAt;
    if (entry.isVolatile || !isSettled) {
      const isRight = this.areUnchanged(isSettled ? entry.volatileInputs : entry.inputs, entry.verifiedAt);
      if (!isRight) this.compute(entry);
      if (!isRight || !isSettled) this.noteVolatility(entry);
    }
    entry.verifiedAt = this.revision;
  }

  private noteVolatility(entry: Entry<unknown, unknown>): void {
    const inputs = this.revision > 0 ? entry.inputs.filter((input) => input.isVolatile) : NO_INPUTS;
    entry.volatileInputs = inputs.length > 0 ? inputs.slice() : NO_INPUTS;
    entry.isVolatile = entry.isEdited || inputs.length > 0;
  }

  /** In the order of reading, so that nothing is computed for a key that an earlier input no longer gives. */
  private areUnchanged(inputs: readonly Entry<unknown, unknown>[], verifiedAt: number): boolean {
    if (verifiedAt === NEVER) return false;
    for (const input of inputs) {
      if (input.verifiedAt !== this.revision) {
        try {
          this.refresh(input);
        } catch {
          // The reader meets the exception itself when it runs again.
          return false;
        }
      }
      if (input.changedAt > verifiedAt) return false;
    }
    return true;
  }

  private compute(entry: Entry<unknown, unknown>): void {
    const { inputs, reading } = this;
    const { definition, changedAt } = entry;
    this.inputs = [];
    this.reading = ++this.readings;
    entry.verifiedAt = entry.changedAt = NEVER;
    // It stays so if it throws, as what it read is not kept then.
    entry.isVolatile = true;
    try {
      const value = definition.compute(entry.key, entry.value);
      const isSame = changedAt !== NEVER && definition.isSame(entry.value, value);
      if (!isSame) entry.value = value;
      entry.changedAt = isSame ? changedAt : this.revision;
      entry.inputs = this.inputs.length > 0 ? this.inputs.slice() : NO_INPUTS;
    } finally {
      this.inputs = inputs;
      this.reading = reading;
    }
  }
}

/** For a table of lists. */
export function haveSameItems<Item>(before: Iterable<Item>, after: Iterable<Item>): boolean {
  if (before === after) return true;
  const other = [...after];
  let at = 0;
  for (const item of before) if (at === other.length || item !== other[at++]) return false;
  return at === other.length;
}
