/** Says which findings and fixes differ between two reports on the same files. */
import { isDeepStrictEqual } from "node:util";
import type { JsonFinding } from "../../server/cli/json-format";
import { inOrder } from "../../server/collections";

export type JsonFix = JsonFinding["fixes"][number];

export type Change<T> =
  | { readonly kind: "added"; readonly after: T }
  | { readonly kind: "dropped"; readonly before: T }
  | { readonly kind: "changed"; readonly before: T; readonly after: T };

export function latest<T>(change: Change<T>): T {
  return change.kind === "dropped" ? change.before : change.after;
}

/** A finding is the same one while its rule and its start are. In the order of the files. */
export function compareFindings(before: readonly JsonFinding[], after: readonly JsonFinding[]): Change<JsonFinding>[] {
  const place = ({ path, line, column, rule }: JsonFinding): unknown[] => [path, line, column, rule];
  return compare(before, after, [(finding) => [...place(finding), finding.symbol], place]).sort((first, second) => {
    const [one, other] = [latest(first), latest(second)];
    return inOrder(one.path, other.path) || one.line - other.line || one.column - other.column;
  });
}

/** A fix is the same one while its title or its edits are. Order does not count here. */
export function compareFixes(before: readonly JsonFix[], after: readonly JsonFix[]): Change<JsonFix>[] {
  return compare(before, after, [({ title }) => title, ({ edits }) => edits]);
}

export function fixChanges(change: Change<JsonFinding>): Change<JsonFix>[] {
  return compareFixes(
    change.kind === "added" ? [] : change.before.fixes,
    change.kind === "dropped" ? [] : change.after.fixes,
  );
}

/** Pairs equal items, then the rest by each key in turn. Two items may share a key. */
export function compare<T>(
  before: readonly T[],
  after: readonly T[],
  keys: readonly ((item: T) => unknown)[],
): Change<T>[] {
  const changes: Change<T>[] = [];
  let [dropped, added] = [before, after];
  for (const key of [(item: T): unknown => item, ...keys]) {
    const waiting = new Map<string, T[]>();
    for (const item of dropped) {
      const name = JSON.stringify(key(item));
      waiting.set(name, [...(waiting.get(name) ?? []), item]);
    }
    const unpaired: T[] = [];
    for (const item of added) {
      const twin = waiting.get(JSON.stringify(key(item)))?.shift();
      if (twin === undefined) unpaired.push(item);
      else if (!isDeepStrictEqual(twin, item)) changes.push({ kind: "changed", before: twin, after: item });
    }
    [dropped, added] = [[...waiting.values()].flat(), unpaired];
  }
  return [
    ...changes,
    ...dropped.map((item) => ({ kind: "dropped", before: item }) as const),
    ...added.map((item) => ({ kind: "added", after: item }) as const),
  ];
}
