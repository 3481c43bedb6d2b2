export interface Stretch {
  readonly start: number;
  readonly end: number;
}

/** The stretch of an earlier text that was replaced. */
export interface TextChange extends Stretch {
  readonly removed: string;
  readonly inserted: string;
}

/** Slices are compared by `memcmp`, which on a large file is many times as fast as a loop over its characters. */
const BLOCK = 1024;

/** The one change that covers all differences. */
export function changeBetween(before: string, after: string): TextChange {
  const shorter = Math.min(before.length, after.length);
  const start = commonLength(shorter, (from, to) => before.slice(from, to) === after.slice(from, to));
  const fromEnd = (text: string, from: number, to: number): string => text.slice(text.length - to, text.length - from);
  const tail = commonLength(shorter - start, (from, to) => fromEnd(before, from, to) === fromEnd(after, from, to));
  const end = before.length - tail;
  return { start, end, removed: before.slice(start, end), inserted: after.slice(start, after.length - tail) };
}

function commonLength(limit: number, agree: (from: number, to: number) => boolean): number {
  let length = 0;
  for (const step of [BLOCK, 1]) while (length + step <= limit && agree(length, length + step)) length += step;
  return length;
}

/** Whether a key or a completion can have made it, as against a fix, a paste of lines or a reload. */
export function isTyped({ removed, inserted }: TextChange): boolean {
  return [removed, inserted].every((text) => text.trim() === "" || !/[\r\n]/.test(text));
}

/** Where a stretch lies after the change. What is typed at either of its ends stays outside it. */
export function moved<Item extends Stretch>(stretch: Item, change: TextChange): Item {
  const growth = change.inserted.length - change.removed.length;
  const start = stretch.start >= change.end ? stretch.start + growth : Math.min(stretch.start, change.start);
  const end = stretch.end <= change.start ? stretch.end : Math.max(stretch.end, change.end) + growth;
  return { ...stretch, start, end: Math.max(start, end) };
}
