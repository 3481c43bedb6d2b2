import { closing } from "./brackets";
import { ATTRIBUTE_CALLS, looksLikeMacro } from "./declarators";
import { synthesize, type PlacedToken } from "./expand";

/** Names that stand in for what was rewritten, so that lowering still knows of it. */
export const MARKERS = {
  /** `kernel<<<grid, block>>>(x)` becomes `kernel(__launch(grid, block), x)`. */
  launch: "__launch",
  /** `__initialize.member(…)` is a constructor's initializer. */
  initialize: "__initialize",
  /** `if (__conditional(…))` is an `#if`, whose braces open no scope. */
  conditional: "__conditional",
  /** The prefix of a name that an `#if` tests. */
  setting: "__setting_",
  /** `__throw(x)` is a `throw` inside an expression. */
  throw: "__throw",
  /** `__fails(x)` holds of a status that is not zero, and of a comparison that is false. */
  fails: "__fails",
} as const;

const QUALIFIERS = new Set(
  (
    "__host__ __device__ __global__ __shared__ __constant__ __managed__ __forceinline__ __noinline__ __restrict__ " +
    "__restrict __extension__ register __grid_constant__"
  ).split(" "),
);
const DROPPED_CALLS = new Set([...ATTRIBUTE_CALLS, "_Pragma", "__pragma"]);
/** Their operand is not evaluated, and may be a type. */
const UNEVALUATED = new Set(["sizeof", "alignof", "offsetof", "typeid", "va_arg", "static_assert", "__alignof__"]);
const CXX_KEYWORDS = new Set("new delete class this template try catch throw namespace operator private".split(" "));
const TYPEOF = new Set(["typeof", "__typeof__", "__typeof"]);
const STATEMENT_BORDERS = new Set<string | undefined>([";", "{", "}"]);
const STATEMENT_KEYWORDS = /^(?:for|if|while|do|switch|return|try)$/;

