/**
 * After an edit, what it left alone keeps its identity, and so does all that was computed from it. Its spans are moved
 * in place, here and nowhere else.
 */
import areEqual from "fast-deep-equal/es6";
import type { Span } from "../source";
import type { Directives } from "./directives";
import type { ClassOutline, FunctionOutline, Outline } from "./outline-types";

/** The one stretch of the old text that holds all differences, and how much longer the text has become. */
export interface TextChange {
  readonly start: number;
  readonly end: number;
  readonly growth: number;
}

type Movable = { -readonly [Key in "start" | "end"]: Span[Key] };

export function changeBetween(before: string, after: string): TextChange {
  const growth = after.length - before.length;
  const common = Math.min(before.length, after.length);
  let [start, end] = [0, before.length];
  while (start < common && before.charCodeAt(start) === after.charCodeAt(start)) start++;
  while (Math.min(end, end + growth) > start && before.charCodeAt(end - 1) === after.charCodeAt(end + growth - 1))
    end--;
  return { start, end, growth };
}

function move(span: Movable, { start, end, growth }: TextChange): void {
  if (span.start >= end) span.start += growth;
  else if (span.end <= start) return;
  span.end += growth;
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

/** Gives `after`, made of the parts of `before` that it shares. `spansIn` gives the spans made from a function's text. */
export function carryOverOutline(
  before: Outline,
  after: Outline,
  change: TextChange,
  spansIn: (outline: FunctionOutline) => readonly Span[],
): Outline {
  for (const { nameSpan, body } of before.classes) for (const span of [nameSpan, body]) move(span, change);
  const oldClasses = new Map(before.classes.map((owner) => [owner.body.start, owner]));
  const classes = new Map<ClassOutline, ClassOutline>(
    after.classes.map((owner) => [owner, sameOrNew(oldClasses.get(owner.body.start), owner)]),
  );
  const untouched = new Map<number, FunctionOutline>();
  for (const outline of before.functions) {
    const { nameSpan, span, initializers, body } = outline;
    if (span.start >= change.end) {
      for (const part of [nameSpan, span, initializers, body]) if (part) move(part, change);
      for (const part of spansIn(outline)) move(part, change);
    } else if (span.end > change.start) continue;
    untouched.set(span.start, outline);
  }
  return {
    functions: after.functions.map((outline) => {
      const enclosingClass = outline.enclosingClass && classes.get(outline.enclosingClass);
      const old = untouched.get(outline.span.start);
      return sameOrNew(old?.enclosingClass === enclosingClass ? old : undefined, { ...outline, enclosingClass });
    }),
    classes: [...classes.values()],
    aliases: sameOrNew(before.aliases, after.aliases),
    prototypes: sameOrNew(before.prototypes, after.prototypes),
    globals: sameOrNew(before.globals, after.globals),
  };
}
