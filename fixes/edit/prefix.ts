/** Text before a statement that the analysis did not read, and that may govern the statement in some build. */
import type { Cfg } from "../../analysis/api/ir";
import { lex, type SyntaxNode } from "../../analysis/api/syntax";

/** A `condition` may keep the statement from running. An `attachment` only has to stay directly before it. */
export type Prefix = "condition" | "attachment";

const ENDS_STATEMENT = /^[;{}]$/;
/** These say nothing about the statement after them. */
const FREE_PRAGMA = /^#\s*pragma\s+(?:(?:end)?region|warning|message|(?:GCC|clang)\s+diagnostic|(?:nv_)?diag)/;

/** A macro that is empty in this configuration, an `#if` branch that was left out, an unknown macro, or a pragma. */
export function prefixOf({ syntax }: Cfg, statement: SyntaxNode, text: string): Prefix | undefined {
  if (statement.first === 0) return undefined;
  const [previous, first] = [syntax.token(statement.first - 1), syntax.token(statement.first)];
  const gap = { start: previous.outer.end, end: (first.lead ?? first.outer).start };
  if (gap.start > gap.end) return undefined;
  const unread = lex(text, gap);
  const lastCode = unread.findLastIndex(({ kind }) => kind !== "directive");
  const isLoop = /^(?:for|while|do)_/.test(statement.type);
  const followsBareMacro = previous.text === ";" && !previous.macro && text.charAt(previous.spelled.start) !== ";";
  if (followsBareMacro && !/[\r\n]/.test(text.slice(gap.start, gap.end))) return "condition";
  if (lastCode >= 0 && !ENDS_STATEMENT.test(unread[lastCode]?.text ?? ""))
    return first.text === ";" ? "attachment" : "condition";
  const isPragma = (directive: string): boolean => /^#\s*pragma/.test(directive) && !FREE_PRAGMA.test(directive);
  const hasPragma = unread.slice(lastCode + 1).some((directive) => isPragma(directive.text));
  return hasPragma || (followsBareMacro && isLoop) ? "attachment" : undefined;
}
