/** The one stretch of the old text that holds all differences, and how much longer the text has become. */
export interface TextChange {
  readonly start: number;
  readonly end: number;
  readonly growth: number;
}

/** Comparing slices is far quicker than comparing characters. */
const STRIDES = [4096, 64, 1];

export function changeBetween(before: string, after: string): TextChange {
  const growth = after.length - before.length;
  const agree = (from: number, to: number, shift: number): boolean =>
    before.slice(from, to) === after.slice(from + shift, to + shift);
  const common = Math.min(before.length, after.length);
  let [start, end] = [0, before.length];
  for (const stride of STRIDES) while (start + stride <= common && agree(start, start + stride, 0)) start += stride;
  for (const stride of STRIDES)
    while (Math.min(end, end + growth) - stride >= start && agree(end - stride, end, growth)) end -= stride;
  return { start, end, growth };
}

/** The whole lines that hold the change and `margin` characters on each side, before it and after it. */
export function linesAround(before: string, after: string, change: TextChange, margin = 0): [string, string] {
  const from = change.start > margin ? before.lastIndexOf("\n", change.start - margin - 1) + 1 : 0;
  const to = before.indexOf("\n", change.end + margin) + 1 || before.length;
  return [before.slice(from, to), after.slice(from, to + change.growth)];
}

/** Most keys are such: they can neither start, end nor alter a directive, and start or end no comment or literal. */
export function isPlainChange(before: string, after: string, change: TextChange): boolean {
  const from = change.start > 0 ? before.lastIndexOf("\n", change.start - 1) + 1 : 0;
  const isContinued = before.slice(Math.max(0, from - 3), from).includes("\\");
  return !isContinued && !linesAround(before, after, change).some((lines) => /[#"'/\\]/.test(lines));
}
