/** `constexpr auto gpuFree = cudaFree;` renames as a macro does, and is read as one. */
import { isCudaName } from "../models/lookup";
import { lex, type Token } from "./lexer";

const CONSTANT = String.raw`(?:(?:static|inline)[ \t]+)*const(?:expr)?[ \t]+(?:(?:static|inline|const)[ \t]+)*`;
const ALIAS = new RegExp(
  String.raw`^([ \t]*)${CONSTANT}auto\b[ \t&*]*(?:const[ \t]+)?(\w+)[ \t]*=[ \t]*&?(?:::)?([a-z]\w+);`,
  "gm",
);

export interface FunctionAlias {
  readonly name: string;
  readonly start: number;
  readonly target: Token;
}

/** One that is indented may be a function's local, so there it must be named after its target. */
export function functionAliasesIn(text: string): FunctionAlias[] {
  if (!text.includes("auto")) return [];
  return [...text.matchAll(ALIAS)].flatMap(({ 0: whole, 1: indent, 2: name = "", 3: target = "", index }) => {
    if (!isCudaName(target) || name === target) return [];
    const rest = target.replace(/^[a-z]+/, "");
    if (indent !== "" && (rest === "" || name === rest || !name.endsWith(rest))) return [];
    const end = index + whole.length - 1;
    return lex(text, { start: end - target.length, end }).map((token) => ({ name, start: index, target: token }));
  });
}
