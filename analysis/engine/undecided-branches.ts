import type { Cfg, Node } from "../ir/cfg";
import type { SyntaxNode } from "../syntax/parser";
import type { Exit } from "./function-facts";
import type { TraceEvent } from "./trace";

export function statementOf(syntax: SyntaxNode | undefined): SyntaxNode | undefined {
  return !syntax || /^(?:if|switch|expression)_statement$|^declaration$/.test(syntax.type)
    ? syntax
    : statementOf(syntax.parent);
}

/**
 * Whether a path may exist only because merging forgot a condition. That takes a guessed branch whose statement either
 * names what is at stake, or holds the step by which the path left although nothing failed.
 */
export function isDoubtful(
  { syntax }: Cfg,
  guesses: readonly Node[],
  { steps, isError }: Exit,
  concerns: (name: string) => boolean,
): boolean {
  return guesses.some((guess) => {
    const statement = statementOf(guess.syntax);
    if (!statement) return true;
    const holds = ({ node }: TraceEvent): boolean =>
      node?.syntax !== undefined && statement.first <= node.syntax.first && node.syntax.last <= statement.last;
    return (!isError && steps.some(holds)) || syntax.tokensOf(statement).some(({ text }) => concerns(text));
  });
}
