/** More names than one project uses; it keeps a server that runs for weeks from growing. */
const MAX_REMEMBERED = 200_000;

/** A string that was cut from a text keeps all of that text in memory; a joined one does not. */
export function detached(text: string): string {
  return [text.charAt(0), text.slice(1)].join("");
}

/** Caches a function of a name alone. */
export function remembering<Value>(compute: (name: string) => Value): (name: string) => Value {
  const known = new Map<string, Value | null>();
  return (name) => {
    const earlier = known.get(name);
    if (earlier !== undefined) return (earlier ?? undefined) as Value;
    if (known.size >= MAX_REMEMBERED) known.clear();
    const key = detached(name);
    const value = compute(key);
    known.set(key, value ?? null);
    return value;
  };
}
