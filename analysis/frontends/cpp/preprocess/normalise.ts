import { looksLikeMacro } from "../../../models/words";
import { closing } from "../../../syntax/brackets";
import { ATTRIBUTE_CALLS } from "../../../syntax/declarators";
import { MARKERS } from "../../../syntax/markers";
import { Nesting } from "../../../syntax/nesting";
import { synthesize, widen, type PlacedToken } from "../../../syntax/placed-token";
import { hintBefore, STATEMENT_BORDERS } from "./ambiguities";
import { deferralAt } from "./deferral";
import { bridgeAt, type Bridge } from "./grammar-gaps";
import { statementArguments } from "./statement-arguments";
import { constantAt } from "./tested-literals";

const QUALIFIERS = new Set(
  (
    "__host__ __device__ __global__ __shared__ __constant__ __managed__ __forceinline__ __noinline__ __restrict__ " +
    "__restrict __extension__ register __grid_constant__"
  ).split(" "),
);
const DROPPED_CALLS = new Set([...ATTRIBUTE_CALLS, "_Pragma", "__pragma"]);
const CXX_KEYWORDS = new Set("new delete class this template try catch throw namespace operator private".split(" "));
const STATEMENT_KEYWORDS = /^(?:for|if|while|do|switch|return|try)$/;
const ASSIGNMENTS = new Set("= += -= *= /= %= &= |= ^= <<= >>=".split(" "));

/** Rewrites or blanks what tree-sitter-cpp cannot read. */
export function normalise(tokens: readonly PlacedToken[], isC: boolean): PlacedToken[] {
  return new Normaliser(tokens, isC).run();
}

class Normaliser {
  private readonly output: PlacedToken[] = [];
  private readonly nesting = new Nesting();
  /** Text to put in after the token at an index. */
  private readonly after = new Map<number, readonly string[]>();
  /** The first of the blanked tokens before the next one. */
  private lead: PlacedToken | undefined;
  /** Likewise, if they are a part of it, as `typename` is of a type. */
  private part: PlacedToken | undefined;
  /** The index of the bracket that closes the condition of the last `if` that the function spells. */
  private conditionEnd = -1;
  /** The index of the variable that the last `cleanup` attribute is about. */
  private cleanedUp = -1;

  constructor(
    private readonly tokens: readonly PlacedToken[],
    private readonly isC: boolean,
  ) {}

  run(): PlacedToken[] {
    for (let at = 0; at < this.tokens.length; at++) {
      at = this.take(at);
      const insertion = this.after.size > 0 && this.after.get(at);
      if (insertion) this.pushWords(insertion, this.tokens[at] as PlacedToken);
    }
    return this.output;
  }

