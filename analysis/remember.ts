/** More names than one project uses; it keeps a server that runs for weeks from growing. */
const MAX_REMEMBERED = 200_000;

/**
 * The engine's one copy of a string, as used for the names of properties. It is compared and looked up far faster than
 * one that was cut from a text, which also keeps all of that text in memory.
 */
export function interned(text: string): string {
  const holder = Object.create(null) as Record<string, true>;
  holder[text] = true;
  return Object.keys(holder)[0] as string;
}

/** Caches a function of a name alone. */
export function remembering<Value>(compute: (name: string) => Value): (name: string) => Value {
  const known = new Map<string, Value | null>();
  return (name) => {
    const earlier = known.get(name);
    if (earlier !== undefined) return (earlier ?? undefined) as Value;
    if (known.size >= MAX_REMEMBERED) known.clear();
    const key = interned(name);
    const value = compute(key);
    known.set(key, value ?? null);
    return value;
  };
}
