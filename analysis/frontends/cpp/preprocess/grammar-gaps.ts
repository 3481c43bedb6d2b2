/** Valid C and C++ that tree-sitter-cpp cannot read, and what it is given instead. */
import { closing, closingAngle, endOfGroup } from "../../../syntax/brackets";
import { PRIMITIVES, type Word } from "../../../syntax/declarators";
import { opensDirectInitializer } from "./ambiguities";

/** The tokens from some index up to `last` give way to `words`. With no words, they become part of the next token. */
export interface Bridge {
  readonly words: readonly string[];
  readonly last: number;
}

type Gap = (tokens: readonly Word[], at: number) => Bridge | undefined;

/** `catch (__finally)` is MSVC's `__finally`, and `goto __leave` its `__leave`. */
export const [FINALLY, LEAVE] = ["__finally", "__leave"];

/** A type of which nothing is known. */
const SOME_TYPE = "__type";
const STARTS_TYPE = /^(?:struct|union|enum|const|volatile|\w+_t)$/;

/** Their operand is not evaluated, and may be a type. */
const UNEVALUATED = (
  "sizeof alignof _Alignof __alignof__ offsetof __builtin_offsetof typeid va_arg __builtin_va_arg static_assert " +
  "_Static_assert __builtin_types_compatible_p"
).split(" ");

const unevaluated: Gap = (tokens, at) =>
  tokens[at + 1]?.text === "("
    ? { words: ["sizeof", "(", "int"], last: Math.max(at + 1, closing(tokens, at + 1) - 1) }
    : undefined;

/** `decltype` takes no type, but `typeof` does. */
const typeOf: Gap = (tokens, at) => {
  const operand = tokens[at + 2]?.text ?? "";
  const close = PRIMITIVES.has(operand) || STARTS_TYPE.test(operand) ? closing(tokens, at + 1) : -1;
  return close > at ? { words: [SOME_TYPE], last: close } : { words: ["decltype"], last: at };
};

/** `decltype(x){}`, and `decltype(x)(…)` where no declaration can start. */
const constructedDecltype: Gap = (tokens, at) => {
  const close = tokens[at + 1]?.text === "(" ? closing(tokens, at + 1) : -1;
  const next = close > at ? tokens[close + 1]?.text : undefined;
  const isOperand = /^(?:=|return)$/.test(tokens[at - 1]?.text ?? "") && tokens[close + 2]?.text !== "*";
  return next === "{" || (next === "(" && isOperand) ? { words: [SOME_TYPE], last: close } : undefined;
};

/** It is not read in an expression, and needed nowhere. */
const typenameKeyword: Gap = (tokens, at) =>
  /^(?:::|<)$/.test(tokens[at + 2]?.text ?? "") || tokens[at + 1]?.text === "decltype"
    ? { words: [], last: at }
    : undefined;

/** `new const T[n]` */
const qualifierAfterNew: Gap = (tokens, at) => (tokens[at - 1]?.text === "new" ? { words: [], last: at } : undefined);

