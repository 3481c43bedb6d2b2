/** A Python file's text as fixes need it: lines, indentation and names. */
import type { PythonContext } from "../../analysis/api/database";
import { scopeOf } from "../../analysis/api/python";
import {
  ancestorsOf,
  descendantsOf,
  namesIn,
  type FunctionSyntax,
  type Span,
  type SyntaxNode,
} from "../../analysis/api/syntax";
import type { Edit } from "../fix";
import { refuse } from "../refusal";

export function surround({ path, start, end }: Span, before: string, after: string): Edit[] {
  const edits = [
    { path, start, end: start, text: before },
    { path, start: end, end, text: after },
  ];
  return edits.filter(({ text }) => text !== "");
}

/** A line without its end. One that starts inside a string must stay as it is. */
export interface Line {
  readonly text: string;
  readonly isInString?: boolean;
}

export class Source {
  readonly syntax: FunctionSyntax;
  readonly text: string;
  readonly lineEnd: string;

  constructor(private readonly context: Pick<PythonContext, "cfg" | "text">) {
    this.syntax = context.cfg.syntax;
    this.text = context.text;
    this.lineEnd = /\r\n|\r|\n/.exec(this.text)?.[0] ?? "\n";
  }

  spanOf(node: SyntaxNode): Span {
    return this.syntax.span(node);
  }

  textOf(node: SyntaxNode): string {
    const { start, end } = this.spanOf(node);
    return this.text.slice(start, end);
  }

  defines(name: string): boolean {
    return scopeOf(name, this.context.cfg.notes.definition.locals) !== undefined;
  }

  /** The file's usual quote; inside an f-string, the other one, as Python before 3.12 demands. */
  quoteAt(node: SyntaxNode): string {
    const around = ancestorsOf(node).find(({ type }) => type === "string");
    if (around) return this.syntax.word(around).endsWith('"') ? "'" : '"';
    const strings = this.syntax.tokens.filter(({ kind }) => kind === "string");
    return strings.filter(({ text }) => text.endsWith("'")).length * 2 > strings.length ? "'" : '"';
  }

  /** A name that nothing in the file's function, and no global, has. */
  newName(wanted: string): string {
    const taken = namesIn(this.syntax.tokensOf(this.context.cfg.body));
    let name = wanted;
    for (let count = 2; taken.has(name) || this.defines(name); count++) name = `${wanted}_${count}`;
    return name;
  }

  lineStart(offset: number): number {
    let start = offset;
    while (start > 0 && !"\r\n".includes(this.text.charAt(start - 1))) start--;
    return start;
  }

  /** Refuses a statement that shares its line with another. */
  indentOf(statement: SyntaxNode): string {
    const { start } = this.spanOf(statement);
    const indent = this.text.slice(this.lineStart(start), start);
    return /^[ \t]*$/.test(indent) ? indent : refuse("the statement does not start its line");
  }

  /** One level, as the function's body has it. */
  get step(): string {
    const { node, block } = this.context.cfg.notes.definition;
    const own = node === block ? "" : this.indentOf(block).slice(this.indentOf(node).length);
    return own || (/^\t/m.test(this.text) ? "\t" : "    ");
  }

  /** Where its first line starts, or the first of the comments right above it. */
  startOf(statement: SyntaxNode): number {
    this.indentOf(statement);
    let start = this.lineStart(this.spanOf(statement).start);
    const limit = statement.first > 0 ? this.syntax.token(statement.first - 1).site.end : 0;
    for (;;) {
      const above = this.lineStart(start - (this.text.startsWith("\r\n", start - 2) ? 2 : 1));
      if (above < limit || above < 0 || !/^[ \t]*#/.test(this.text.slice(above, start))) return start;
      start = above;
    }
  }

  /** The end of its last line, after any comment. Refuses a statement that another follows there. */
  endOf(statement: SyntaxNode): number {
    const { end } = this.spanOf(statement);
    const rest = /[^\r\n]*/y;
    rest.lastIndex = end;
    const tail = rest.exec(this.text)?.[0] ?? "";
    return /^[ \t]*;?[ \t]*(?:#.*)?$/.test(tail) ? end + tail.length : refuse("the statement does not end its line");
  }

  /** Both offsets must lie outside strings. */
  lines(start: number, end: number): Line[] {
    const strings = descendantsOf(this.context.cfg.body)
      .filter(({ type }) => type === "string")
      .map((node) => this.spanOf(node));
    const breaks = [...this.text.slice(start, end).matchAll(/\r\n|\r|\n/g)];
    const starts = [start, ...breaks.map(({ index, 0: mark }) => start + index + mark.length)];
    return starts.map((from, at) => ({
      text: this.text.slice(from, at < breaks.length ? start + (breaks[at]?.index ?? 0) : end),
      isInString: strings.some((span) => span.start < from && from < span.end),
    }));
  }

  /** The lines one level deeper than `base`. */
  deeper(lines: readonly Line[], base: string): Line[] {
    const { step } = this;
    return lines.map((line) => {
      if (line.isInString || line.text.trim() === "") return line;
      return { text: line.text.startsWith(base) ? base + step + line.text.slice(base.length) : step + line.text };
    });
  }

  replace(start: number, end: number, lines: readonly Line[]): Edit {
    const { path } = this.context.cfg.outline.span;
    return { path, start, end, text: lines.map(({ text }) => text).join(this.lineEnd) };
  }
}
