/** Tokens that know where they came from, so that a finding and a fix can find their way back to the text. */
import type { Span } from "../base/source";
import type { Macro } from "./directives";
import type { Token, TokenKind } from "./lexer";

/** A token after macro expansion. It keeps the place where it is spelled and the places where it is used. */
export interface PlacedToken {
  readonly kind: TokenKind;
  readonly text: string;
  readonly startsLine: boolean;
  /** In the function's text, or in a macro's definition. */
  readonly spelled: Span;
  /** The macro whose body spells it. Undefined if the function does, if only as a macro's argument. */
  readonly macro: Macro | undefined;
  /** The smallest piece of the function's text that gave rise to it: itself, or a macro call. */
  readonly site: Span;
  /** The outermost macro call around it, or itself. */
  readonly outer: Span;
  /** The macros that it came out of, which must not be expanded in it again. */
  readonly hidden: Hidden | undefined;
  /** The first of the attributes and the like before it, which the parser does not get. */
  readonly lead?: Span;
  /** The text has a macro here that expands to just this name of a GPU library, as `gpuFree` or `GPU(Free)` does. */
  readonly isRenamed?: boolean;
  /** It names a variable in its declaration, and a `cleanup` attribute ends that variable's contents. */
  readonly isCleanedUp?: boolean;
  /** For a `sizeof`, what stands in its parentheses, which the parser does not get. */
  readonly operand?: readonly Pick<Token, "kind" | "text">[];
}

export interface Hidden {
  readonly name: string;
  readonly rest: Hidden | undefined;
}

export function place(path: string, token: Token): PlacedToken {
  const span = { path, start: token.start, end: token.end };
  const { kind, text, startsLine } = token;
  return { kind, text, startsLine, spelled: span, macro: undefined, site: span, outer: span, hidden: undefined };
}

/** A token that stands in for syntax that the parser cannot read. */
export function synthesize(text: string, beside: PlacedToken): PlacedToken {
  const { spelled, macro, site, outer, hidden } = beside;
  const kind = /^\d/.test(text) ? "number" : /^\w/.test(text) ? "name" : "punctuation";
  return { kind, text, startsLine: false, spelled, macro, site, outer, hidden };
}

/** A token that also stands for its neighbour, so that a fix copies or moves the text of both. */
export function widen(token: PlacedToken, neighbour: PlacedToken): PlacedToken {
  const isInOneCall = token.outer.start === neighbour.outer.start;
  // No text of the function spells just these two.
  if (isInOneCall && (token.macro ?? neighbour.macro)) return token;
  const outer = cover(token.outer, neighbour.outer);
  const site = isInOneCall ? cover(token.site, neighbour.site) : outer;
  return { ...token, spelled: token.macro ? token.spelled : site, site, outer };
}

export function cover(first: Span, second: Span): Span {
  if (first.start <= second.start && first.end >= second.end) return first;
  return { path: first.path, start: Math.min(first.start, second.start), end: Math.max(first.end, second.end) };
}

/** Whether it is the same on every path of the function, as each token of `LOG_INIT | LOG_NET` is. */
export function isConstantToken({ kind, text, macro }: PlacedToken): boolean {
  return kind !== "name" || macro !== undefined || /^[A-Z_\d]+$/.test(text);
}
