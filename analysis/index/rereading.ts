/** Reads files after edits, so that as much as can be keeps its identity, and with that all that was made of it. */
import type { Span } from "../base/source";
import { isPlainChange, linesAround, type TextChange } from "../base/text-change";
import { readBodyEdit } from "../syntax/body-edit";
import { Anchors, carryOverOutline, moveDirectives, moveOutline, outlasts, sameOrNew } from "../syntax/carry-over";
import type { CppFunction, Outline } from "../syntax/cpp-function";
import { readDirectives, type Directives } from "../syntax/directives";
import { functionAliasesIn } from "../syntax/function-aliases";
import { readOutline } from "../syntax/outline";
import type { FunctionOutline } from "../syntax/outline-types";
import type { Earlier } from "./file-store";

export function rereadDirectives(path: string, text: string, earlier: Earlier<Directives> | undefined): Directives {
  const moved = earlier && moveDirectives(earlier.value, earlier.change);
  const touchesAlias = (before: string, change: TextChange): boolean =>
    linesAround(before, text, change).some((lines) => functionAliasesIn(lines).length > 0);
  return moved && isPlainChange(earlier.text, text, earlier.change) && !touchesAlias(earlier.text, earlier.change)
    ? moved
    : sameOrNew(moved, readDirectives(path, text));
}

/** The outlines of the files that are being edited. */
export class EditedOutlines {
  private readonly derivedSpans = new WeakMap<FunctionOutline, () => readonly Span[]>();
  private readonly anchors = new Map<string, Anchors>();

  /** `watch` gives what to call for a dependency on the function's wording. */
  constructor(private readonly watch: (outline: CppFunction) => () => unknown) {}

  read(path: string, text: string, earlier: Earlier<Outline> | undefined): Outline {
    const anchors = this.anchors.get(path) ?? new Anchors();
    this.anchors.set(path, anchors);
    if (!earlier) return this.watchNew(readOutline(path, text), []);
    const { value: before, change } = earlier;
    anchors.follow(change);
    const edited = before.functions.find(
      (one) => one.body.start < change.start && change.end < one.body.end && one.onBodyRead !== undefined,
    );
    const wording = edited && before.isWellBracketed ? readBodyEdit(edited, earlier.text, text, change) : undefined;
    const spansIn = (one: FunctionOutline): readonly Span[] => this.derivedSpans.get(one)?.() ?? [];
    if (edited && !spansIn(edited).every((span) => outlasts(span, change))) this.derivedSpans.delete(edited);
    const moved = moveOutline(before, change, spansIn, edited);
    if (!edited || !wording)
      return this.watchNew(carryOverOutline(before, readOutline(path, text), moved, edited), moved);
    edited.wording = wording;
    return { ...before };
  }

  /** The spans move with the function when the text above it is edited. */
  moveAlong(outline: FunctionOutline, findSpans: () => readonly Span[]): void {
    let spans: readonly Span[] | undefined;
    this.derivedSpans.set(outline, () => (spans ??= findSpans()));
  }

  /** Whether those spans have followed every edit since. */
  hasMovedAlong(outline: FunctionOutline): boolean {
    return this.derivedSpans.has(outline);
  }

  /** A span for a result that may outlast the function's syntax tree. */
  anchor(span: Span): Span {
    return this.anchors.get(span.path)?.at(span) ?? span;
  }

  /** A function from before the first edit has had readers that nobody recorded, and stays unwatched. */
  private watchNew(outline: Outline, old: readonly CppFunction[]): Outline {
    const known = new Set(old);
    for (const one of outline.functions) if (!known.has(one)) one.onBodyRead = this.watch(one);
    return outline;
  }
}
