/** A finding's path, shown in the code that it runs through. */
import { groupBy } from "../../../analysis/base/collections";
import type { Span } from "../../../analysis/base/source";
import type { Finding } from "../../../rules/finding";
import type { Positions } from "../../positions";
import { displayPath } from "../locations";
import { markup, prose, type Content, type Markup } from "./markup";

const CONTEXT_LINES = 3;
/** Longer lines are generated or minified; only the part around the mark is shown. */
const MAX_LINE_LENGTH = 400;

interface Step {
  readonly span: Span;
  /** Its place on the path, from 1. A finding that is no step of its own path has none. */
  readonly number?: number;
  readonly message: string;
}

/** A block for each file, with its lines in their order and the steps numbered in theirs. */
export function pathView({ span, message, trace }: Finding, positions: Positions): Markup[] {
  const steps: Step[] = trace.map((step, index) => ({ ...step, number: index + 1 }));
  if (!trace.some((step) => step.span.path === span.path && step.span.start === span.start))
    steps.unshift({ span, message });
  return [...groupBy(steps, (step) => step.span.path)].map(([path, ofFile]) => fileView(path, ofFile, positions));
}

export function codeBlock(path: string, rows: Content): Markup {
  return markup`<figure><figcaption>${displayPath(path)}</figcaption><div class="code"><table>${rows}</table></div></figure>`;
}

export const GAP = markup`<tr class="gap"><th>⋮</th><td></td></tr>`;

export function shortened(text: string): string {
  return text.length > MAX_LINE_LENGTH ? `${text.slice(0, MAX_LINE_LENGTH)}…` : text;
}

function fileView(path: string, steps: readonly Step[], positions: Positions): Markup {
  const byLine = groupBy(steps, ({ span }) => positions.range(span).start.line);
  const lastOffset = positions.text(path).trimEnd().length;
  const lastLine = positions.range({ path, start: lastOffset, end: lastOffset }).start.line;
  const around = (line: number): number[] =>
    Array.from({ length: 2 * CONTEXT_LINES + 1 }, (_, index) => line - CONTEXT_LINES + index).filter(
      (near) => near === line || (near >= 0 && near <= lastLine),
    );
  const lines = [...new Set([...byLine.keys()].flatMap(around))].sort((one, other) => one - other);
  const rows = lines.map((line, index) => {
    const here = byLine.get(line) ?? [];
    const text = positions.lineText(path, line);
    return [
      index > 0 && lines[index - 1] !== line - 1 && GAP,
      markup`<tr><th>${line + 1}</th><td>${here[0] ? marked(text, here[0].span, positions) : shortened(text)}</td></tr>`,
      here.map(
        ({ number, message }) =>
          markup`<tr class="step"><th></th><td><span><b>${number ?? "!"}</b> ${prose(message)}</span></td></tr>`,
      ),
    ];
  });
  return codeBlock(path, rows);
}

function marked(text: string, span: Span, positions: Positions): Markup {
  const { start, end } = positions.range(span);
  const to = end.line === start.line ? end.character : text.length;
  const before = text.slice(0, start.character);
  const lead = before.length > MAX_LINE_LENGTH ? `…${before.slice(-MAX_LINE_LENGTH / 10)}` : before;
  return markup`${lead}<mark>${shortened(text.slice(start.character, to))}</mark>${shortened(text.slice(to))}`;
}
