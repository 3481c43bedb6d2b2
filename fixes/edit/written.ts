/** Between a syntax node and the text stand macros, so a fix asks here before it replaces or copies an expression. */
import {
  cover,
  isBalanced,
  lex,
  splitAtCommas,
  type FunctionSyntax,
  type Span,
  type SyntaxNode,
  type Token,
} from "../../analysis/api/syntax";

/** The text from its first token to its last may also hold the comma between two arguments of a macro. */
export function isOnePiece(syntax: FunctionSyntax, written: readonly Token[], node: SyntaxNode): boolean {
  return isBalanced(written) && splitAtCommas(written).length <= splitAtCommas(syntax.tokensOf(node)).length;
}

/** Where the text holds this node and nothing else. Undefined if a macro spells an end of it, or joins it from pieces. */
export function writtenSpan(syntax: FunctionSyntax, text: string, node: SyntaxNode | undefined): Span | undefined {
  if (!node || !syntax.isWritten(node)) return undefined;
  const [first, last] = [syntax.token(node.first), syntax.token(node.last)];
  const span = cover(first.site, last.site);
  const written = lex(text, span);
  const isInside = ({ site }: typeof first): boolean => span.start <= site.start && site.end <= span.end;
  const holdsNode =
    (first.isRenamed ?? written[0]?.text === first.text) &&
    (last.isRenamed ?? written.at(-1)?.text === last.text) &&
    isOnePiece(syntax, written, node) &&
    written.every(({ kind }) => kind !== "directive") &&
    syntax.tokensOf(node).every(isInside);
  return holdsNode ? span : undefined;
}
