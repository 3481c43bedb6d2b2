/** Tells by keywords and brackets where a statement ends, so that each can be parsed on its own. */
import { MAX_TREE_DEPTH, tooDeep } from "../base/unreadable";
import { closes, opens } from "./brackets";
import type { Word } from "./declarators";

const NO_END = -1;

export class StatementSplitter {
  /** For each opening bracket, the index of its partner; else 0. */
  private readonly partners: number[];
  private indices: number[] = [];
  private limit = 0;

  constructor(private readonly tokens: readonly Word[]) {
    this.partners = new Array<number>(tokens.length).fill(0);
    const open: number[] = [];
    for (let at = 0; at < tokens.length; at++) {
      const { kind, text } = tokens[at] as Word;
      if (kind !== "punctuation") continue;
      if (opens(text)) open.push(at);
      else if (closes(text) && open.length > 0) this.partners[open.pop() as number] = at;
    }
  }

  /**
   * The indices of the statement's tokens, less those inside the blocks that it governs. A case label is a statement by
   * itself. Undefined if it does not end before `limit`.
   */
  statementAt(start: number, limit: number): number[] | undefined {
    this.indices = [];
    this.limit = limit;
    const first = this.textAt(start);
    const end = first === "case" || first === "default" ? this.takeUpTo(":", start) : this.takeStatement(start, 0);
    return end === NO_END ? undefined : this.indices;
  }

  /** The index after a statement that does not parse. A half-typed one runs on into the next, which may be an `if`. */
  endOfBroken(start: number, limit: number): number {
    let end = (this.statementAt(start, limit)?.at(-1) ?? limit - 1) + 1;
    while (this.textAt(end) === "else") end = this.takeStatement(end + 1, 0);
    return end === NO_END ? limit : end;
  }

  private textAt(at: number): string | undefined {
    return at >= 0 && at < this.limit ? this.tokens[at]?.text : undefined;
  }

  /** This and the methods below give the index after what they took. */
  private takeStatement(start: number, depth: number): number {
    if (depth > MAX_TREE_DEPTH) throw tooDeep();
    switch (this.textAt(start)) {
      case undefined:
        return NO_END;
      case "{":
        return this.takeBlock(start);
      case "if": {
        const end = this.takeStatement(this.takeHead(start), depth + 1);
        return this.textAt(end) === "else" ? this.takeStatement(this.take(end, end), depth + 1) : end;
      }
      case "for":
      case "while":
      case "switch":
        return this.takeStatement(this.takeHead(start), depth + 1);
      case "do":
        return this.takeUpTo(";", this.takeStatement(this.take(start, start), depth + 1));
      case "try": {
        let end = this.takeBlock(this.take(start, start));
        while (this.textAt(end) === "catch") end = this.takeBlock(this.takeHead(end));
        return end;
      }
      default:
        return this.textAt(start + 1) === ":"
          ? this.takeStatement(this.take(start, start + 1), depth + 1)
          : this.takeUpTo(";", start);
    }
  }

  /** A keyword and its parentheses. */
  private takeHead(start: number): number {
    const open = start + (this.textAt(start + 1) === "constexpr" ? 2 : 1);
    return this.textAt(open) === "(" ? this.take(start, this.partners[open] as number) : NO_END;
  }

  private takeBlock(open: number): number {
    const close = this.partners[open] ?? 0;
    if (this.textAt(open) !== "{" || this.textAt(close) !== "}") return NO_END;
    this.indices.push(open, close);
    return close + 1;
  }

  private takeUpTo(ending: string, start: number): number {
    for (let at = start; at >= 0 && at < this.limit; at = Math.max(at, this.partners[at] as number) + 1) {
      if (this.tokens[at]?.text === ending) return this.take(start, at);
    }
    return NO_END;
  }

  private take(first: number, last: number): number {
    if (last < first || last >= this.limit) return NO_END;
    for (let at = first; at <= last; at++) this.indices.push(at);
    return last + 1;
  }
}
