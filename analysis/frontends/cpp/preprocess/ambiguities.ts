/** Statements that are a declaration or an expression, by what their names are. The parser guesses these wrong. */
import { closing, findOutside, isBalanced, splitAtCommas } from "../../../syntax/brackets";
import { PRIMITIVES, type Word } from "../../../syntax/declarators";

const DECLARATOR_MARK = /^(?:\*|&|&&|const)$/;
export const STATEMENT_BORDERS = new Set<string | undefined>([";", "{", "}"]);
const PART_OF_TYPE = /^(?:\w+|::|[*<>,]|>>)$/;
const STARTS_OTHER_STATEMENT = /^(?:return|co_return|co_yield|throw|delete|else|do|case|typedef|extern|using)$/;
/** No parameter of a function's declaration starts so, or holds one of these. */
const [STARTS_VALUE, PART_OF_VALUE] = [/^(?:\d|[&*("]|(?:new|this|nullptr|NULL)$)/, /^(?:\.|->|[(+])$/];
/** In tokens, from the start of a statement to the name. */
const MAX_LENGTH = 200;

function looksLikeType(name: string): boolean {
  return PRIMITIVES.has(name) || /^[A-Z]|_t$/.test(name);
}

/** The words before a statement that make the parser read it as it is meant. */
export function hintBefore(tokens: readonly Word[], start: number): string[] | undefined {
  const textAt = (offset: number): string | undefined => tokens[start + offset]?.text;
  const first = textAt(0) ?? "";
  // `ready && release(block);`
  if (textAt(1) === "&&") return textAt(3) === "(" && !looksLikeType(first) ? ["!", "!"] : undefined;
  // `float (*rows)[4];`
  if (textAt(1) !== "(" || textAt(2) !== "*" || textAt(4) !== ")" || textAt(5) !== "[") return undefined;
  let end = start + 5;
  while (tokens[end]?.text === "[") end = Math.max(end, closing(tokens, end)) + 1;
  const isDeclaration = tokens[end]?.text === ";" || (tokens[end]?.text === "=" && looksLikeType(first));
  return isDeclaration && !STARTS_OTHER_STATEMENT.test(first) ? ["register"] : undefined;
}

/** Whether the parenthesis at `open` starts the value of a pointer or a reference, as in `Row* row(table.first());`. */
export function opensDirectInitializer(tokens: readonly Word[], open: number): boolean {
  if (tokens[open - 1]?.kind !== "name" || !DECLARATOR_MARK.test(tokens[open - 2]?.text ?? "")) return false;
  const close = closing(tokens, open);
  if (!/^[;,]$/.test(tokens[close + 1]?.text ?? "") || !isOneValue(tokens.slice(open + 1, close))) return false;
  let start = open;
  while (start > 0 && open - start < MAX_LENGTH && !STATEMENT_BORDERS.has(tokens[start - 1]?.text)) start--;
  const before = tokens.slice(start, open);
  const [first = [], ...others] = splitAtCommas(before);
  const isOwnDeclarator = (others.at(-1) ?? []).slice(0, -1).every(({ text }) => DECLARATOR_MARK.test(text));
  const end = others.length > 0 ? findOutside(first, (text) => /^[=([]$/.test(text)) : -1;
  return isBalanced(before) && isOwnDeclarator && declaresIndirectly(end < 0 ? first : first.slice(0, end));
}

/** For the tokens up to a statement's first name. */
function declaresIndirectly(head: readonly Word[]): boolean {
  const end = head.findLastIndex(({ text }, at) => at < head.length - 1 && !DECLARATOR_MARK.test(text)) + 1;
  const [type, marks] = [head.slice(0, end), head.slice(end, -1).filter(({ text }) => text !== "const")];
  const [first, last] = [type[0], type.at(-1)];
  if (first?.kind !== "name" || !last || STARTS_OTHER_STATEMENT.test(first.text)) return false;
  if (!type.every(({ text }) => PART_OF_TYPE.test(text)) || (last.kind !== "name" && !last.text.startsWith(">")))
    return false;
  // `archive & field(a.b);` is an operator's call.
  return marks.some(({ text }) => text === "*") || (marks.length > 0 && (type.length > 1 || looksLikeType(first.text)));
}

function isOneValue(tokens: readonly Word[]): boolean {
  const [first, second] = tokens;
  if (!first || splitAtCommas(tokens).length > 1) return false;
  if (STARTS_VALUE.test(first.text)) return true;
  const startsWithType = PRIMITIVES.has(first.text) || first.text === "const" || second?.kind === "name";
  return !startsWithType && (second?.text === "[" || tokens.some(({ text }) => PART_OF_VALUE.test(text)));
}
