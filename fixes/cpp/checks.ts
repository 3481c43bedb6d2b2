/** What a check macro does with the call that it is given. */
import type { Node } from "../../analysis/api/ir";
import { looksLikeMacro } from "../../analysis/api/models";
import { closing, lex, splitAtCommas, type Span, type SyntaxNode, type Token } from "../../analysis/api/syntax";
import type { Statement } from "../edit/statements";
import type { Body } from "./body";

/** A statement of the form `NAME(first, …);`. */
export interface Check {
  readonly name: string;
  readonly arguments: readonly Span[];
}

export function readCheck({ layout: { text, path } }: Body, { span }: Statement): Check | undefined {
  const tokens = lex(text, span);
  const close = closing(tokens, 1);
  const isCall = tokens[0]?.kind === "name" && tokens[1]?.text === "(" && close > 2;
  if (!isCall || tokens.slice(close + 1).some((token) => token.text !== ";")) return undefined;
  const spanOf = (part: readonly Token[]): Span => ({ path, start: part[0]?.start ?? 0, end: part.at(-1)?.end ?? 0 });
  return { name: tokens[0]?.text ?? "", arguments: splitAtCommas(tokens.slice(2, close)).map(spanOf) };
}

/** The check whose only argument is this call, as it is written. */
export function checkAround(body: Body, call: Node): Check | undefined {
  const statement = body.around(call);
  const check = statement && readCheck(body, statement);
  const [only, ...others] = check?.arguments ?? [];
  const first = call.syntax && body.syntax.token(call.syntax.first);
  const isAsWritten = first && (first.isRenamed ?? body.textAt(call.span).startsWith(first.text));
  return isAsWritten && others.length === 0 && only?.start === call.span.start && only.end === call.span.end
    ? check
    : undefined;
}

/** Whether the macros around an expression put it into the code exactly once, in every build. */
export function isEvaluatedOnce(body: Body, node: SyntaxNode | undefined): boolean {
  if (!node) return false;
  const { spelled, site, outer } = body.syntax.token(node.last);
  const copies = body.syntax.tokens.filter(
    (token) => token.spelled.start === spelled.start && token.site.start === site.start,
  );
  const statement = body.statements.findLast(({ span }) => span.start <= outer.start && outer.end <= span.end);
  const above = lex(body.layout.text, {
    start: statement?.span.start ?? outer.start,
    end: body.syntax.token(node.first).site.start,
  });
  const isTrusted = ({ text, start }: Token): boolean => {
    const { macros } = body.project;
    const { candidates } = macros.choice(site.path, text, start);
    const uses = candidates.map(
      ({ body: tokens, parameters }) =>
        tokens.filter((token, at) => token.text === parameters?.[0] && tokens[at - 1]?.text !== "#").length,
    );
    const isUnknown = (looksLikeMacro(text) || text === "assert") && !macros.lookup(site.path, text, start);
    return !isUnknown && new Set(uses).size <= 1;
  };
  return copies.length === 1 && above.every((token, at) => above[at + 1]?.text !== "(" || isTrusted(token));
}
