/** An outline needs little of a function's body, so most bodies are passed over without making their tokens. */
import { roleOf } from "./conditions";
import { flattenBranches } from "./flatten";
import { lex, Scanner, type Token } from "./lexer";

/** What may stand between a parameter list and its body. */
const TRAILERS = new Set(["const", "noexcept", "override"]);
/** After these, a bracket and a brace may open a scope: `struct alignas(8) {`. */
const SCOPE_WORDS = new Set(["namespace", "struct", "class", "union", "enum"]);
const BRACKETS = "([{)]}";
const MAY_BRANCH = /#(?!pragma)/;

function endsHead(word: string): boolean {
  return word === ")" || TRAILERS.has(word);
}

/** It stands for all that lies between two braces. */
export function isFold(token: Token): boolean {
  return token.text === "";
}

/**
 * From a `{`, reads on to its `}`. Where a wrong bracket comes first, or a branch of a conditional whose brackets do not
 * pair up within it, it gives the offset of that instead.
 */
function readFold(text: string, brace: Token): Token | number {
  const scanner = new Scanner(text, { start: brace.start });
  const open: number[] = [];
  /** For each open conditional, how many brackets were open at its start. */
  const conditionals: number[] = [];
  while (scanner.skipToMark(true)) {
    const bracket = BRACKETS.indexOf(text.charAt(scanner.start));
    if (bracket < 0) {
      const role = roleOf(text.slice(scanner.start, scanner.end));
      if (role === "if") conditionals.push(open.length);
      else if (role && open.length !== conditionals.at(-1)) return scanner.start;
      else if (role === "endif") conditionals.pop();
    } else if (bracket < 3) open.push(bracket);
    else if (open.length === conditionals.at(-1) || open.pop() !== bracket - 3) return scanner.start;
    else if (open.length === 0)
      return { kind: "punctuation", text: "", start: brace.end, end: scanner.start, startsLine: false };
  }
  return text.length;
}

/** As `lex`, but with one token for the inside of each plain body, and if wanted of each class. */
export function lexFolded(text: string, { foldsClasses = false } = {}): Token[] {
  const scanner = new Scanner(text);
  const tokens: Token[] = [];
  // A stretch that could not be folded is not tried again in parts, which would cost its square.
  let triedUpTo = -1;
  let scopeWord: string | undefined;
  while (scanner.advance()) {
    const token = scanner.token();
    const previous = tokens[tokens.length - 1]?.text ?? "";
    tokens.push(token);
    if (token.kind === "name") {
      // Those of a template's parameters open none.
      if (scopeWord !== "namespace" && SCOPE_WORDS.has(token.text) && previous !== "<" && previous !== ",")
        scopeWord = token.text;
      continue;
    }
    const isOpening = token.text === "{" && token.start > triedUpTo;
    if (isOpening && (scopeWord ? foldsClasses && scopeWord !== "namespace" : endsHead(previous))) {
      const fold = readFold(text, token);
      if (typeof fold === "number") triedUpTo = fold;
      else {
        tokens.push(fold);
        scanner.end = fold.end;
      }
    }
    if (token.text === "{" || token.text === ";") scopeWord = undefined;
  }
  return tokens;
}

/** Adds the names among the tokens, those inside folds too, and gives the number of all tokens. */
export function unfold(text: string, tokens: readonly Token[], names: Set<string>): number {
  let size = 0;
  for (const token of tokens) {
    if (token.kind === "name") names.add(token.text);
    if (!isFold(token)) {
      size++;
      continue;
    }
    // From its brace, so that what follows on that line starts none.
    const range = { start: token.start - 1, end: token.end };
    if (MAY_BRANCH.test(text.slice(token.start, token.end))) {
      size += unfold(text, flattenBranches(lex(text, range)).tokens.slice(1), names);
      continue;
    }
    const scanner = new Scanner(text, range);
    for (scanner.advance(); scanner.advance();) {
      if (scanner.kind === "name") names.add(scanner.spelling);
      if (scanner.kind !== "directive") size++;
    }
  }
  return size;
}
