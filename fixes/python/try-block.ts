/** Writes a `try` around statements. */
import type { SyntaxNode } from "../../analysis/api/syntax";
import type { Edit } from "../fix";
import { refuse } from "../refusal";
import type { Line, Source } from "./source";

export interface TryBlock {
  readonly region: readonly SyntaxNode[];
  /** The lines to write before the `try`. */
  readonly prelude?: readonly string[];
  /** `finally:` or an `except`. */
  readonly clause: string;
  /** New lines, with no indentation but their own; or statements that move there. */
  readonly cleanup: readonly string[] | { readonly moved: readonly SyntaxNode[] };
  readonly dropped?: readonly SyntaxNode[];
  readonly additions?: readonly { readonly side: "before" | "after"; readonly of: SyntaxNode; readonly line: string }[];
}

function withoutBlankEnd(lines: Line[]): Line[] {
  return lines.slice(0, lines.findLastIndex(({ text }) => text.trim() !== "") + 1);
}

/** One edit for all, so that two fixes of one stretch overlap, and the second is planned anew. */
export function writeTry(
  source: Source,
  { region, prelude = [], clause, cleanup, dropped = [], additions = [] }: TryBlock,
): Edit {
  const moved = "moved" in cleanup ? cleanup.moved : [];
  const all = [...region, ...moved].sort((one, other) => one.first - other.first);
  const [first = refuse("there is nothing to protect"), last = first] = [all[0], all.at(-1)];
  const [start, end, base] = [source.startOf(first), source.endOf(last), source.indentOf(first)];
  const lines = source.lines(start, end);
  const lineAt = (offset: number): number => source.text.slice(start, offset).split(/\r\n|\r|\n/).length - 1;
  const linesOf = (statement: SyntaxNode, hasComments: boolean): number[] => {
    source.indentOf(statement);
    const from = lineAt(hasComments ? source.startOf(statement) : source.spanOf(statement).start);
    return Array.from({ length: lineAt(source.endOf(statement)) - from + 1 }, (_, at) => from + at);
  };
  const leaving = moved.flatMap((statement) => linesOf(statement, true));
  const gone = new Set([...leaving, ...dropped.flatMap((statement) => linesOf(statement, false))]);
  const added = (side: "before" | "after", at: number): Line[] =>
    additions
      .filter((one) => one.side === side && linesOf(one.of, false).at(side === "before" ? 0 : -1) === at)
      .map(({ of, line }) => ({ text: source.indentOf(of) + line }));
  const body = lines.flatMap((line, at) => [
    ...added("before", at),
    ...(gone.has(at) ? [] : [line]),
    ...added("after", at),
  ]);
  const own = (texts: readonly string[]): Line[] => texts.map((text) => ({ text: base + text }));
  const ending = "moved" in cleanup ? leaving.map((at) => lines[at] as Line) : own(cleanup);
  return source.replace(start, end, [
    ...own([...prelude, "try:"]),
    ...source.deeper(withoutBlankEnd(body), base),
    ...own([clause]),
    ...source.deeper(ending, base),
  ]);
}
