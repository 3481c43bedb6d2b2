export type TokenKind = "name" | "number" | "string" | "punctuation" | "directive" | "comment";

/** A directive is one token, with its continuation lines. */
export interface Token {
  readonly kind: TokenKind;
  readonly text: string;
  readonly start: number;
  readonly end: number;
  /** Nothing but white space and comments stands before it on its line. */
  readonly startsLine: boolean;
}

const PUNCTUATION = /\.\.\.|<=>|->\*|<<=|>>=|::|->|\+\+|--|<<|>>|&&|\|\||##|[-+*/%&|^!=<>]=|[^]/y;
const NUMBER = /\.?\d(?:[eEpP][-+]|'\w|[\w.])*/y;
/** Generated files embed megabytes as lists of numbers, which say no more than their first one does. */
const TABLE = /(?:,\s*-?\d\w*(?![\w.'+-])){200,10000}/y;
const RAW_PREFIX = /^(?:u8|[uUL])?R$/;
const STRING_PREFIX = /^(?:u8|[uUL])$/;
/** By character code: 1 for punctuation that is always a token by itself, 2 for that which may start a longer one. */
const PUNCTUATORS = Uint8Array.from({ length: 128 }, (_, code) => {
  const character = String.fromCharCode(code);
  return "(){}[],;?~".includes(character) ? 1 : "<>=&|+-*%^!:.".includes(character) ? 2 : 0;
});

const [LINE_FEED, RETURN, QUOTE, HASH, APOSTROPHE, STAR, DOT, SLASH, BACKSLASH] = [10, 13, 34, 35, 39, 42, 46, 47, 92];

const COMMA = 44;

function isDigit(code: number): boolean {
  return code >= 48 && code <= 57;
}

function isNamePart(code: number): boolean {
  return (code >= 97 && code <= 122) || (code >= 65 && code <= 90) || code === 95 || code === 36 || isDigit(code);
}

/** Spares most punctuation the regular expression. */
function isAlone(code: number, next: number): boolean {
  return PUNCTUATORS[code] === 1 || (PUNCTUATORS[code] === 2 && PUNCTUATORS[next] !== 2);
}

function endsLine(code: number): boolean {
  return code === LINE_FEED || code === RETURN;
}

function afterEscape(text: string, at: number): number {
  return text.startsWith("\r\n", at + 1) ? at + 3 : at + 2;
}

/** An unclosed literal ends with its line, so that a half-typed one hides no more than that. */
function endOfQuoted(text: string, start: number): number {
  const quote = text.charCodeAt(start);
  let at = start + 1;
  while (at < text.length) {
    const code = text.charCodeAt(at);
    if (code === quote) return at + 1;
    if (endsLine(code)) return at;
    at = code === BACKSLASH ? afterEscape(text, at) : at + 1;
  }
  return text.length;
}

function endOfRawString(text: string, quote: number): number {
  const delimiter = /^"([^\s()\\]{0,16})\(/.exec(text.slice(quote, quote + 18))?.[1];
  const close = delimiter === undefined ? -1 : text.indexOf(`)${delimiter}"`, quote);
  return close < 0 ? endOfQuoted(text, quote) : close + (delimiter ?? "").length + 2;
}

/** Returns `start` itself if no comment starts there. */
function endOfComment(text: string, start: number): number {
  const second = text.charCodeAt(start + 1);
  if (second === STAR) {
    const close = text.indexOf("*/", start + 2);
    return close < 0 ? text.length : close + 2;
  }
  if (second !== SLASH) return start;
  let at = start;
  while (at < text.length && !endsLine(text.charCodeAt(at))) {
    at = text.charCodeAt(at) === BACKSLASH ? afterEscape(text, at) : at + 1;
  }
  return Math.min(at, text.length);
}

function endOfDirective(text: string, start: number): number {
  let at = start;
  while (at < text.length) {
    const code = text.charCodeAt(at);
    if (endsLine(code)) return at;
    if (code === BACKSLASH) at = afterEscape(text, at);
    else if (code === QUOTE || code === APOSTROPHE) at = endOfQuoted(text, at);
    else if (code === SLASH) at = Math.max(at + 1, endOfComment(text, at));
    else at++;
  }
  return text.length;
}

function endOfMatch(pattern: RegExp, text: string, start: number): number {
  pattern.lastIndex = start;
  pattern.test(text);
  return pattern.lastIndex;
}

export interface LexOptions {
  readonly start?: number;
  readonly end?: number;
  /** Keep just this kind. Comments are kept only when asked for, and then from inside directives too. */
  readonly only?: "directive" | "comment";
  /** The text is the inside of a directive, where `#` is an operator. */
  readonly insideDirective?: boolean;
}

export function lex(text: string, options: LexOptions = {}): Token[] {
  const { only, end: limit = text.length } = options;
  const readsDirectives = !options.insideDirective && only !== "comment";
  const tokens: Token[] = [];
  let at = options.start ?? 0;
  let startsLine = true;
  while (at < limit) {
    const code = text.charCodeAt(at);
    // Outside literals and comments, a backslash only joins lines and a non-ASCII character is stray.
    if (code <= 32 || code === BACKSLASH || code > 126) {
      if (endsLine(code)) startsLine = true;
      at++;
      continue;
    }
    const start = at;
    let kind: TokenKind = "punctuation";
    if (isDigit(code) || (code === DOT && isDigit(text.charCodeAt(at + 1)))) {
      kind = "number";
      at = endOfMatch(NUMBER, text, at);
      const endOfTable = text.charCodeAt(at) === COMMA ? endOfMatch(TABLE, text, at) : 0;
      if (endOfTable > 0) {
        if (!only) tokens.push({ kind, text: text.slice(start, at), start, end: endOfTable, startsLine });
        [at, startsLine] = [endOfTable, false];
        continue;
      }
    } else if (isNamePart(code)) {
      kind = "name";
      while (isNamePart(text.charCodeAt(at)) || text.charCodeAt(at) > 191) at++;
      const next = text.charCodeAt(at);
      if (next === QUOTE && RAW_PREFIX.test(text.slice(start, at))) [kind, at] = ["string", endOfRawString(text, at)];
      else if ((next === QUOTE || next === APOSTROPHE) && STRING_PREFIX.test(text.slice(start, at))) {
        [kind, at] = ["string", endOfQuoted(text, at)];
      }
    } else if (isAlone(code, text.charCodeAt(at + 1))) {
      at++;
    } else if (code === QUOTE || code === APOSTROPHE) {
      kind = "string";
      at = endOfQuoted(text, at);
    } else if (code === SLASH && (at = endOfComment(text, start)) > start) {
      kind = "comment";
    } else if (code === HASH && startsLine && readsDirectives) {
      kind = "directive";
      at = endOfDirective(text, at);
    } else {
      at = endOfMatch(PUNCTUATION, text, at);
    }
    if (only ? kind === only : kind !== "comment") {
      tokens.push({ kind, text: text.slice(start, at), start, end: at, startsLine });
    }
    if (kind !== "comment") startsLine = false;
  }
  return tokens;
}
