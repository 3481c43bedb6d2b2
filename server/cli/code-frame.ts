import stringWidth from "string-width";
import type { Span } from "../../analysis/base/source";
import type { TraceStep } from "../../rules/finding";
import type { Positions } from "../positions";
import { printable } from "../wording";
import { formatLocation } from "./locations";

/** Longer lines are generated or minified; only the part around the mark is shown. */
const MAX_LINE_LENGTH = 200;
const CONTEXT_LENGTH = 40;

type Paint = (text: string) => string;

export interface FramePalette {
  readonly anchor: Paint;
  readonly step: Paint;
  readonly margin: Paint;
}

interface Mark {
  readonly span: Span;
  readonly label: string;
  readonly isAnchor: boolean;
}

/** The lines of some findings and of their path, in the order in which they run, each underlined and explained. */
export function formatCodeFrame(
  anchors: readonly Span[],
  trace: readonly TraceStep[],
  positions: Positions,
  palette: FramePalette,
): string[] {
  const marks = marksOf(anchors, trace);
  const lineOf = (span: Span): number => positions.range(span).start.line;
  const width = String(Math.max(...marks.map(({ span }) => lineOf(span) + 1))).length + 2;
  const margin = (text: string): string => palette.margin(`${text.padStart(width)} |`);

  const rows: string[] = [];
  let previous: { path: string; line?: number; source?: string } = { path: anchors[0]?.path ?? "" };
  for (const { span, label, isAnchor } of marks) {
    const line = lineOf(span);
    const { source, indent, length } = excerpt(span, positions);
    if (span.path !== previous.path) {
      rows.push(palette.margin(`${"-->".padStart(width + 2)} ${printable(formatLocation(span, positions))}`));
    } else if (previous.line !== undefined && line !== previous.line && line !== previous.line + 1) {
      rows.push(palette.margin(":".padStart(width + 2)));
    }
    if (span.path !== previous.path || line !== previous.line || source !== previous.source) {
      rows.push(`${margin(String(line + 1))} ${source}`);
    }
    const underline = `${(isAnchor ? "^" : "-").repeat(length)} ${printable(label)}`.trimEnd();
    rows.push(`${margin("")} ${" ".repeat(indent)}${isAnchor ? palette.anchor(underline) : palette.step(underline)}`);
    previous = { path: span.path, line, source };
  }
  return rows;
}

function marksOf(anchors: readonly Span[], trace: readonly TraceStep[]): Mark[] {
  const startAlike = (one: Span, other: Span): boolean => one.path === other.path && one.start === other.start;
  const unexplained = anchors.filter((anchor) => !trace.some(({ span }) => startAlike(span, anchor)));
  return [...unexplained.map((span) => ({ span, message: "" })), ...trace].map(({ span, message }) => ({
    span,
    label: message,
    isAnchor: anchors.some((anchor) => startAlike(span, anchor)),
  }));
}

/** The span's first line as it is printed, and the terminal columns that the span takes in it. */
function excerpt(span: Span, positions: Positions): { source: string; indent: number; length: number } {
  const { start, end } = positions.range(span);
  const text = positions.lineText(span.path, start.line);
  const from = text.length > MAX_LINE_LENGTH ? Math.max(0, start.character - CONTEXT_LENGTH) : 0;
  const to = Math.min(text.length, from + MAX_LINE_LENGTH);
  const markEnd = end.line === start.line ? Math.min(end.character, to) : to;
  const show = (first: number, last: number): string => printable(text.slice(first, last).replaceAll("\t", "    "));

  const before = (from > 0 ? "…" : "") + show(from, start.character);
  const marked = show(start.character, markEnd);
  const after = show(markEnd, to) + (to < text.length ? "…" : "");
  return {
    source: (before + marked + after).trimEnd(),
    indent: stringWidth(before),
    length: Math.max(1, stringWidth(marked.trimEnd())),
  };
}
