/**
 * After an edit, what it left alone keeps its identity, and so does all that was computed from it. Its spans are moved
 * in place, here and nowhere else.
 */
import areEqual from "fast-deep-equal/es6";
import type { Span } from "../base/source";
import type { TextChange } from "../base/text-change";
import type { CppFunction, Outline } from "./cpp-function";
import type { Directives } from "./directives";
import type { ClassOutline, FunctionOutline } from "./outline-types";

type Movable = { -readonly [Key in "start" | "end"]: Span[Key] };

function move(span: Movable, { start, end, growth }: TextChange): void {
  if (span.start >= end) span.start += growth;
  else if (span.end <= start) return;
  span.end += growth;
}

/** The change lies beside the span or between its ends, so that both can be moved. */
export function outlasts({ start, end }: Span, change: TextChange): boolean {
  return start >= change.end || end <= change.start || (start < change.start && end > change.end);
}

/** One span for each place in a file, so that results from before and after an edit can be compared. */
export class Anchors {
  private byPlace = new Map<string, Span>();

  at({ path, start, end }: Span): Span {
    const anchor = this.byPlace.get(`${start} ${end}`) ?? { path, start, end };
    this.byPlace.set(`${start} ${end}`, anchor);
    return anchor;
  }

  /** Those that do not outlast the change are given up, so nothing that holds one equals a later result. */
  follow(change: TextChange): void {
    const kept = [...this.byPlace.values()].filter((anchor) => outlasts(anchor, change));
    for (const anchor of kept) move(anchor, change);
    this.byPlace = new Map(kept.map((anchor) => [`${anchor.start} ${anchor.end}`, anchor]));
  }
}

export function moveDirectives(directives: Directives, change: TextChange): Directives {
  for (const { span } of directives.includes) move(span, change);
  for (const macro of [...directives.macros.values()].flat()) {
    for (const span of [macro.span, ...macro.body.flatMap((token) => [token, token.spelled])]) move(span, change);
    if (macro.undefinedAt >= change.end) macro.undefinedAt += change.growth;
  }
  return directives;
}

export function sameOrNew<Value>(before: Value | undefined, after: Value): Value {
  return before !== undefined && areEqual(before, after) ? before : after;
}

/**
 * Moves the spans of the classes, of the functions that the change leaves alone, and of `edited`, whose body holds it.
 * Gives those functions. `spansIn` gives the spans made from a function's text.
 */
export function moveOutline(
  { classes, functions }: Outline,
  change: TextChange,
  spansIn: (outline: FunctionOutline) => readonly Span[],
  edited: CppFunction | undefined,
): CppFunction[] {
  for (const { nameSpan, body } of classes) for (const span of [nameSpan, body]) move(span, change);
  return functions.filter((outline) => {
    const { nameSpan, span, initializers, body } = outline;
    if (outline !== edited && span.start < change.end) return span.end <= change.start;
    for (const part of [nameSpan, span, initializers, body]) if (part) move(part, change);
    for (const part of spansIn(outline)) move(part, change);
    return true;
  });
}

/** Gives `after`, made of the parts of `before` that it shares. `moved` is what `moveOutline` gave. */
export function carryOverOutline(
  before: Outline,
  after: Outline,
  moved: readonly CppFunction[],
  edited: CppFunction | undefined,
): Outline {
  const oldClasses = new Map(before.classes.map((owner) => [owner.body.start, owner]));
  const classes = new Map<ClassOutline, ClassOutline>(
    after.classes.map((owner) => [owner, sameOrNew(oldClasses.get(owner.body.start), owner)]),
  );
  const oldFunctions = new Map(moved.map((outline) => [outline.span.start, outline]));
  return {
    functions: after.functions.map((outline) => {
      outline.enclosingClass &&= classes.get(outline.enclosingClass);
      const old = oldFunctions.get(outline.span.start);
      if (!old?.hasFrameOf(outline)) return outline;
      if (old === edited) old.wording = outline.wording;
      return old.wording.agreesWith(outline.wording) ? old : outline;
    }),
    classes: [...classes.values()],
    aliases: sameOrNew(before.aliases, after.aliases),
    prototypes: sameOrNew(before.prototypes, after.prototypes),
    globals: sameOrNew(before.globals, after.globals),
    isWellBracketed: after.isWellBracketed,
  };
}
