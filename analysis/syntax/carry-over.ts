/**
 * After an edit, what it left alone keeps its identity, and so does all that was computed from it. Its spans are moved
 * in place, here and nowhere else.
 */
import areEqual from "fast-deep-equal/es6";
import type { Span } from "../source";
import type { CppFunction } from "./cpp-function";
import type { Directives } from "./directives";
import type { ClassOutline, FunctionOutline, Outline } from "./outline-types";

/** The one stretch of the old text that holds all differences, and how much longer the text has become. */
export interface TextChange {
  readonly start: number;
  readonly end: number;
  readonly growth: number;
}

type Movable = { -readonly [Key in "start" | "end"]: Span[Key] };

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

function move(span: Movable, { start, end, growth }: TextChange): void {
  if (span.start >= end) span.start += growth;
  else if (span.end <= start) return;
  span.end += growth;
}

/** One span for each place in a file, so that results from before and after an edit can be compared. */
export class Anchors {
  private byPlace = new Map<string, Span>();

  at({ path, start, end }: Span): Span {
    const anchor = this.byPlace.get(`${start} ${end}`) ?? { path, start, end };
    this.byPlace.set(`${start} ${end}`, anchor);
    return anchor;
  }

  /** Those that the change touches are given up, so nothing that holds one equals a later result. */
  follow(change: TextChange): void {
    const kept = [...this.byPlace.values()].filter(({ start, end }) => start >= change.end || end <= change.start);
    for (const anchor of kept) move(anchor, change);
    this.byPlace = new Map(kept.map((anchor) => [`${anchor.start} ${anchor.end}`, anchor]));
  }
}

/** Gives `before`, moved, if the edit changed no directive. */
export function carryOverDirectives(before: Directives, after: Directives, change: TextChange): Directives {
  for (const { span } of before.includes) move(span, change);
  for (const macro of [...before.macros.values()].flat()) {
    for (const span of [macro.span, ...macro.body.flatMap((token) => [token, token.spelled])]) move(span, change);
    if (macro.undefinedAt >= change.end) macro.undefinedAt += change.growth;
  }
  return areEqual(before, after) ? before : after;
}

function sameOrNew<Value>(before: Value | undefined, after: Value): Value {
  return before !== undefined && areEqual(before, after) ? before : after;
}

/**
 * Gives `after`, made of the parts of `before` that it shares. `spansIn` gives the spans made from a function's text.
 * A function that `canOutlast` an edit within its body takes on the new wording.
 */
export function carryOverOutline(
  before: Outline,
  after: Outline,
  change: TextChange,
  spansIn: (outline: FunctionOutline) => readonly Span[],
  canOutlast: (outline: FunctionOutline) => boolean,
): Outline {
  for (const { nameSpan, body } of before.classes) for (const span of [nameSpan, body]) move(span, change);
  const oldClasses = new Map(before.classes.map((owner) => [owner.body.start, owner]));
  const classes = new Map<ClassOutline, ClassOutline>(
    after.classes.map((owner) => [owner, sameOrNew(oldClasses.get(owner.body.start), owner)]),
  );
  const candidates = new Map<number, CppFunction>();
  let edited: CppFunction | undefined;
  for (const outline of before.functions) {
    const { nameSpan, span, initializers, body } = outline;
    if (span.start >= change.end) {
      for (const part of [nameSpan, span, initializers, body]) if (part) move(part, change);
      for (const part of spansIn(outline)) move(part, change);
    } else if (body.start < change.start && change.end < body.end && canOutlast(outline)) {
      for (const part of [span, body]) move(part, change);
      edited = outline;
    } else if (span.end > change.start) continue;
    candidates.set(span.start, outline);
  }
  return {
    functions: after.functions.map((outline) => {
      outline.enclosingClass &&= classes.get(outline.enclosingClass);
      const old = candidates.get(outline.span.start);
      if (!old?.hasFrameOf(outline)) return outline;
      if (old === edited) old.wording = outline.wording;
      return old.wording.agreesWith(outline.wording) ? old : outline;
    }),
    classes: [...classes.values()],
    aliases: sameOrNew(before.aliases, after.aliases),
    prototypes: sameOrNew(before.prototypes, after.prototypes),
    globals: sameOrNew(before.globals, after.globals),
  };
}
