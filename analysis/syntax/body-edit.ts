/** Reads the one function that a key was typed in, where the rest of the outline cannot have changed. */
import { isPlainChange, type TextChange } from "../base/text-change";
import { closing } from "./brackets";
import { roleOf } from "./conditions";
import { Wording, type CppFunction } from "./cpp-function";
import { flattenBranches } from "./flatten";
import { lex, type Token } from "./lexer";
import { LAMBDA_NAME } from "./outline";

function holdsWholeConditionals(tokens: readonly Token[]): boolean {
  let depth = 0;
  for (const { kind, text } of tokens) {
    const role = kind === "directive" ? roleOf(text) : undefined;
    if (role !== undefined && role !== "if" && depth === 0) return false;
    depth += role === "if" ? 1 : role === "endif" ? -1 : 0;
  }
  return depth === 0;
}

/** For a change within the body, in a file that is well bracketed. Undefined if the whole file must be read again. */
export function readBodyEdit(
  edited: CppFunction,
  before: string,
  after: string,
  change: TextChange,
): Wording | undefined {
  const { start, end, growth } = change;
  if (edited.name === LAMBDA_NAME) return undefined;
  if (!isPlainChange(before, after, change) || /[{}]/.test(before.slice(start, end) + after.slice(start, end + growth)))
    return undefined;
  const { body, initializers } = edited;
  const members = initializers ? lex(after, initializers) : [];
  const written = lex(after, { start: body.start, end: body.end + growth });
  if (members.some(({ kind }) => kind === "directive") || !holdsWholeConditionals(written)) return undefined;
  const { tokens } = flattenBranches(written);
  if (tokens[0]?.text !== "{" || closing(tokens, 0) !== tokens.length - 1) return undefined;
  return new Wording(after, members, tokens.slice(0, -1));
}
