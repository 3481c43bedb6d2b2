/**
 * Lays out what a fix writes. Each edit is formatted alone, so that one which several fixes share stays the same in all.
 * Only white space changes, so a verified fix stays verified.
 */
import { posix } from "node:path";
import type { Project } from "../../analysis/api/database";
import { groupBy, type Span } from "../../analysis/api/syntax";
import { layoutOf } from "../cpp/body";
import { applyEdits } from "../edit/apply-edits";
import type { Layout } from "../edit/layout";
import type { Edit } from "../fix";
import { formatLines } from "./clang-format";
import { columnLimitOf, configuredStyle, observedStyle } from "./style";

/** Where clang-format would change more of a function's lines, its author does not follow the style. */
const MAX_SHARE_OFF_STYLE = 0.3;

/** Whole lines of a file. clang-format takes its indentation from those that it is not asked to change. */
type Region = Pick<Span, "start" | "end">;

/** Some text between lines that stay as they are. */
interface Piece {
  readonly before: string;
  readonly text: string;
  readonly after: string;
}

function linesOf(text: string): string[] {
  return text.split(/\r\n?|\n/);
}

function withoutSpace(text: string): string {
  return text.replace(/\s+/g, "");
}

function regionAround(project: Project, layout: Layout, { start, end }: Edit): Region {
  const { functions, classes } = project.files.outline.get(layout.path);
  const holds = ({ body }: { readonly body: Span }): boolean => body.start < start && end < body.end;
  const outer = functions.find(holds) ?? classes.find(holds);
  const [from, to] = outer ? [outer.nameSpan.start, outer.body.end] : [start, end];
  return { start: layout.lineStart(from), end: layout.endOfLine(to) };
}

const verdicts = new WeakMap<Layout, Map<string, boolean>>();

function followsStyle(layout: Layout, { start, end }: Region, style: string): boolean {
  const known = verdicts.get(layout) ?? new Map<string, boolean>();
  verdicts.set(layout, known);
  const key = `${start} ${end} ${style}`;
  if (!known.has(key)) {
    const code = layout.text.slice(start, end);
    const lines = linesOf(code);
    const kept = new Set(lines.length > 1 ? linesOf(formatLines(code, 2, lines.length, style)) : lines);
    known.set(key, lines.filter((line) => !kept.has(line)).length <= lines.length * MAX_SHARE_OFF_STYLE);
  }
  return known.get(key) === true;
}

/** The offset in `text` after so many characters that are not white space. */
function offsetPast(text: string, count: number): number {
  let offset = 0;
  for (let left = count; left > 0; offset++) if (/\S/.test(text.charAt(offset))) left--;
  return offset;
}

/** The piece's text as clang-format would have it, between the same white space. Undefined if more would change. */
function formatPiece({ before, text, after }: Piece, style: string, lineEnd: string): string | undefined {
  const [, lead = "", core = "", trail = ""] = /^(\s*)([^]*?)(\s*)$/.exec(text) ?? [];
  const [head, code] = [before + lead, before + text + after];
  if (core === "") return text;
  const formatted = formatLines(code, linesOf(head).length, linesOf(head + core).length, style);
  if (withoutSpace(formatted) !== withoutSpace(code)) return undefined;
  const skipped = withoutSpace(before).length;
  const start = offsetPast(formatted, skipped + 1) - 1;
  // Lines that are aligned for another column would not fit the one that it has.
  if (linesOf(formatted.slice(0, start)).at(-1) !== linesOf(head).at(-1)) return undefined;
  const end = offsetPast(formatted, skipped + withoutSpace(core).length);
  return lead + linesOf(formatted.slice(start, end)).join(lineEnd) + trail;
}