/** Rewrites or blanks what tree-sitter-cpp cannot read. */
export function mask(tokens: readonly PlacedToken[], isC: boolean): PlacedToken[] {
  const output: PlacedToken[] = [];
  /** Text to put in after the token at an index. */
  const after = new Map<number, string>();
  let token: PlacedToken;
  const push = (...texts: string[]): number => output.push(...texts.map((piece) => synthesize(piece, token)));
  for (let at = 0; at < tokens.length; at++) {
    token = tokens[at] as PlacedToken;
    const { text } = token;
    const previous = output.at(-1);
    const next = tokens[at + 1];
    const launchEnd = text === "<<" && next?.text === "<" ? endOfLaunch(tokens, at) : -1;
    if (launchEnd > 0) {
      push("(", MARKERS.launch, "(");
      output.push(...mask(tokens.slice(at + 2, launchEnd - 2), isC));
      push(")", ...(tokens[launchEnd + 1]?.text === ")" ? [] : [","]));
      at = launchEnd;
    } else if (token.kind === "string") {
      if (previous?.kind !== "string") output.push({ ...token, text: text.endsWith("'") ? "'c'" : '""' });
    } else if (text === "[" && next?.text === "[" && tokens[at + 2]?.kind === "name") {
      at = Math.max(at, closing(tokens, at));
    } else if (text === "->*" || (text === "." && next?.text === "*")) {
      // The parser cannot read a call through a pointer to a member.
      push(text === "." ? "." : "->");
      at += Number(text === ".");
    } else if (text === "(" && endOfMemberScope(tokens, at) > at) {
      // Nor can it read such a pointer's type: `int (Owner::*)()`.
      output.push(token);
      at = endOfMemberScope(tokens, at);
    } else if (token.kind !== "name") {
      output.push(token);
      // A label needs a statement after it.
      if (text === ":" && next?.text === "}") push(";");
      // `delete[] (p)` would be read as the start of a lambda.
      if (text === "]" && next?.text === "(" && tokens[at - 2]?.text === "delete")
        push("static_cast", "<", "void", "*", ">");
    } else if (DROPPED_CALLS.has(text) && next?.text === "(") {
      at = Math.max(at, closing(tokens, at + 1));
    } else if (UNEVALUATED.has(text) && next?.text === "(") {
      push("sizeof", "(", "int");
      at = Math.max(at + 1, closing(tokens, at + 1) - 1);
    } else if (TYPEOF.has(text)) {
      push("decltype");
    } else if (text === "typename" && /^(?:::|<)$/.test(tokens[at + 2]?.text ?? "")) {
      // The parser cannot read it in an expression, and needs it nowhere.
      continue;
    } else if (isC && CXX_KEYWORDS.has(text)) {
      push(`${text}_`);
    } else if (text === "new" && endOfPointerType(tokens, at) > at) {
      // The parser reads the star of `new T*[n]` as a product.
      output.push(token);
      push("uintptr_t");
      at = endOfPointerType(tokens, at);
    } else if (text === "throw" && /^[?:(,]$/.test(previous?.text ?? "") && !followsLabel(output)) {
      push(MARKERS.throw, "(");
      after.set(endOfOperand(tokens, at), ")");
    } else if (!QUALIFIERS.has(text) && !isPartOfString(text, previous, next)) {
      output.push(token);
      const end = STATEMENT_BORDERS.has(previous?.text) ? endOfBareMacro(tokens, at) : -1;
      if (end >= 0) after.set(end, ";");
    }
    const insertion = after.size > 0 && after.get(at);
    if (insertion) output.push(synthesize(insertion, tokens[at] as PlacedToken));
  }
  return output;
}

/** `"%" PRIu64` and `__FILE__ ":"`: an unknown macro in a run of string literals. */
function isPartOfString(name: string, previous: PlacedToken | undefined, next: PlacedToken | undefined): boolean {
  return previous?.kind === "string" || (next?.kind === "string" && /^[A-Z_]/.test(name));
}

function followsLabel(output: readonly PlacedToken[]): boolean {
  if (output.at(-1)?.text !== ":") return false;
  return output.findLast(({ text }) => /^[;{}?]$/.test(text))?.text !== "?";
}

function endOfOperand(tokens: readonly PlacedToken[], start: number): number {
  let at = start;
  while (at + 1 < tokens.length && !/^[;:,)]$/.test(tokens[at + 1]?.text ?? "")) {
    at++;
    if (/^[({[]$/.test(tokens[at]?.text ?? "")) at = Math.max(at, closing(tokens, at));
  }
  return at;
}

/** The index of the `(` after `>>>`, however that is spaced, or -1. */
function endOfLaunch(tokens: readonly PlacedToken[], start: number): number {
  for (let at = start + 2; at < tokens.length && tokens[at]?.text !== ";"; at++) {
    if (`${tokens[at]?.text}${tokens[at + 1]?.text}` === ">>>" && tokens[at + 2]?.text === "(") return at + 2;
  }
  return -1;
}

/** The last index of an unknown macro that stands as a statement with no semicolon, or -1. */
function endOfBareMacro(tokens: readonly PlacedToken[], start: number): number {
  const isCall = tokens[start + 1]?.text === "(";
  const end = isCall ? closing(tokens, start + 1) : start;
  const next = tokens[end + 1];
  if (!next || !looksLikeMacro(tokens[start]?.text ?? "")) return -1;
  const startsStatement = next.text === "}" || next.text === "{" || STATEMENT_KEYWORDS.test(next.text);
  return startsStatement || (next.kind === "name" && next.startsLine) ? end : -1;
}

/** The index of the `::` in `(Owner::*`, or -1. */
function endOfMemberScope(tokens: readonly PlacedToken[], open: number): number {
  let at = open;
  while (tokens[at + 1]?.kind === "name" && tokens[at + 2]?.text === "::") at += 2;
  return at > open && tokens[at + 1]?.text === "*" ? at : -1;
}

/** The index of the last star in `new T**[n]`, or -1. */
function endOfPointerType(tokens: readonly PlacedToken[], start: number): number {
  let at = start;
  while (tokens[at + 1]?.kind === "name" || /^(?:\*|::|<|>>?)$/.test(tokens[at + 1]?.text ?? "")) at++;
  return tokens[at]?.text === "*" && tokens[at + 1]?.text === "[" ? at : -1;
}
