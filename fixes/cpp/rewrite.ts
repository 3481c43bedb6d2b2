import { lex, type Span } from "../../analysis/api/syntax";
import type { Layout } from "../edit/layout";
import { isInBlock, requireNoPrefix, type Statement } from "../edit/statements";
import type { Edit } from "../fix";
import { refuse } from "../refusal";
import type { Body } from "./body";

interface Additions {
  readonly before: string[];
  readonly after: string[];
  /** The additions and the statement get a block of their own. */
  isEnclosed: boolean;
  /** One edit takes in the whole statement, so other fixes that touch it wait for the next round. */
  isExclusive: boolean;
  /** What goes before the statement was part of it, so the comments above it stay above that. */
  isUnderComments?: boolean;
}

interface TryBlock {
  readonly first: Statement;
  readonly last: Statement;
  readonly handler: readonly string[];
}

/** Collects what one fix does to the statements of a function, and lays it out as edits. Lines come unindented. */
export class Rewrite {
  private pending: Edit[] = [];
  private readonly additions = new Map<Statement, Additions>();
  private readonly tryBlocks: TryBlock[] = [];
  private readonly layout: Layout;

  constructor(private readonly body: Body) {
    this.layout = body.layout;
  }

  replace({ start, end }: Pick<Span, "start" | "end">, text: string): void {
    const isNew = !this.pending.some((edit) => edit.start === start && edit.end === end && edit.text === text);
    if (isNew) this.pending.push({ path: this.layout.path, start, end, text });
  }

  insert(offset: number, text: string): void {
    this.replace({ start: offset, end: offset }, text);
  }

  before(
    statement: Statement,
    lines: readonly string[],
    options: Partial<Omit<Additions, "before" | "after">> = {},
  ): void {
    const additions = this.additionsTo(statement);
    additions.before.push(...lines);
    additions.isEnclosed ||= options.isEnclosed ?? false;
    additions.isExclusive ||= options.isExclusive ?? false;
    additions.isUnderComments ||= options.isUnderComments;
  }

  after(statement: Statement, lines: readonly string[], { isExclusive = false } = {}): void {
    const additions = this.additionsTo(statement);
    additions.after.push(...lines);
    additions.isExclusive ||= isExclusive;
  }

  /** Inner blocks come first. */
  wrapInTry(first: Statement, last: Statement, handler: readonly string[]): void {
    this.tryBlocks.push({ first, last, handler });
  }

  edits(): Edit[] {
    // MSVC allows neither a try block nor an object with a destructor in such a function.
    if (this.body.usesOf("__try").offsets.length > 0) refuse("the function handles structured exceptions");
    const wrapped = (statement: Statement): boolean =>
      this.tryBlocks.some(({ first, last }) => first === statement || last === statement);
    const innermostFirst = [...this.additions].sort(
      ([a], [b]) => a.span.end - a.span.start - (b.span.end - b.span.start),
    );
    for (const [statement, additions] of innermostFirst) {
      if (isInBlock(statement) && !additions.isEnclosed) this.addBeside(statement, additions);
      else if (wrapped(statement)) refuse("an unbraced statement needs two changes");
      else this.addWithBraces(statement, additions);
    }
    for (const block of this.tryBlocks) this.addTry(block);
    const { pending } = this;
    if (pending.some((one) => pending.some((other) => one !== other && one.start < other.end && other.start < one.end)))
      refuse("its edits overlap");
    return pending;
  }

  /** The edit for lines that several fixes share, and so must each spell alike. */
  static sharedLines(body: Body, side: "before" | "after", statement: Statement, lines: readonly string[]): Edit[] {
    const rewrite = new Rewrite(body);
    rewrite[side](statement, lines);
    return rewrite.edits();
  }

  private additionsTo(statement: Statement): Additions {
    const isDirective = this.body.textAt(statement.span).startsWith("#");
    if (statement.form === "opaque" && !isDirective) refuse("the statement cannot be edited");
    if (statement.prefix === "condition") requireNoPrefix(statement);
    const additions = this.additions.get(statement) ?? { before: [], after: [], isEnclosed: false, isExclusive: false };
    this.additions.set(statement, additions);
    return additions;
  }

  private render(lines: readonly string[], indent: string): string {
    return lines.map((line) => indent + line).join(this.layout.lineEnd);
  }

  private addBeside(statement: Statement, { before, after, isExclusive, isUnderComments }: Additions): void {
    const { layout } = this;
    const { lineEnd } = layout;
    const { start } = statement;
    const indent = indentOf(this.body, statement);
    if (before.length > 0) {
      requireNoPrefix(statement);
      const startsLine = layout.startsLine(start);
      const at = !startsLine ? start : isUnderComments ? layout.lineStart(start) : layout.startOfComments(start);
      const text = startsLine ? this.render(before, indent) + lineEnd : `${inline(before)} `;
      const [from, to] = [at - (startsLine ? lineEnd.length : 1), statement.span.end];
      if (isExclusive)
        this.replace({ start: from, end: to }, layout.text.slice(from, at) + text + this.takeText(at, to));
      else this.insert(at, text);
    }
    if (after.length === 0) return;
    const end = endOf(this.body, statement);
    const lineEndAt = layout.endOfLineAfter(end);
    if (lineEndAt === undefined) this.insert(end, ` ${inline(after)}`);
    else if (!isExclusive || before.length > 0) this.insert(lineEndAt, lineEnd + this.render(after, indent));
    else {
      const text = layout.text.charAt(lineEndAt - 1) + lineEnd + this.render(after, indent) + lineEnd;
      this.replace({ start: lineEndAt - 1, end: lineEndAt + lineEnd.length }, text);
    }
  }

