/** An unresolved macro may be given a check, which has by now become a statement: `TIMED(do { … } while (0))`. */
import { looksLikeMacro } from "../../../models/words";
import { closing, endOfGroup } from "../../../syntax/brackets";
import type { PlacedToken } from "../../../syntax/placed-token";

/** The indices of the bracket or comma before an argument, and of its last token. */
export type Argument = readonly [before: number, last: number];

const KEYWORD = /^(?:do|if|else|while|switch|try)$/;

/** It consists of checks, perhaps inside other such macros. What anything else declares may be used after the macro. */
function isCheck(tokens: readonly PlacedToken[], [before, last]: Argument): boolean {
  let [holdsStatement, startsStatement] = [false, true];
  for (let at = before + 1; at <= last; at++) {
    const { text, macro } = tokens[at] as PlacedToken;
    const isKeyword = macro !== undefined && KEYWORD.test(text);
    if (startsStatement && !isKeyword && !looksLikeMacro(text)) return false;
    holdsStatement ||= isKeyword;
    startsStatement = text === ";";
    if (text === "{") at = Math.max(at, closing(tokens, at));
  }
  // A lambda would hide the jump from the fixes, which must not declare anything in its way.
  return holdsStatement && !tokens.slice(before, last).some(({ text }) => text === "goto");
}

/** Of the macro call whose name stands at that index. */
export function statementArguments(tokens: readonly PlacedToken[], name: number): Argument[] {
  const close = closing(tokens, name + 1);
  const found: Argument[] = [];
  let before = name + 1;
  for (let at = before + 1; at <= close; at = endOfGroup(tokens, at) + 1) {
    if (at < close && tokens[at]?.text !== ",") continue;
    if (isCheck(tokens, [before, at - 1])) found.push([before, at - 1]);
    before = at;
  }
  return found;
}
