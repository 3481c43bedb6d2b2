/** A cached result, or an input such as a file's text. It knows which results were computed from it. */
class Entry<Value> {
  readonly readers = new Set<Entry<unknown>>();
  readonly inputs: Entry<unknown>[] = [];
  value: Value | undefined;
  constructor(readonly forget: () => void) {}
}

/** Records what each cached result looked up, failed lookups too, so that a change drops exactly what it affects. */
export class Dependencies {
  private current: Entry<unknown> | undefined;

  table<Key, Value>(compute: (key: Key) => Value): Table<Key, Value> {
    const entries = new Map<Key, Entry<Value>>();
    return {
      get: (key) => {
        let entry = entries.get(key);
        if (!entry) {
          entry = new Entry<Value>(() => entries.delete(key));
          const outer = this.current;
          this.current = entry;
          try {
            entry.value = compute(key);
          } finally {
            this.current = outer;
          }
          entries.set(key, entry);
        }
        if (this.current && !entry.readers.has(this.current)) {
          entry.readers.add(this.current);
          this.current.inputs.push(entry);
        }
        return entry.value as Value;
      },
      invalidate: (key) => {
        const entry = entries.get(key);
        if (entry) drop(entry);
      },
    };
  }
}

export interface Table<Key, Value> {
  get(key: Key): Value;
  invalidate(key: Key): void;
}

function drop(first: Entry<unknown>): void {
  const stale = new Set([first]);
  for (const entry of stale) {
    for (const reader of entry.readers) stale.add(reader);
  }
  for (const entry of stale) {
    entry.forget();
    for (const input of entry.inputs) input.readers.delete(entry);
  }
}