  private addWithBraces(statement: Statement, { before, after }: Additions): void {
    this.surround(
      statement,
      statement,
      isInBlock(statement) ? ["{"] : [],
      before,
      after,
      isInBlock(statement) ? ["}"] : [],
    );
  }

  private addTry({ first, last, handler }: TryBlock): void {
    this.surround(first, last, this.layout.opening("try"), [], [], this.layout.catchAll(handler));
  }

  /** Moves statements one level in, between `head` and `tail`; an unbraced body also gets its braces. */
  private surround(
    first: Statement,
    last: Statement,
    head: readonly string[],
    before: readonly string[],
    after: readonly string[],
    tail: readonly string[],
  ): void {
    requireNoPrefix(first);
    const { layout, body } = this;
    const { lineEnd, indentUnit, text } = layout;
    const needsBraces = !isInBlock(first);
    const lineEndAt = layout.endOfLineAfter(endOf(body, last));
    const end = lineEndAt ?? endOf(body, last);
    const startsLine = layout.startsLine(first.start);
    const start = startsLine ? layout.startOfComments(first.start) : first.start;
    const oldIndent = indentOf(body, first);
    const outerIndent = needsBraces ? layout.indentAt(body.syntax.token(first.block.first).outer.start) : oldIndent;
    const indent = needsBraces ? outerIndent + indentUnit : outerIndent;
    const innerIndent = head.length > 0 ? indent + indentUnit : indent;
    const moved = reindent(layout, (startsLine ? "" : oldIndent) + this.takeText(start, end), oldIndent, innerIndent);
    const lines = [
      this.render(head, indent),
      this.render(before, innerIndent),
      moved,
      this.render(after, innerIndent),
      this.render(tail, indent),
    ].filter((part) => part !== "");
    const gapStart = text.slice(0, start).trimEnd().length;
    if (!needsBraces) {
      const lead = startsLine ? "" : lineEnd;
      return this.replace({ start: startsLine ? start : gapStart, end }, lead + lines.join(lineEnd));
    }
    const headEnd = body.syntax.token(first.syntax.first - 1).outer.end;
    if (text.slice(headEnd, start).trim() !== "") refuse("a comment stands where the brace would go");
    const opening = layout.opening("").join(lineEnd + outerIndent);
    this.replace({ start: headEnd, end }, [opening, ...lines, `${outerIndent}}`].join(lineEnd));
  }

  /** The text with the edits inside it applied, which then are no longer pending. */
  private takeText(start: number, end: number): string {
    const isInside = (edit: Edit): boolean =>
      start <= edit.start && edit.end <= end && !(edit.end === start || edit.start === end);
    const inside = this.pending.filter(isInside).sort((one, other) => one.start - other.start || one.end - other.end);
    this.pending = this.pending.filter((edit) => !isInside(edit));
    if (this.pending.some((edit) => edit.start < end && start < edit.end)) refuse("its edits overlap");
    let [result, at] = ["", start];
    for (const edit of inside) [result, at] = [result + this.layout.text.slice(at, edit.start) + edit.text, edit.end];
    return result + this.layout.text.slice(at, end);
  }
}

function inline(lines: readonly string[]): string {
  return lines.map((line) => line.trim()).join(" ");
}

/** With the `;` after a macro that is a block, or the `#endif` of an `#if`. */
function endOf({ layout: { text } }: Body, { span, form }: Statement): number {
  if (form !== "opaque") return span.end + (form === "macro" ? (/^;/.exec(text.slice(span.end))?.[0].length ?? 0) : 0);
  let depth = 0;
  for (const directive of lex(text, { start: span.start, only: "directive" })) {
    depth += Number(/^#\s*if/.test(directive.text)) - Number(/^#\s*endif/.test(directive.text));
    if (depth === 0) return directive.end;
  }
  return refuse("an #if is not closed");
}

function indentOf({ layout }: Body, statement: Statement): string {
  const isPlain = ({ form, start }: Statement): boolean => form !== "opaque" && layout.startsLine(start);
  const model = isPlain(statement) ? statement : (statement.siblings.find(isPlain) ?? statement);
  return layout.indentAt(model.start);
}

function reindent({ lineEnd }: Layout, text: string, from: string, to: string): string {
  if (lex(text).some((token) => token.kind === "string" && /[\r\n]/.test(token.text)))
    refuse("a string spans several lines");
  return text
    .split(lineEnd)
    .map((line) => (/^\s*(?:#|$)/.test(line) || !line.startsWith(from) ? line : to + line.slice(from.length)))
    .join(lineEnd);
}
