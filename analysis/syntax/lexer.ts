import { interned } from "../base/remember";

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
/** What a build fills in, in a template such as a `.cu.in` file. It is a name, or part of one. */
const PLACEHOLDER = /@\w+@/y;
const TEMPLATE_NAME = /(?:[\w$\u00c0-\uffff]|@\w+@)+/y;
const RAW_PREFIX = /^(?:u8|[uUL])?R$/;
const STRING_PREFIX = /^(?:u8|[uUL])$/;
/** By character code: 1 for punctuation that is always a token by itself, 2 for that which may start a longer one. */
const PUNCTUATORS = Uint8Array.from({ length: 128 }, (_, code) => {
  const character = String.fromCharCode(code);
  return "(){}[],;?~".includes(character) ? 1 : "<>=&|+-*%^!:.".includes(character) ? 2 : 0;
});

const [LINE_FEED, RETURN, QUOTE, HASH, APOSTROPHE, STAR, DOT, SLASH, BACKSLASH] = [10, 13, 34, 35, 39, 42, 46, 47, 92];

const [COMMA, AT] = [44, 64];

/** What `skipToMark` must look at, by character code. */
const [PLAIN, BLANK, LINE_END, BRACKET, SPECIAL] = [0, 1, 2, 3, 4];
const MARKS = Uint8Array.from({ length: 127 }, (_, code) => {
  const character = String.fromCharCode(code);
  if (endsLine(code)) return LINE_END;
  if (code <= 32 || code === BACKSLASH) return BLANK;
  return "([{)]}".includes(character) ? BRACKET : "\"'/#".includes(character) ? SPECIAL : PLAIN;
});

/** The words read last, each at the place of its hash. Most are found here, and so need no new string. */
const recentWords = new Array<string>(2 ** 16).fill("");

function wordAt(text: string, start: number, end: number): string {
  let hash = 0;
  for (let at = start; at < end; at++) hash = (Math.imul(hash, 31) + text.charCodeAt(at)) | 0;
  const place = (hash ^ (hash >>> 16)) & (recentWords.length - 1);
  const known = recentWords[place] as string;
  let isSame = known.length === end - start;
  for (let at = start; isSame && at < end; at++) isSame = known.charCodeAt(at - start) === text.charCodeAt(at);
  return isSame ? known : (recentWords[place] = interned(text.slice(start, end)));
}

function isDigit(code: number): boolean {
  return code >= 48 && code <= 57;
}

function isNamePart(code: number): boolean {
  return (code >= 97 && code <= 122) || (code >= 65 && code <= 90) || code === 95 || code === 36 || isDigit(code);
}

const NAME_PARTS = Uint8Array.from({ length: 128 }, (_, code) => Number(isNamePart(code)));

/** Spares most punctuation the regular expression. */
function isAlone(code: number, next: number): boolean {
  return PUNCTUATORS[code] === 1 || (PUNCTUATORS[code] === 2 && PUNCTUATORS[next] !== 2);
}

function endsLine(code: number): boolean {
  return code === LINE_FEED || code === RETURN;
}

/** Compilers let blanks stand between a backslash and the end of its line. */
const CONTINUATION = /[ \t]+(?:\r\n?|\n)/y;

