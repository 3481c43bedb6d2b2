/** The habits of a file's author, so that added code reads like the rest. */
import type { Project } from "../../analysis/api/database";
import { lex } from "../../analysis/api/syntax";

const USUAL_WIDTHS = [80, 100, 120];
/** For files whose author keeps to no width. */
const GENEROUS_WIDTH = 140;
/** The share of lines, such as long links, that may overstep a width that is otherwise kept. */
const OVERLONG_SHARE = 0.01;

function count(text: string, pattern: RegExp): number {
  return text.match(pattern)?.length ?? 0;
}

function observedWidth(lines: readonly string[]): number {
  const keeps = (width: number): boolean =>
    lines.filter(({ length }) => length > width).length <= lines.length * OVERLONG_SHARE;
  // Short lines alone do not show a narrow limit: a line that had to be wrapped does.
  const wraps = lines.some((line) => /[,(]\s*$/.test(line));
  return USUAL_WIDTHS.slice(Number(!wraps)).find(keeps) ?? GENEROUS_WIDTH;
}

function observedIndent(text: string): string {
  const votes = new Map<string, number>();
  for (const [, outer = "", inner = ""] of text.matchAll(
    /^([ \t]*)(?=\S).*\{\s*?[\r\n]+(?=([ \t]*)(?!\w+:|case )\w)/gm,
  )) {
    const step = inner.startsWith(outer) ? inner.slice(outer.length) : "";
    if (step !== "") votes.set(step, (votes.get(step) ?? 0) + 1);
  }
  const [usual] = [...votes].sort((one, other) => other[1] - one[1]);
  return usual?.[0] ?? /^[ \t]+(?=\w)/m.exec(text)?.[0] ?? "  ";
}

export class Layout {
  readonly lineEnd: string;
  readonly indentUnit: string;
  readonly width: number;
  readonly null: string;
  readonly starOnName: boolean;
  /** It is, or may be, compiled as C. */
  readonly isC: boolean;
  private readonly bracesOnOwnLine: boolean;
  private readonly catchOnOwnLine: boolean;
  private readonly bracesAlways: boolean;

  constructor(
    project: Project,
    readonly path: string,
    readonly text: string,
  ) {
    const prefers = (one: RegExp, other: RegExp): boolean => count(text, one) > count(text, other);
    this.lineEnd = /\r\n?|\n/.exec(text)?.[0] ?? "\n";
    this.indentUnit = observedIndent(text);
    this.width = observedWidth(text.split(/\r\n?|\n/));
    this.isC = project.files.isC(path) || (path.endsWith(".h") && mayBeCHeader(project, path, text));
    this.null = this.isC || prefers(/\bNULL\b/g, /\bnullptr\b/g) ? "NULL" : "nullptr";
    this.bracesOnOwnLine = prefers(/^[ \t]+\{[ \t]*$/gm, /^[ \t]+\S.*(?:\)|else|try) ?\{[ \t]*$/gm);
    if (!/(?:\)|else|try) ?\{/.test(text)) this.bracesOnOwnLine = /^\s*\{\s*$/m.test(text);
    this.catchOnOwnLine =
      this.bracesOnOwnLine || prefers(/\}[ \t]*[\r\n]\s*(?:else|catch)\b/g, /\} ?(?:else|catch)\b/g);
    this.bracesAlways = !/^\s*if ?\(.*\) *[^\s{].*;/m.test(text) && /\bif ?\(/.test(text);
    this.starOnName = prefers(/\w \*+[A-Za-z_]/g, /\w\*+ [A-Za-z_]/g);
  }

  lineStart(offset: number): number {
    while (offset > 0 && !/[\r\n]/.test(this.text.charAt(offset - 1))) offset--;
    return offset;
  }

  endOfLine(offset: number): number {
    while (offset < this.text.length && !/[\r\n]/.test(this.text.charAt(offset))) offset++;
    return offset;
  }

  indentAt(offset: number): string {
    return /^[ \t]*/.exec(this.text.slice(this.lineStart(offset), this.endOfLine(offset)))?.[0] ?? "";
  }

  startsLine(offset: number): boolean {
    return this.text.slice(this.lineStart(offset), offset).trim() === "";
  }

  /** The start of the line, or of the comment lines that introduce it. */
  startOfComments(offset: number): number {
    let start = this.lineStart(offset);
    while (start > 0) {
      const above = this.lineStart(start - this.lineEnd.length);
      if (!/^\s*(?:\/\/.*|\/\*(?:(?!\*\/).)*\*\/)\s*$/.test(this.text.slice(above, start))) break;
      start = above;
    }
    return start;
  }

  /** The end of the line, if only comments stand between the offset and it. */
  endOfLineAfter(offset: number): number | undefined {
    const end = this.endOfLine(offset);
    return /^(?:\s|\/\*.*?\*\/)*(?:\/\/.*)?(?<!\\)$/.test(this.text.slice(offset, end)) ? end : undefined;
  }

  /** `float* name` or `float *name`. */
  declare(type: string, name: string): string {
    const [, base = type, stars = ""] = /^(.*?)\s*(\*+)$/.exec(type) ?? [];
    return this.starOnName ? `${base} ${stars}${name}` : `${base}${stars} ${name}`;
  }

  indented(lines: readonly string[]): string[] {
    return lines.map((line) => this.indentUnit + line);
  }

  opening(head: string): string[] {
    return this.bracesOnOwnLine ? [head, "{"] : [`${head} {`];
  }

  block(head: string, body: readonly string[]): string[] {
    return [...this.opening(head), ...this.indented(body), "}"];
  }

  /** An `if` or a loop, on one line where the author would write it so. */
  controlled(head: string, body: readonly string[]): string[] {
    const isSimple = body.length === 1 && !/^(?:if|for|try)\b/.test(body.join(""));
    return isSimple && !this.bracesAlways ? [`${head} ${body.join("")}`] : this.block(head, body);
  }

  /** From the end of a try block to the end of its handler. */
  catchAll(body: readonly string[]): string[] {
    return this.catchOnOwnLine ? ["}", ...this.block("catch (...)", body)] : this.block("} catch (...)", body);
  }
}

function mayBeCHeader(project: Project, path: string, text: string): boolean {
  if (lex(text).some((token) => /^(?:namespace|class|template|::|nullptr|throw|__global__)$/.test(token.text)))
    return false;
  const includers = project.files.includers.get(path);
  return includers.length === 0 || includers.some((file) => /\.[ch]$/.test(file));
}
