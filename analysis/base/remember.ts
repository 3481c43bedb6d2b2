/** More names than one project uses; it keeps a server that runs for weeks from growing. */
const MAX_REMEMBERED = 200_000;

/** Values by name. With many names, it is twice as fast as a `Map`, which compares their letters. */
export type Dictionary<Value> = Record<string, Value | undefined>;

export function dictionary<Value>(): Dictionary<Value> {
  return Object.create(null) as Dictionary<Value>;
}

/**
 * The engine's one copy of a string, as used for the names of properties. It is compared and looked up far faster than
 * one that was cut from a text, which also keeps all of that text in memory.
 */
export function interned(text: string): string {
  const holder = dictionary<true>();
  holder[text] = true;
  return Object.keys(holder)[0] as string;
}

/** Caches a function of a name alone. */
export function remembering<Value>(compute: (name: string) => Value): (name: string) => Value {
  let known = dictionary<Value | null>();
  let count = 0;
  return (name) => {
    const earlier = known[name];
    if (earlier !== undefined) return (earlier ?? undefined) as Value;
    if (++count % MAX_REMEMBERED === 0) known = dictionary();
    const value = compute(name);
    // Storing it turns the name into the engine's own copy, wherever the value holds it.
    known[name] = value ?? null;
    return value;
  };
}