function afterEscape(text: string, at: number): number {
  if (text.charCodeAt(at + 1) <= 32 && endOfMatch(CONTINUATION, text, at + 1) > 0) return CONTINUATION.lastIndex;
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

/** Steps through the tokens of a text, and makes an object only of those that are asked for. */
export class Scanner {
  kind: TokenKind = "comment";
  start = 0;
  end: number;
  private startsLine = true;
  /** Before `end` for the number that stands for a table. */
  private endOfText = 0;
  private readonly limit: number;
  private readonly readsDirectives: boolean;
  private readonly keepsComments: boolean;

  constructor(
    private readonly text: string,
    { start = 0, end = text.length, only, insideDirective }: LexOptions = {},
  ) {
    this.end = start;
    this.limit = end;
    this.keepsComments = only === "comment";
    this.readsDirectives = !insideDirective && !this.keepsComments;
  }

  get spelling(): string {
    const { kind, text, start, endOfText: end } = this;
    return end - start > 1 && (kind === "name" || kind === "punctuation")
      ? wordAt(text, start, end)
      : text.slice(start, end);
  }

  token(): Token {
    return { kind: this.kind, text: this.spelling, start: this.start, end: this.end, startsLine: this.startsLine };
  }

  /** False at the end of the text. */
  advance(): boolean {
    const { text, limit } = this;
    if (this.kind !== "comment") this.startsLine = false;
    for (let at = this.end; at < limit; at++) {
      const code = text.charCodeAt(at);
      // Outside literals and comments, a backslash only joins lines and a non-ASCII character is stray.
      if (code <= 32 || code === BACKSLASH || code > 126) {
        if (endsLine(code)) this.startsLine = true;
        continue;
      }
      this.start = at;
      this.end = this.endOfText = this.read(at, code);
      if (this.kind === "number" && text.charCodeAt(this.end) === COMMA)
        this.end = endOfMatch(TABLE, text, this.end) || this.end;
      if (this.kind !== "comment" || this.keepsComments) return true;
      at = this.end - 1;
    }
    return false;
  }

  /** As `advance` until the token is a directive or, if they are wanted, a bracket, but several times as fast. */
  skipToMark(wantsBrackets: boolean): boolean {
    const { text, limit } = this;
    let startsLine = this.startsLine && this.kind === "comment";
    let at = this.end;
    for (let plainFrom = at; at < limit;) {
      const code = text.charCodeAt(at);
      const mark = code > 126 ? BLANK : MARKS[code];
      if (mark === SPECIAL || (mark === BRACKET && wantsBrackets)) {
        // A quote may belong to the word before it: `R"(`, `1'000`.
        let start = at;
        while ((code === QUOTE || code === APOSTROPHE) && start > plainFrom && isNamePart(text.charCodeAt(start - 1)))
          start--;
        this.startsLine = startsLine;
        this.start = start;
        at = plainFrom = this.end = this.endOfText = this.read(start, text.charCodeAt(start));
        if (mark === BRACKET || this.kind === "directive") return true;
        startsLine &&= this.kind === "comment";
      } else {
        if (mark !== BLANK) startsLine = mark === LINE_END;
        at++;
      }
    }
    return false;
  }

  /** Sets the kind of the token that starts there, and gives its end. */
  private read(start: number, code: number): number {
    const { text } = this;
    const next = text.charCodeAt(start + 1);
    if (isDigit(code) || (code === DOT && isDigit(next))) return this.found("number", endOfMatch(NUMBER, text, start));
    if (isNamePart(code)) return this.readName(start);
    if (code === AT && endOfMatch(PLACEHOLDER, text, start) > 0) return this.readName(start);
    if (isAlone(code, next)) return this.found("punctuation", start + 1);
    if (code === QUOTE || code === APOSTROPHE) return this.found("string", endOfQuoted(text, start));
    if (code === SLASH && (next === SLASH || next === STAR)) return this.found("comment", endOfComment(text, start));
    if (code === HASH && this.startsLine && this.readsDirectives)
      return this.found("directive", endOfDirective(text, start));
    return this.found("punctuation", endOfMatch(PUNCTUATION, text, start));
  }

  private readName(start: number): number {
    const { text } = this;
    let at = start + 1;
    let next = text.charCodeAt(at);
    while (next < 128 ? NAME_PARTS[next] === 1 : next > 191) next = text.charCodeAt(++at);
    if (next === AT || text.charCodeAt(start) === AT) return this.found("name", endOfMatch(TEMPLATE_NAME, text, start));
    if (next === QUOTE && RAW_PREFIX.test(text.slice(start, at))) return this.found("string", endOfRawString(text, at));
    if ((next === QUOTE || next === APOSTROPHE) && STRING_PREFIX.test(text.slice(start, at)))
      return this.found("string", endOfQuoted(text, at));
    return this.found("name", at);
  }

  private found(kind: TokenKind, end: number): number {
    this.kind = kind;
    return end;
  }
}

export function lex(text: string, options: LexOptions = {}): Token[] {
  const scanner = new Scanner(text, options);
  const tokens: Token[] = [];
  const { only } = options;
  while (only === "directive" ? scanner.skipToMark(false) : scanner.advance()) {
    if (!only || scanner.kind === only) tokens.push(scanner.token());
  }
  return tokens;
}

/** Whether a name passes the test, be it in code or in a directive. */
export function someName(text: string, test: (name: string) => boolean): boolean {
  const scanner = new Scanner(text, { insideDirective: true });
  while (scanner.advance()) if (scanner.kind === "name" && test(scanner.spelling)) return true;
  return false;
}
