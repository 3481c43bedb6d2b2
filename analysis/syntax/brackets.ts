interface Spelled {
  readonly text: string;
}

const CLOSER: Readonly<Record<string, string>> = { "(": ")", "[": "]", "{": "}" };

export function opens(text: string | undefined): boolean {
  return text === "(" || text === "[" || text === "{";
}

export function closes(text: string | undefined): boolean {
  return text === ")" || text === "]" || text === "}";
}

/** The index of the bracket that closes the one at `open`, or -1. Other kinds of bracket are not counted. */
export function closing(tokens: readonly Spelled[], open: number): number {
  const opener = tokens[open]?.text ?? "";
  const closer = CLOSER[opener];
  let depth = 0;
  for (let at = open; at < tokens.length; at++) {
    const text = tokens[at]?.text;
    if (text === opener) depth++;
    else if (text === closer && --depth === 0) return at;
  }
  return -1;
}

/** The index of the `>` or `>>` that ends the template arguments opened at `open`, or -1 if that `<` compares. */
export function closingAngle(tokens: readonly Spelled[], open: number): number {
  let depth = 0;
  for (let at = open; at < tokens.length; at++) {
    const text = tokens[at]?.text;
    if (text === "<") depth++;
    else if (text === ">") depth--;
    else if (text === ">>") depth -= 2;
    else if (text === ";" || closes(text)) return -1;
    else if (opens(text) && (at = closing(tokens, at)) < 0) return -1;
    if (depth <= 0) return at;
  }
  return -1;
}

export function isBalanced(tokens: readonly Spelled[]): boolean {
  const awaited: (string | undefined)[] = [];
  for (const { text } of tokens) {
    if (opens(text)) awaited.push(CLOSER[text]);
    else if (closes(text) && awaited.pop() !== text) return false;
  }
  return awaited.length === 0;
}

/** The index of the last token of the bracketed group or template argument list at `at`; `at` itself if there is none. */
export function endOfGroup(tokens: readonly Spelled[], at: number): number {
  const text = tokens[at]?.text;
  return Math.max(at, opens(text) ? closing(tokens, at) : text === "<" ? closingAngle(tokens, at) : at);
}

/** Splits at the commas that no bracket or template argument list encloses. */
export function splitAtCommas<Item extends Spelled>(tokens: readonly Item[]): Item[][] {
  const parts: Item[][] = [];
  let start = 0;
  for (let at = 0; at < tokens.length; at = endOfGroup(tokens, at) + 1) {
    if (tokens[at]?.text !== ",") continue;
    parts.push(tokens.slice(start, at));
    start = at + 1;
  }
  if (start < tokens.length) parts.push(tokens.slice(start));
  return parts;
}

/** The index of the first such token that no bracket or template argument list encloses, or -1. */
export function findOutside(tokens: readonly Spelled[], wanted: (text: string) => boolean): number {
  for (let at = 0; at < tokens.length; at = endOfGroup(tokens, at) + 1) {
    if (wanted(tokens[at]?.text ?? "")) return at;
  }
  return -1;
}
