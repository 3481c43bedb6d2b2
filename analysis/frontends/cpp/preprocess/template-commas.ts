/**
 * The preprocessor splits `CHECK(run<A, B>(x))` at the comma. Where such code compiles, the real macro puts the parts
 * together again, and the definition in use is only a stand-in for it.
 */
import { closingAngle, endOfGroup } from "../../../syntax/brackets";
import type { Word } from "../../../syntax/declarators";
import type { Macro } from "../../../syntax/directives";

/** It is given too many arguments, or is a stand-in, whose path is a word in angle brackets. */
export function mayTakeTemplateCommas({ parameters = [], variadic, span }: Macro, values: readonly unknown[]): boolean {
  return values.length > parameters.length || (variadic && values.length > 1 && span.path.startsWith("<"));
}

/** As against two comparisons: `a < b, c > d`. */
function endOfTemplateArguments(tokens: readonly Word[], open: number): number {
  const close = tokens[open - 1]?.kind === "name" ? closingAngle(tokens, open) : -1;
  return close > open && /^(?:[({,)]|::|&&|\|\||[=!]=|<<|)$/.test(tokens[close + 1]?.text ?? "") ? close : open;
}

export function argumentsWithWholeTemplates<Item extends Word>(macro: Macro, tokens: readonly Item[]): Item[][] {
  const values: Item[][] = [];
  const most = macro.variadic ? (macro.parameters?.length ?? 0) : Infinity;
  let start = 0;
  for (let at = 0; at < tokens.length && values.length + 1 < most; at++) {
    const { text } = tokens[at] as Item;
    if (text === "<") at = endOfTemplateArguments(tokens, at);
    else if (text === "(" || text === "{") at = endOfGroup(tokens, at);
    else if (text === ",") {
      values.push(tokens.slice(start, at));
      start = at + 1;
    }
  }
  return [...values, tokens.slice(start)];
}
