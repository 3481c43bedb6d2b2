/**
 * The executor knows nothing of a string, a character or a `sizeof`. In a condition, each gets the name of a constant, so
 * that a test such as `mode == "gpu"` is known again where it is repeated.
 */
import { TESTED_LITERAL } from "../../../models/language";
import { closing } from "../../../syntax/brackets";
import type { Word } from "../../../syntax/declarators";
import type { Bridge } from "./grammar-gaps";

const COMPARISON = /^(?:[=!<>]=|[<>])$/;

/** For a token in the condition of an `if`, or after `case`. */
export function constantAt(tokens: readonly Word[], at: number): Bridge | undefined {
  const { kind, text } = tokens[at] as Word;
  const [before, after] = [tokens[at - 1], tokens[at + 1]];
  if (kind === "string") {
    if ((before?.kind !== "punctuation" && before?.text !== "case") || after?.kind !== "punctuation") return undefined;
    if (/^'[^\\]'$/.test(text)) return { words: [String(text.charCodeAt(1))], last: at };
    return text.startsWith('"') ? { words: [nameFor(text)], last: at } : undefined;
  }
  const last = (text === "sizeof" || text === "typeid") && after?.text === "(" ? closing(tokens, at + 1) : -1;
  if (last < 0 || ![before, tokens[last + 1]].some((token) => COMPARISON.test(token?.text ?? ""))) return undefined;
  return { words: [nameFor(tokens.slice(at, last + 1).reduce((all, token) => `${all} ${token.text}`, ""))], last };
}

function nameFor(spelling: string): string {
  let hash = 0;
  for (let at = 0; at < spelling.length; at++) hash = Math.imul(hash ^ spelling.charCodeAt(at), 16_777_619);
  return `${TESTED_LITERAL}${hash >>> 0}`;
}
