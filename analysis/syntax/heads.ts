import { looksLikeMacro } from "../models/words";
import { closing, endOfGroup, findOutside, splitAtCommas } from "./brackets";
import { ATTRIBUTE_CALLS, PRIMITIVES, readDeclared, readType, type Declared, type Type } from "./declarators";
import type { Token } from "./lexer";

/** Positions within the tokens that stand before a function's body or a prototype's semicolon. */
export interface FunctionHead {
  readonly name: string;
  readonly qualifiers: readonly string[];
  /** Where the qualified name starts; the return type and specifiers come before. */
  readonly nameStart: number;
  readonly open: number;
  readonly close: number;
  /** The colon before a constructor's initializers, or -1. */
  readonly colon: number;
}

export interface ClassHead {
  /** With its qualifiers; empty for an unnamed struct. */
  readonly name: readonly string[];
  readonly nameToken: Token | undefined;
  readonly bases: readonly Type[];
}

const NOT_FUNCTIONS = new Set(["noexcept", "throw", "decltype", "requires", "sizeof", "static_assert", "asm"]);

function isClassKey(text: string): boolean {
  return text === "class" || text === "struct" || text === "union";
}

/** Walks back from a name over `A<T>::B::`. */
function qualify(head: readonly Token[], name: number): { qualifiers: string[]; start: number } {
  const qualifiers: string[] = [];
  let start = name;
  while (head[start - 1]?.text === "::") {
    let at = start - 2;
    for (let depth = 0; at >= 0 && (depth > 0 || /^>>?$/.test(head[at]?.text ?? "")); at--) {
      const text = head[at]?.text;
      depth += text === ">" ? 1 : text === ">>" ? 2 : text === "<" ? -1 : 0;
    }
    const scope = head[at];
    if (scope?.kind !== "name" || PRIMITIVES.has(scope.text)) break;
    qualifiers.unshift(scope.text);
    start = at;
  }
  return { qualifiers, start };
}

export function readFunctionHead(head: readonly Token[]): FunctionHead | undefined {
  let found: FunctionHead | undefined;
  for (let at = 0; at < head.length; at = endOfGroup(head, at) + 1) {
    const token = head[at] as Token;
    if (token.text === "=" || token.text === "->" || (token.text === "requires" && found)) break;
    if (token.text === ":") return found && { ...found, colon: at };
    // What came before was a macro with no semicolon.
    if (isClassKey(token.text) || token.text === "namespace" || token.text === "enum") found = undefined;
    if (token.kind !== "name" || NOT_FUNCTIONS.has(token.text) || ATTRIBUTE_CALLS.has(token.text)) continue;
    let name = token.text;
    let open = head[at + 1]?.text === "<" ? endOfGroup(head, at + 1) + 1 : at + 1;
    while (head[open]?.text === "[" && head[open + 1]?.text === "[") open = endOfGroup(head, open) + 1;
    if (name === "operator") {
      open = head.findIndex(({ text }, index) => index > at + 1 && text === "(");
      name += head.slice(at + 1, open).reduce((spelled, { text }) => spelled + text, "");
    }
    if (head[open]?.text !== "(" || PRIMITIVES.has(name) || head[open + 1]?.text === "*") continue;
    const close = closing(head, open);
    if (close < 0) return undefined;
    const isAnnotation =
      looksLikeMacro(name) && (found ? !looksLikeMacro(found.name) : isClassKey(head[at - 1]?.text ?? ""));
    if (!isAnnotation) {
      const isDestructor = head[at - 1]?.text === "~";
      const { qualifiers, start } = qualify(head, isDestructor ? at - 1 : at);
      found = { name: isDestructor ? `~${name}` : name, qualifiers, nameStart: start, open, close, colon: -1 };
    }
    at = open;
  }
  return found;
}

/** The braces after this head hold requirements, as in `requires requires (T value) { … }`, and are no body. */
export function endsInRequiresExpression(head: readonly Token[]): boolean {
  const at = head.findLastIndex(({ text }) => text === "requires");
  if (at < 0 || !/^(?:requires|&&|\|\|)$/.test(head[at - 1]?.text ?? "")) return false;
  return (head[at + 1]?.text === "(" ? closing(head, at + 1) : at) === head.length - 1;
}

/** Undefined if its template has no `bool` parameter. */
export function templateFlags(
  head: readonly Token[],
  { nameStart }: FunctionHead,
): (Declared | undefined)[] | undefined {
  if (head[0]?.text !== "template" || !head.some(({ text }, at) => text === "bool" && at < nameStart)) return undefined;
  // A class's template may come first.
  let open = 1;
  while (head[endOfGroup(head, open) + 1]?.text === "template") open = endOfGroup(head, open) + 2;
  const flags = splitAtCommas(head.slice(open + 1, endOfGroup(head, open))).map((words) =>
    words[0]?.text === "bool" && words[1]?.kind === "name" ? readDeclared(words) : undefined,
  );
  return flags.some(Boolean) ? flags : undefined;
}

export function readClassHead(head: readonly Token[]): ClassHead | undefined {
  const key = findOutside(head, (text) => isClassKey(text) || text === "enum" || text === "=");
  if (!isClassKey(head[key]?.text ?? "")) return undefined;
  const rest = head.slice(key + 1);
  if (findOutside(rest, (text) => text === "=") >= 0) return undefined;
  const colon = findOutside(rest, (text) => text === ":");
  const title = (colon < 0 ? rest : rest.slice(0, colon)).filter(({ text }) => text !== "final");
  const { name } = readType(title);
  const bases = colon < 0 ? [] : splitAtCommas(rest.slice(colon + 1)).map((base) => readType(base));
  return { name, nameToken: title.findLast(({ text }) => text === name.at(-1)), bases };
}

export interface LambdaHead {
  readonly parameters: readonly Token[];
  /** What stands between them and the body. */
  readonly trailer: readonly Token[];
  readonly brace: number;
}

/** `captured` is the index of the `]` that may end a lambda's captures. */
export function readLambdaHead(words: readonly Token[], captured: number): LambdaHead | undefined {
  const open = (words[captured + 1]?.text === "<" ? endOfGroup(words, captured + 1) : captured) + 1;
  if (words[open]?.text === "{") {
    // As against an array's `sizes[2]{1, 2}`.
    const before = words[words.findLastIndex(({ text }, at) => at < captured && text === "[") - 1];
    return /^[=(,{]$/.test(before?.text ?? "") ? { parameters: [], trailer: [], brace: open } : undefined;
  }
  const close = words[open]?.text === "(" ? closing(words, open) : -1;
  const brace = close < 0 ? -1 : words.findIndex(({ text }, at) => at > close && (text === "{" || text === ")"));
  if (words[brace]?.text !== "{") return undefined;
  return { parameters: words.slice(open + 1, close), trailer: words.slice(close + 1, brace), brace };
}
