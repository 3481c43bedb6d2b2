/** `Map.groupBy`, which Node.js 20 lacks. */
export function groupBy<Item, Key>(items: Iterable<Item>, keyOf: (item: Item) => Key): Map<Key, Item[]> {
  const groups = new Map<Key, Item[]>();
  for (const item of items) {
    const key = keyOf(item);
    if (!groups.get(key)?.push(item)) groups.set(key, [item]);
  }
  return groups;
}

/** The method of arrays takes ten times as long in Node.js 20, which tells in what is done for each node or name. */
export function flatMap<Item, Result>(
  items: readonly Item[],
  map: (item: Item, index: number) => Result | readonly Result[],
): Result[] {
  const results: Result[] = [];
  for (let index = 0; index < items.length; index++) {
    const mapped = map(items[index] as Item, index);
    if (!Array.isArray(mapped)) results.push(mapped as Result);
    else for (const result of mapped as readonly Result[]) results.push(result);
  }
  return results;
}

/**
 * `{ ...original, ...more }`. Where that adds a field, Node.js 20 gives each result a hidden class of its own, which is
 * slow to make and slows all code that meets it.
 */
export function extended<Original extends object, const More extends object>(
  original: Original,
  more: More,
): Original & More {
  return Object.assign({}, original, more);
}