/** Breaks each simple statement that is too long, and was not before. */
function breakLongLines(layout: Layout, text: string, replaced: string): string {
  const { width, lineEnd } = layout;
  const wereLong = new Set(linesOf(replaced).flatMap((line) => (line.length > width ? line.trim() : [])));
  const broken = linesOf(text).map((line, at, lines) => {
    const startsStatement = at === 0 || /[;{}]\s*(?:\/\/.*)?$|^\s*(?:\/\/.*)?$/.test(lines[at - 1] ?? "");
    if (line.length <= width || !line.endsWith(";") || !startsStatement || wereLong.has(line.trim())) return line;
    const before = `void f() {${lineEnd}${/^\s*/.exec(line)?.[0]}g();${lineEnd}`;
    return formatPiece({ before, text: line, after: `${lineEnd}}` }, observedStyle(layout), lineEnd) ?? line;
  });
  return broken.join(lineEnd);
}

/** An edit inside a line takes in the rest of its statement only where that has to be broken anew. */
function formatInLine(layout: Layout, edit: Edit, region: Region, style: string): Edit {
  const { text, lineEnd } = layout;
  const [start, end] = [layout.lineStart(edit.start), layout.endOfLine(edit.end)];
  const line = text.slice(start, edit.start) + edit.text + text.slice(edit.end, end);
  const limit = columnLimitOf(style) ?? layout.width;
  if (line.length <= limit || end - start > limit) return edit;
  const piece = { before: text.slice(region.start, start), text: line, after: text.slice(end, region.end) };
  const broken = formatPiece(piece, style, lineEnd);
  return broken === undefined ? edit : { ...edit, start, end, text: broken };
}

function formatEdit(project: Project, edit: Edit): Edit {
  if (!project.frontEnd(edit.path).language.hasPreprocessor || /^\s*(?:#.*\s*)?$/.test(edit.text)) return edit;
  const layout = layoutOf(project, edit.path);
  const { text, lineEnd } = layout;
  const around = text.slice(
    layout.lineStart(Math.max(0, layout.lineStart(edit.start) - 2)),
    layout.endOfLine(edit.end),
  );
  const isInMacro = /\\(?:[\r\n]|$)|^\s*#\s*define/m.test(around + edit.text);
  if (isInMacro) return edit;
  const style = configuredStyle(project, posix.dirname(edit.path));
  const region = regionAround(project, layout, edit);
  const isFollowed = style !== undefined && followsStyle(layout, region, style);
  if (isFollowed && !edit.text.includes(lineEnd)) return formatInLine(layout, edit, region, style);
  const piece = {
    before: text.slice(region.start, edit.start),
    text: edit.text,
    after: text.slice(edit.end, region.end),
  };
  const styled = isFollowed ? formatPiece(piece, style, lineEnd) : undefined;
  return { ...edit, text: styled ?? breakLongLines(layout, edit.text, text.slice(edit.start, edit.end)) };
}

/** The findings of one function can share their edits. */
const formatted = new WeakMap<readonly Edit[], readonly Edit[]>();

export function formatEdits(project: Project, edits: readonly Edit[]): readonly Edit[] {
  const result =
    formatted.get(edits) ??
    edits.map((edit) => {
      const wider = formatEdit(project, edit);
      const meets = (other: Edit): boolean =>
        other !== edit && other.path === edit.path && other.start < wider.end && wider.start < other.end;
      return edits.some(meets) ? edit : wider;
    });
  formatted.set(edits, result);
  return result;
}

/** Lays the edits out, then makes one of all that lie within a file's `reach`, so that no other fix of the round edits there. */
export function formatAsOne(project: Project, edits: readonly Edit[], reach: readonly Span[]): readonly Edit[] {
  const joined = [...groupBy(formatEdits(project, edits), ({ path }) => path)].flatMap(([path, ofFile]) => {
    const text = project.files.text.get(path) ?? "";
    const spans = reach.filter((span) => span.path === path);
    const start = layoutOf(project, path).lineStart(Math.min(...spans.map((span) => span.start)));
    const [above, inside] = [ofFile.filter(({ end }) => end <= start), ofFile.filter(({ end }) => end > start)];
    const end = Math.max(...[...spans, ...inside].map((span) => span.end));
    return [...above, { path, start, end, text: applyEdits(text.slice(0, end), inside).slice(start) }];
  });
  formatted.set(joined, joined);
  return joined;
}
