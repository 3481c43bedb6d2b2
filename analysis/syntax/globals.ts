import type { Outline } from "./cpp-function";
import { lex, type Token } from "./lexer";

export interface GlobalDeclaration {
  readonly name: Token;
  /** The whole declaration, without its semicolon. */
  readonly tokens: readonly Token[];
}

/** Where the file declares a variable at namespace scope. */
export function findGlobal(text: string, { functions, classes }: Outline, name: string): GlobalDeclaration | undefined {
  const inner = [...functions.map(({ span }) => span), ...classes.map(({ body }) => body)];
  const tokens = lex(text);
  const at = tokens.findIndex(
    (token) => token.text === name && !inner.some(({ start, end }) => start <= token.start && token.end <= end),
  );
  const token = tokens[at];
  const before = tokens.findLastIndex(
    ({ kind, text }, index) => index < at && (kind === "directive" || /^[;{}]$/.test(text)),
  );
  const end = tokens.findIndex(({ text }, index) => index > at && text === ";");
  return token && end > 0 ? { name: token, tokens: tokens.slice(before + 1, end) } : undefined;
}
