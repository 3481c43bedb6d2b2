/** By code unit, so that no locale changes an output. */
export function inOrder(one: string, other: string): number {
  return one < other ? -1 : Number(one > other);
}

/** Computes the value for each key once. */
export function cached<Key, Value>(compute: (key: Key) => Value): (key: Key) => Value {
  const values = new Map<Key, Value>();
  return (key) => {
    if (!values.has(key)) values.set(key, compute(key));
    return values.get(key) as Value;
  };
}
