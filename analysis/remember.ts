/** More names than one project uses; it keeps a server that runs for weeks from growing. */
const MAX_REMEMBERED = 200_000;

/** Caches a function of a name alone. */
export function remembering<Value>(compute: (name: string) => Value): (name: string) => Value {
  const known = new Map<string, Value | null>();
  return (name) => {
    const earlier = known.get(name);
    if (earlier !== undefined) return (earlier ?? undefined) as Value;
    if (known.size >= MAX_REMEMBERED) known.clear();
    const value = compute(name);
    known.set(name, value ?? null);
    return value;
  };
}