  /** This and the other methods that take tokens give the index of the last. */
  private take(at: number): number {
    const { tokens, output } = this;
    const token = tokens[at] as PlacedToken;
    const { kind, text } = token;
    const previous = output[output.length - 1];
    const blankEnd = endOfBlank(tokens, at);
    if (blankEnd >= 0) {
      // The end of a macro call says nothing about the statement after it.
      if (!previous || previous.outer.end <= token.outer.start) this.lead ??= token;
      if (tokens.slice(at, blankEnd).some(isCleanup)) this.noteCleanup(blankEnd);
      return blankEnd;
    }
    if (text === "if" && !token.macro) this.conditionEnd = closing(tokens, at + (tokens[at + 1]?.text === "(" ? 1 : 2));
    const constant = at < this.conditionEnd || previous?.text === "case" ? constantAt(tokens, at) : undefined;
    if (constant) return this.takeBridged(at, constant);
    const launchEnd = text === "<<" && tokens[at + 1]?.text === "<" ? endOfLaunch(tokens, at) : -1;
    if (launchEnd > 0) return this.takeLaunch(at, launchEnd);
    if (kind === "string" || (kind === "name" && isPartOfString(text, previous, tokens[at + 1])))
      return this.takeString(at);
    if (this.isC && CXX_KEYWORDS.has(text)) return this.takeBridged(at, { words: [`${text}_`], last: at });
    const startsStatement = kind === "name" && STATEMENT_BORDERS.has(previous?.text);
    const deferral = startsStatement ? deferralAt(tokens, at) : undefined;
    if (deferral) this.insertAfter(deferral.end, deferral.closers);
    if (kind === "name" && tokens[at + 1]?.text === "(" && looksLikeMacro(text))
      this.encloseChecks(at, deferral !== undefined);
    const bridge = deferral ?? bridgeAt(tokens, at);
    if (bridge) return this.takeBridged(at, bridge);
    if (text === "throw" && /^[?:(,]$/.test(previous?.text ?? "") && !followsLabel(output)) {
      this.pushWords([MARKERS.throw, "("], token);
      this.insertAfter(endOfOperand(tokens, at), [")"]);
      return at;
    }
    const hint = startsStatement ? hintBefore(tokens, at) : undefined;
    if (hint) this.pushWords(hint, token);
    this.push(at === this.cleanedUp ? { ...token, isCleanedUp: true } : token);
    if (startsStatement) {
      const mayBeItem = previous?.text === "{" && !this.nesting.innermost?.isBlock;
      const end = endOfBareMacro(tokens, at, mayBeItem);
      if (end >= 0) this.insertAfter(end, [";"]);
    }
    return at;
  }

  /** What is noted later lies further in, and so closes first. */
  private insertAfter(at: number, words: readonly string[]): void {
    this.after.set(at, [...words, ...(this.after.get(at) ?? [])]);
  }

  /** A check becomes a lambda, as the macro may run it at any time and catch what it throws. A guard's is in one already. */
  private encloseChecks(name: number, isDeferred: boolean): void {
    for (const [before, last] of statementArguments(this.tokens, name)) {
      this.insertAfter(before, isDeferred ? ["{"] : ["[", "&", "]", "{"]);
      this.insertAfter(last, [";", "}"]);
    }
  }

  private takeLaunch(start: number, open: number): number {
    const token = this.tokens[start] as PlacedToken;
    this.pushWords(["(", MARKERS.launch, "("], token);
    for (const inner of normalise(this.tokens.slice(start + 2, open - 2), this.isC)) this.output.push(inner);
    this.pushWords(this.tokens[open + 1]?.text === ")" ? [")"] : [")", ","], token);
    return open;
  }

  /** A run of strings becomes one. */
  private takeString(at: number): number {
    const token = this.tokens[at] as PlacedToken;
    const previous = this.output.at(-1);
    if (previous?.kind === "string") this.output[this.output.length - 1] = widen(previous, token);
    else if (token.kind === "name") this.part ??= token;
    else this.push({ ...token, text: token.text.endsWith("'") ? "'c'" : '""' });
    return at;
  }

  /** The attribute stands right after the variable's name, or somewhere before it. */
  private noteCleanup(last: number): void {
    const { tokens, output } = this;
    const end = tokens.findIndex(({ text }, at) => at > last && /^[=;,]$/.test(text));
    const named = end === last + 1 ? output.at(-1) : undefined;
    if (named) output[output.length - 1] = { ...named, isCleanedUp: true };
    else this.cleanedUp = end - 1;
  }

  private takeBridged(at: number, { words, last }: Bridge): number {
    const token = this.tokens[at] as PlacedToken;
    const isOneName = words.length === 1 && token.kind === "name";
    const operand = token.text === "sizeof" ? this.tokens.slice(at + 2, last + 1) : undefined;
    if (words.length === 0) this.part ??= token;
    else if (operand) this.pushWords(words, { ...token, operand: operand.map(({ kind, text }) => ({ kind, text })) });
    else this.pushWords(words, isOneName ? widen(token, this.tokens[last] as PlacedToken) : token);
    return last;
  }

  private pushWords(words: readonly string[], beside: PlacedToken): void {
    for (const word of words) this.push(word === beside.text ? beside : synthesize(word, beside));
  }

  private push(token: PlacedToken): void {
    const { output, lead, part } = this;
    const whole = part ? widen(token, part) : token;
    output.push(lead ? { ...whole, lead: lead.outer } : whole);
    this.lead = this.part = undefined;
    if (token.kind !== "punctuation") return;
    this.nesting.follow(output, output.length - 1);
    this.shieldFirstAssignment(token.text);
  }

  /** The parser cannot read `(a = b, c)`, but it can `(0, a = b, c)`. */
  private shieldFirstAssignment(latest: string): void {
    const group = this.nesting.innermost;
    if (group?.text !== "(" || !group.startsOperand) return;
    if (ASSIGNMENTS.has(latest)) group.startsWithAssignment ??= true;
    if (latest !== ",") return;
    const first = this.output[group.index + 1] as PlacedToken;
    if (group.startsWithAssignment)
      this.output.splice(group.index + 1, 0, synthesize("0", first), synthesize(",", first));
    group.startsWithAssignment = false;
  }
}

/** The last index of an attribute, pragma or qualifier that means nothing to the analysis, or -1. */
function endOfBlank(tokens: readonly PlacedToken[], start: number): number {
  const { kind, text, macro, site } = tokens[start] as PlacedToken;
  const next = tokens[start + 1]?.text;
  if (kind === "name") {
    if (next === "(" && DROPPED_CALLS.has(text)) return Math.max(start, closing(tokens, start + 1));
    return QUALIFIERS.has(text) ? start : -1;
  }
  if (text === "[" && next === "[" && tokens[start + 2]?.kind === "name")
    return Math.max(start, closing(tokens, start));
  // nvcc accepts `#define UNROLL #pragma unroll`.
  if (text !== "#" || next !== "pragma" || !macro) return -1;
  let end = start;
  while (tokens[end + 1]?.macro === macro && tokens[end + 1]?.site === site) end++;
  return end;
}

function isCleanup({ text }: PlacedToken): boolean {
  return text === "cleanup" || text === "__cleanup__";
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
function endOfBareMacro(tokens: readonly PlacedToken[], start: number, mayBeItem: boolean): number {
  if (!looksLikeMacro(tokens[start]?.text ?? "")) return -1;
  const end = tokens[start + 1]?.text === "(" ? closing(tokens, start + 1) : start;
  const next = tokens[end + 1];
  if (!next) return -1;
  if (next.text === "}" || next.text === "{") return mayBeItem ? -1 : end;
  const isVoidCast = next.text === "(" && tokens[end + 2]?.text === "void" && tokens[end + 3]?.text === ")";
  return isVoidCast || STATEMENT_KEYWORDS.test(next.text) || (next.kind === "name" && next.startsLine) ? end : -1;
}
