/** An outline needs little of a function's body, so most bodies are passed over without making their tokens. */
import { Scanner, type Token } from "./lexer";

/** Stands for all that lies between two braces. Its text is empty. */
interface Fold extends Token {
  /** How many tokens it stands for. */
  readonly size: number;
}

/** What may stand between a parameter list and its body. */
const TRAILERS = new Set(["const", "noexcept", "override"]);
/** After these, a bracket and a brace may open a scope: `struct alignas(8) {`. */
const SCOPE_WORDS = new Set(["namespace", "struct", "class", "union", "enum"]);
const BRACKETS = "([{)]}";

export function isFold(token: Token): token is Fold {
  return token.text === "";
}

/**
 * From a `{`, reads on to its `}`. Where a directive other than a pragma or a wrong bracket comes first, it gives the
 * offset of that instead.
 */
function readFold(text: string, brace: Token): Fold | number {
  const scanner = new Scanner(text, { start: brace.start });
  const open: number[] = [];
  for (let size = -1; scanner.advance(); size++) {
    if (scanner.kind === "directive") {
      if (!text.startsWith("#pragma", scanner.start)) break;
      size--;
    }
    const bracket = scanner.kind === "punctuation" ? BRACKETS.indexOf(text.charAt(scanner.start)) : -1;
    if (bracket < 0) continue;
    if (bracket < 3) open.push(bracket);
    else if (open.pop() !== bracket - 3) break;
    else if (open.length === 0)
      return { kind: "punctuation", text: "", start: brace.end, end: scanner.start, startsLine: false, size };
  }
  return scanner.start;
}

/** As `lex`, but with one token for the inside of each plain body. */
export function lexFolded(text: string): Token[] {
  const scanner = new Scanner(text);
  const tokens: Token[] = [];
  // A stretch that could not be folded is not tried again in parts, which would cost its square.
  let triedUpTo = -1;
  let mayOpenScope = false;
  while (scanner.advance()) {
    const token = scanner.token();
    const previous = tokens[tokens.length - 1]?.text ?? "";
    tokens.push(token);
    if (token.kind === "name") {
      // Those of a template's parameters open none.
      mayOpenScope ||= SCOPE_WORDS.has(token.text) && previous !== "<" && previous !== ",";
      continue;
    }
    if (
      token.text === "{" &&
      !mayOpenScope &&
      token.start > triedUpTo &&
      (previous === ")" || TRAILERS.has(previous))
    ) {
      const fold = readFold(text, token);
      if (typeof fold === "number") triedUpTo = fold;
      else {
        tokens.push(fold);
        scanner.end = fold.end;
      }
    }
    if (token.text === "{" || token.text === ";") mayOpenScope = false;
  }
  return tokens;
}

export function sizeOf(tokens: readonly Token[]): number {
  return tokens.reduce((sum, token) => sum + (isFold(token) ? token.size : 1), 0);
}

export function namesUnfolded(text: string, tokens: readonly Token[]): Set<string> {
  const names = new Set<string>();
  for (const token of tokens) {
    if (token.kind === "name") names.add(token.text);
    if (!isFold(token)) continue;
    // From its brace, so that what follows on that line starts none.
    const scanner = new Scanner(text, { start: token.start - 1, end: token.end });
    while (scanner.advance()) if (scanner.kind === "name") names.add(scanner.spelling);
  }
  return names;
}
