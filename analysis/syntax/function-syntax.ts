import areEqual from "fast-deep-equal/es6";
import type { Span } from "../base/source";
import type { SyntaxNode } from "./parser";
import { cover, type PlacedToken } from "./placed-token";

function isSamePlace(one: Span, other: Span): boolean {
  return one.start === other.start && one.end === other.end && one.path === other.path;
}

function isSameToken(one: PlacedToken, other: PlacedToken): boolean {
  return (
    one.text === other.text &&
    one.kind === other.kind &&
    one.startsLine === other.startsLine &&
    one.macro === other.macro &&
    one.isRenamed === other.isRenamed &&
    one.isCleanedUp === other.isCleanedUp &&
    isSamePlace(one.spelled, other.spelled) &&
    isSamePlace(one.site, other.site) &&
    isSamePlace(one.outer, other.outer) &&
    one.lead?.start === other.lead?.start &&
    areEqual(one.operand, other.operand)
  );
}

/** A function's parsed body, and the way from its nodes back to the text. */
export class FunctionSyntax {
  constructor(
    readonly tokens: readonly PlacedToken[],
    readonly root: SyntaxNode,
  ) {}

  isMadeOf(tokens: readonly PlacedToken[]): boolean {
    return tokens.length === this.tokens.length && tokens.every((token, at) => isSameToken(token, this.token(at)));
  }

  token(index: number): PlacedToken {
    return this.tokens[index] as PlacedToken;
  }

  tokensOf(node: SyntaxNode): PlacedToken[] {
    return this.tokens.slice(node.first, node.last + 1);
  }

  /** The text of its first token: all of an identifier or a number. */
  word(node: SyntaxNode): string {
    return this.token(node.first).text;
  }

  /** The function's own text that gave rise to the node: the node itself, or the macro call that made it. */
  span(node: SyntaxNode): Span {
    const [first, last] = [this.token(node.first), this.token(node.last)];
    return first.outer.start === last.outer.start ? cover(first.site, last.site) : cover(first.outer, last.outer);
  }

  /** Like `span`, widened to the outermost macro calls. */
  outerSpan(node: SyntaxNode): Span {
    return cover(this.token(node.first).outer, this.token(node.last).outer);
  }

  /** All that its tokens hold of places in the function's own text. */
  ownSpans(): Set<Span> {
    const spans = new Set<Span>();
    let last: Span | undefined;
    for (const { site, outer, spelled, macro, lead } of this.tokens) {
      if (site !== last) spans.add((last = site));
      if (outer !== site) spans.add(outer);
      if (spelled !== site && !macro) spans.add(spelled);
      if (lead) spans.add(lead);
    }
    return spans;
  }

  /** Whether the function's own text spells both ends of the node, so that a fix may edit it. */
  isWritten(node: SyntaxNode): boolean {
    return !this.token(node.first).macro && !this.token(node.last).macro;
  }
}
