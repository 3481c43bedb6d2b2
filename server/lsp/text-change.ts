import { changeBetween as differingStretch } from "../../analysis/base/text-change";

export interface Stretch {
  readonly start: number;
  readonly end: number;
}

/** The stretch of an earlier text that was replaced. */
export interface TextChange extends Stretch {
  readonly removed: string;
  readonly inserted: string;
}

/** The one change that covers all differences. */
export function changeBetween(before: string, after: string): TextChange {
  const { start, end, growth } = differingStretch(before, after);
  return { start, end, removed: before.slice(start, end), inserted: after.slice(start, end + growth) };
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
