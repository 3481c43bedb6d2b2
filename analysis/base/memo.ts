import { Interrupted } from "./interrupted";
import { addLookups, ANY_CHANGE, lookupOfQuestion, newOrigin, OF_ONE_FILE, SEPARATOR, type Origin } from "./lookups";
import { dictionary, type Dictionary } from "./remember";
import { Results, type ResultsByObject } from "./results";

/** A cached result, or an input such as a file's text. It knows what it was computed from. */
class Entry<Key, Value> implements Origin {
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
  lastReading = 0;
  lastSearch = 0;

  constructor(
    readonly key: Key,
    readonly definition: Definition<Key, Value>,
  ) {}

  get lookup(): string | undefined {
    const { isLookup, recordedAs } = this.definition;
    if (recordedAs !== undefined) return lookupOfQuestion(recordedAs, this.key as string);
    return isLookup ? (this.key as string) : undefined;
  }
}

interface Definition<Key, Value> {
  compute(key: Key, before: Value | undefined): Value;
  isSame(before: Value, after: Value): boolean;
  readonly isLookup?: boolean;
  /** The lasting question that is recorded in place of its inputs. */
  readonly recordedAs?: string;
}

const NEVER = -1;
const NO_INPUTS: readonly never[] = [];
/** Counted over all projects, as lasting results pass from one to the next. */
let readings = 0;

export interface Table<Key, Value> {
  get(key: Key): Value;
  /** For a result that was computed from something outside the tables, which has changed. */
  invalidate(key: Key): void;
  /** Frees a result, unless another was computed from it. Not for a table that is ever invalidated. */
  forget(key: Key): void;
}

/** For files that never change, where a result is never computed again. */
interface FinalResult<Value> {
  readonly value: Value;
  /** Undefined if it read nothing, or if it is a lasting answer that only others of that kind have read. */
  origin: Origin | undefined;
}

/** The results that a scan keeps when it forgets the rest, by the question that they answer. */
export type LastingResults = Map<string, Dictionary<unknown>>;

/**
 * Records what each cached result looked up, failed lookups too. After a change, a result is computed again only if one
 * of its inputs has come out differently.
 */
export class Dependencies {
  /** Asked before each computation. If it holds, `Interrupted` is thrown. */
  mustYield: (() => boolean) | undefined;
  /** Gives the answer to a lasting question, where another project knows it. */
  lendAnswer: ((question: string, key: string) => unknown) | undefined;
  /** The lasting tables, by their questions. */
  readonly questions = new Map<string, Table<string, unknown>>();
  private readonly results: ResultsByObject = new WeakMap();
  private revision = 0;
  /** When something was last invalidated for the first time. Since then, only volatile results can have gone stale. */
  private widenedAt = 0;
  private reading = 0;
  private inputs: Origin[] | undefined;

  constructor(
    /** Given where no file will change, and so no result need be kept for the sake of another. */
    private readonly lasting?: LastingResults,
    /** Edits are tried out for a scan, which can ask its own project the questions about one file again. */
    private readonly isTrialInScan = false,
  ) {}

  /** No file will change. */
  get isFinal(): boolean {
    return this.lasting !== undefined;
  }

  /** Where `isSame` holds of a result and its successor, the first is kept, and so is all that was computed from it. */
  table<Key, Value>(
    compute: (key: Key, before: Value | undefined) => Value,
    isSame: (before: Value, after: Value) => boolean = Object.is,
  ): Table<Key, Value> {
    return this.tableOf({ compute, isSame });
  }

  /** A table whose results come from outside the tables. Each key is a lookup, as `recordLookups` gives it. */
  lookupTable<Value>(
    compute: (lookup: string) => Value,
    isSame: (before: Value, after: Value) => boolean = Object.is,
    lastingAs?: string,
  ): Table<string, Value> {
    return this.tableOf({ compute, isSame, isLookup: true }, lastingAs);
  }

  /**
   * A table whose results outlast a scan's forgetting, and so must be small, plain data. `question` names it. In a
   * scan, such an answer counts as a lookup: asking again after an edit is cheap, and mostly gives the same.
   */
  lastingTable<Value>(
    question: string,
    compute: (name: string) => Value,
    isSame: (before: Value, after: Value) => boolean = Object.is,
  ): Table<string, Value> {
    const answer = (name: string): Value => (this.lendAnswer?.(question, name) as Value | undefined) ?? compute(name);
    const recordedAs = this.isTrialInScan && question.startsWith(OF_ONE_FILE) ? question : undefined;
    const table = this.tableOf({ compute: answer, isSame, recordedAs }, question);
    this.questions.set(question, table);
    return table;
  }

