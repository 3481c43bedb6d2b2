import { interned } from "./remember";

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

function isObject(key: unknown): key is object {
  return typeof key === "object" || typeof key === "function";
}

function ownCopy<Key>(key: Key): Key {
  return typeof key === "string" ? (interned(key) as Key) : key;
}

/** By the object that they are about, then by their table. They are held only as long as that object. */
type ResultsByObject = WeakMap<object, Map<object, Entry<unknown, unknown>>>;

class Entries<Key, Value> {
  private readonly byName = new Map<Key, Entry<Key, Value>>();

  /** `results` is shared by all tables. */
  constructor(private readonly results: ResultsByObject) {}

  get(key: Key): Entry<Key, Value> | undefined {
    return isObject(key) ? (this.results.get(key)?.get(this) as Entry<Key, Value> | undefined) : this.byName.get(key);
  }

  add(entry: Entry<Key, Value>): Entry<Key, Value> {
    const { key } = entry;
    if (!isObject(key)) this.byName.set(key, entry);
    else if (!this.results.get(key)?.set(this, entry)) this.results.set(key, new Map([[this, entry]]));
    return entry;
  }

  delete(key: Key): void {
    if (isObject(key)) this.results.get(key)?.delete(this);
    else this.byName.delete(key);
  }
}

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

  /** If `isFinal`, nothing is ever invalidated, and so what was looked up need not be kept. */
  constructor(private readonly isFinal = false) {}

  /** Where `isSame` holds of a result and its successor, the first is kept, and so is all that was computed from it. */
  table<Key, Value>(
    compute: (key: Key, before: Value | undefined) => Value,
    isSame: (before: Value, after: Value) => boolean = Object.is,
  ): Table<Key, Value> {
    const entries = new Entries<Key, Value>(this.results);
    const definition = { compute, isSame };
    return {
      get: (key) => this.read(entries.get(key) ?? entries.add(new Entry(ownCopy(key), definition))),
      forget: (key) => entries.delete(key),
      invalidate: (key) => {
        if (this.isFinal) throw new Error("a file changed in a project that was opened for one scan");
        const entry = entries.get(key);
        if (!entry) return;
        entry.verifiedAt = NEVER;
        this.revision++;
        if (!entry.isEdited) this.widenedAt = this.revision;
        entry.isEdited = true;
      },
    };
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
    this.inputs = this.isFinal ? undefined : [];
    this.reading = ++this.readings;
    entry.verifiedAt = entry.changedAt = NEVER;
    // It stays so if it throws, as what it read is not kept then.
    entry.isVolatile = true;
    try {
      const value = definition.compute(entry.key, entry.value);
      const isSame = changedAt !== NEVER && definition.isSame(entry.value, value);
      if (!isSame) entry.value = value;
      entry.changedAt = isSame ? changedAt : this.revision;
      entry.inputs = this.inputs?.length ? this.inputs.slice() : NO_INPUTS;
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
