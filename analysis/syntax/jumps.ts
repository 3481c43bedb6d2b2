import { closing, endOfGroup } from "./brackets";
import type { Word } from "./declarators";

const JUMP = /^(?:(?:co_)?return|goto|throw|break|continue)$/;

/** Whether a statement that does not parse may jump. What its lambdas or its class's methods do is no jump of its own. */
export function holdsOwnJump(tokens: readonly Word[]): boolean {
  for (let at = 0; at < tokens.length; at++) {
    if (JUMP.test(tokens[at]?.text ?? "")) return true;
    const body = innerBodyAfter(tokens, at);
    if (body !== undefined) at = Math.max(at, closing(tokens, body));
  }
  return false;
}

/** The brace of the lambda whose captures start there, or of the class that the statement defines. */
function innerBodyAfter(tokens: readonly Word[], start: number): number | undefined {
  const opener = tokens[start]?.text ?? "";
  const isLambda = opener === "[" && /^[(,=]$/.test(tokens[start - 1]?.text ?? "");
  if (!isLambda && !(start === 0 && /^(?:class|struct)$/.test(opener))) return undefined;
  let at = start;
  while (at < tokens.length && !/^[{;)=]$/.test(tokens[at]?.text ?? "")) at = endOfGroup(tokens, at) + 1;
  return tokens[at]?.text === "{" ? at : undefined;
}