  /**
   * In a scan, whoever calls the result rests on the answer to a lasting question about one file, in place of all that
   * `find` reads. The arguments are that question's key.
   */
  vouchedFor<Key extends readonly string[], Value>(
    question: string,
    find: (...key: Key) => Value,
  ): (...key: Key) => Value {
    if (this.isTrialInScan) {
      const compute = (key: string): Value => find(...(key.split(SEPARATOR) as readonly string[] as Key));
      const table = this.tableOf<string, Value>({ compute, isSame: Object.is, recordedAs: question });
      return (...key) => table.get(key.join(SEPARATOR));
    }
    if (!this.lasting) return find;
    return (...key) => {
      const { inputs } = this;
      if (inputs) this.questions.get(question)?.get(key.join(SEPARATOR));
      this.inputs = undefined;
      try {
        return find(...key);
      } finally {
        this.inputs = inputs;
      }
    };
  }

  /** Adds every lookup on which the work's result rests, also through results that were cached before. */
  recordLookups<Value>(found: Set<string>, work: () => Value): Value {
    const { inputs, reading } = this;
    const own = (this.inputs = []);
    this.reading = ++readings;
    try {
      return work();
    } finally {
      this.inputs = inputs;
      this.reading = reading;
      addLookups(own, found);
    }
  }

  /** In a scan, makes the result being computed rest on these. */
  restOn(lookups: Iterable<string>): void {
    for (const lookup of lookups) this.inputs?.push(newOrigin(NO_INPUTS, lookup));
  }

  /** For work that must not be left half done. */
  uninterrupted<Value>(work: () => Value): Value {
    const { mustYield } = this;
    this.mustYield = undefined;
    try {
      return work();
    } finally {
      this.mustYield = mustYield;
    }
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

  private tableOf<Key, Value>(definition: Definition<Key, Value>, question?: string): Table<Key, Value> {
    if (this.lasting) return this.finalTable(definition, this.lasting, question);
    const entries = new Results<Key, Entry<Key, Value>>(this.results);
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

  private finalTable<Key, Value>(
    definition: Definition<Key, Value>,
    lasting: LastingResults,
    question: string | undefined,
  ): Table<Key, Value> {
    const byName = (question === undefined ? undefined : lasting.get(question)) ?? dictionary();
    if (question !== undefined) lasting.set(question, byName);
    const results = new Results<Key, FinalResult<Value>>(this.results, byName as Dictionary<FinalResult<Value>>);
    const asked = definition.isLookup ? undefined : question;
    return {
      get: (key) => {
        let result = results.get(key);
        if (!result) results.set(key, (result = this.computeFinal(definition, key, asked !== undefined)));
        if (!this.inputs) return result.value;
        if (asked !== undefined) result.origin ??= newOrigin(NO_INPUTS, lookupOfQuestion(asked, key as string));
        const { origin } = result;
        if (origin && origin.lastReading !== this.reading) {
          origin.lastReading = this.reading;
          this.inputs.push(origin);
        }
        return result.value;
      },
      forget: (key) => results.set(key, undefined),
      invalidate: () => {
        throw new Error("a file changed in a project that was opened for one scan");
      },
    };
  }

  private computeFinal<Key, Value>(
    definition: Definition<Key, Value>,
    key: Key,
    isAnswer: boolean,
  ): FinalResult<Value> {
    const { inputs, reading } = this;
    const own: Origin[] = definition.isLookup ? [newOrigin(NO_INPUTS, key as string)] : [];
    this.inputs = isAnswer ? undefined : own;
    this.reading = ++readings;
    try {
      const value = definition.compute(key, undefined);
      return { value, origin: own.length > 1 ? newOrigin(own.slice()) : own[0] };
    } catch (error) {
      // A reader that survives the exception depends on what led to it.
      inputs?.push(newOrigin(own, isAnswer ? ANY_CHANGE : undefined));
      throw error;
    } finally {
      this.inputs = inputs;
      this.reading = reading;
    }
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
        } catch (error) {
          if (error instanceof Interrupted) throw error;
          // The reader meets the exception itself when it runs again.
          return false;
        }
      }
      if (input.changedAt > verifiedAt) return false;
    }
    return true;
  }

  private compute(entry: Entry<unknown, unknown>): void {
    if (this.mustYield?.()) throw new Interrupted();
    const { inputs, reading } = this;
    const { definition, changedAt } = entry;
    const own: Entry<unknown, unknown>[] = (this.inputs = []);
    this.reading = ++readings;
    entry.verifiedAt = entry.changedAt = NEVER;
    // It stays so if it throws, as it must then run for each reader.
    entry.isVolatile = true;
    try {
      const value = definition.compute(entry.key, entry.value);
      const isSame = changedAt !== NEVER && definition.isSame(entry.value, value);
      if (!isSame) entry.value = value;
      entry.changedAt = isSame ? changedAt : this.revision;
    } catch (error) {
      // No reader has seen an outcome, so it may yet come out the same.
      if (error instanceof Interrupted) entry.changedAt = changedAt;
      throw error;
    } finally {
      entry.inputs = own.length > 0 ? own.slice() : NO_INPUTS;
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