/** `dim3 grid{unsigned(n), 1}` */
const castAsFirstItem: Gap = (tokens, at) =>
  tokens[at + 1]?.text === "(" && /^[({]$/.test(tokens[at - 1]?.text ?? "") && tokens[at + 2]?.text !== "*"
    ? { words: [tokens[at]?.text === "unsigned" ? "size_t" : "int"], last: at }
    : undefined;

/** `a.operator=(b)` gets one name, the same as in the outline. */
const operatorName: Gap = (tokens, at) => {
  const first = tokens[at + 1];
  if (!first || first.text === "new" || first.text === "delete") return undefined;
  let last = at + (first.text === "(" || first.text === "[" ? 2 : 1);
  while (
    first.kind === "name" &&
    (tokens[last + 1]?.kind === "name" || /^(?:[*&]|::)$/.test(tokens[last + 1]?.text ?? ""))
  )
    last++;
  if (last >= tokens.length || (first.text === "(" && tokens[last]?.text !== ")")) return undefined;
  return { words: [tokens.slice(at, last + 1).reduce((name, { text }) => name + text, "")], last };
};

/** `f.template operator()<T>(x)` is `f(x)`, and `a.*member` is some member. */
const afterDot: Gap = (tokens, at) => {
  if (tokens[at + 1]?.text === "*") return { words: ["."], last: at + 1 };
  const name = at + (tokens[at + 1]?.text === "template" ? 2 : 1);
  if (tokens[name]?.text !== "operator" || tokens[name + 1]?.text !== "(") return undefined;
  const last = tokens[name + 3]?.text === "<" ? closingAngle(tokens, name + 3) : name + 2;
  return last > at && tokens[last + 1]?.text === "(" ? { words: ["("], last: last + 1 } : undefined;
};

/** `slots.emplace<1>(x)` and `buffer->resize<true>(n)` would be read as two comparisons. */
const valueAfterMethod: Gap = (tokens, at) => {
  const open = at + 2;
  if (tokens[open]?.text !== "<") return undefined;
  let close = open + 1;
  while (/^(?:\w+|[-+*/!]|::)$/.test(tokens[close]?.text ?? "")) close++;
  const isCall = tokens[close]?.text === ">" && tokens[close + 1]?.text === "(";
  return isCall ? { words: [(tokens[at] as Word).text, "template"], last: at } : undefined;
};

/** The type of a pointer to a member: `int (Owner::*)()`. */
const memberScope: Gap = (tokens, open) => {
  let last = open;
  while (tokens[last + 1]?.kind === "name" && tokens[last + 2]?.text === "::") last += 2;
  return last > open && tokens[last + 1]?.text === "*" ? { words: ["("], last } : undefined;
};

const directInitializer: Gap = (tokens, open) =>
  opensDirectInitializer(tokens, open) ? { words: ["=", "("], last: open } : undefined;

/** C's `double _Complex`, which is not read within a cast or a template's arguments. */
const complexType: Gap = (tokens, at) => {
  const last = at + Number(tokens[at]?.text === "long");
  return /^(?:_Complex|__complex__)$/.test(tokens[last + 1]?.text ?? "")
    ? { words: [SOME_TYPE], last: last + 1 }
    : undefined;
};

/** `delete[] (p)` would be read as the start of a lambda. */
const deletedGroup: Gap = (tokens, at) =>
  tokens[at + 1]?.text === "(" && tokens[at - 2]?.text === "delete" && tokens[at - 3]?.text !== "operator"
    ? { words: ["]", "static_cast", "<", "void", "*", ">"], last: at }
    : undefined;

/** The star of `new T*[n]` would be read as a product. */
const newPointers: Gap = (tokens, at) => {
  const placement = tokens[at + 1]?.text === "(" ? Math.max(at, closing(tokens, at + 1)) : at;
  let last = placement;
  while (tokens[last + 1]?.kind === "name" || /^(?:\*|::|<)$/.test(tokens[last + 1]?.text ?? ""))
    last = endOfGroup(tokens, last + 1);
  const isNoThrow = tokens[placement - 1]?.text === "nothrow";
  if (tokens[last]?.text !== "*" || tokens[last + 1]?.text !== "[" || (placement > at && !isNoThrow)) return undefined;
  return { words: ["new", ...(placement > at ? ["(", "nothrow", ")"] : []), "uintptr_t"], last };
};

/** `case 1 ... 3:` stands for some value. */
const caseRange: Gap = (tokens, at) => {
  let last = at;
  while (last + 1 < tokens.length && !/^[:;?{}]$/.test(tokens[last + 1]?.text ?? "")) last++;
  const isRange = tokens.slice(at, last).some(({ text }) => text === "...");
  return isRange ? { words: ["case", "sizeof", "(", "int", ")"], last } : undefined;
};

/** A label needs a statement after it, and a case label must not be that statement. */
const bareLabel: Gap = (tokens, at) => {
  const next = tokens[at + 1]?.text;
  const isBeforeCase = (next === "case" || next === "default") && /^[;{}]$/.test(tokens[at - 2]?.text ?? "");
  return next === "}" || (isBeforeCase && tokens[at - 1]?.text !== "default")
    ? { words: [":", ";"], last: at }
    : undefined;
};

/** MSVC's `__except (filter)`, and libstdc++'s `__catch (…)`. */
const otherHandler: Gap = (tokens, at) =>
  tokens[at + 1]?.text === "("
    ? { words: ["catch", "(", "..."], last: Math.max(at + 1, closing(tokens, at + 1) - 1) }
    : undefined;

function replacedBy(...words: string[]): Gap {
  return (_, at) => ({ words, last: at });
}

function either(one: Gap, other: Gap): Gap {
  return (tokens, at) => one(tokens, at) ?? other(tokens, at);
}

function each(words: readonly string[], gap: Gap): [string, Gap][] {
  return words.map((word) => [word, gap]);
}

/** By the token that they start with. */
const GAPS = new Map<string, Gap>([
  ...each(UNEVALUATED, unevaluated),
  ...each(["typeof", "__typeof__", "__typeof"], typeOf),
  ...each(["const", "volatile"], qualifierAfterNew),
  ...each(["unsigned", "signed", "short"], castAsFirstItem),
  ["long", either(castAsFirstItem, complexType)],
  ...each(["float", "double"], complexType),
  ["case", caseRange],
  ["decltype", constructedDecltype],
  ["typename", typenameKeyword],
  ["operator", operatorName],
  ["new", newPointers],
  [".", either(afterDot, valueAfterMethod)],
  ["->", valueAfterMethod],
  ["->*", replacedBy("->")],
  ["__try", replacedBy("try")],
  ...each(["__except", "__catch"], otherHandler),
  ["__finally", replacedBy("catch", "(", FINALLY, ")")],
  ["__leave", replacedBy("goto", LEAVE)],
  ["(", either(memberScope, directInitializer)],
  ["]", deletedGroup],
  [":", bareLabel],
]);

export function bridgeAt(tokens: readonly Word[], at: number): Bridge | undefined {
  return GAPS.get((tokens[at] as Word).text)?.(tokens, at);
}
