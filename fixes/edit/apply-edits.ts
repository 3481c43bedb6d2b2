import { groupBy } from "../../analysis/api/syntax";
import type { Edit } from "../fix";

/** Insertions at one offset stay in the order in which they are given. */
export function inTextOrder(edits: readonly Edit[]): Edit[] {
  return edits.toSorted((one, other) => one.start - other.start || one.end - other.end);
}

/** Other tools would have to keep the order of edits that touch, so for them those become one. */
export function withoutTouching(edits: readonly Edit[]): Edit[] {
  return [...groupBy(edits, ({ path }) => path).values()].flatMap((ofFile) => {
    const joined: Edit[] = [];
    for (const edit of inTextOrder(ofFile)) {
      const last = joined.at(-1);
      if (last?.end === edit.start) joined[joined.length - 1] = { ...last, end: edit.end, text: last.text + edit.text };
      else joined.push(edit);
    }
    return joined;
  });
}

/** The edits are of one file, and do not overlap. */
export function applyEdits(text: string, edits: readonly Edit[]): string {
  let result = "";
  let copiedUpTo = 0;
  for (const edit of inTextOrder(edits)) {
    result += text.slice(copiedUpTo, edit.start) + edit.text;
    copiedUpTo = edit.end;
  }
  return result + text.slice(copiedUpTo);
}

/** Where a character that the edits leave alone stands after them. */
export function offsetAfter(edits: readonly Edit[], offset: number): number {
  return edits.reduce(
    (moved, { start, end, text }) => moved + (end <= offset ? text.length - (end - start) : 0),
    offset,
  );
}
