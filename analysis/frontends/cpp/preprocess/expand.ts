import type { Span } from "../../../base/source";
import { Unreadable } from "../../../base/unreadable";
import { isCudaName } from "../../../models/lookup";
import type { Macro, MacroToken } from "../../../syntax/directives";
import { lex, type Token } from "../../../syntax/lexer";
import { cover, isConstantToken, synthesize, widen, type Hidden, type PlacedToken } from "../../../syntax/placed-token";
import { dispatchedParameters, withOneAlternative } from "./dispatch";
import { levelledLogOf } from "./logging";
import { asRenaming } from "./renaming";
import { argumentsWithWholeTemplates, mayTakeTemplateCommas } from "./template-commas";

export type MacroLookup = (name: string, offset: number) => Macro | undefined;

/** Too low skips long functions full of logging macros; too high lets an exponential macro stall the editor. */
const MAX_EXPANDED_TOKENS = 400_000;
/** A longer argument is not repeated for each alternative of a dispatching macro. */
const MAX_REPEATED_TOKENS = 1000;
/** Macro calls inside the arguments of macro calls. */
const MAX_NESTING = 100;
const NO_TOKENS: readonly PlacedToken[] = [];

function hides(hidden: Hidden | undefined, name: string): boolean {
  for (; hidden; hidden = hidden.rest) if (hidden.name === name) return true;
  return false;
}

/**
 * A macro that is in reach is not in force where its body could not stand: `min` after `std::`, or a check that is a
 * statement within a condition.
 */
function fitsAfter(output: readonly PlacedToken[], { body, isStandIn }: Macro): boolean {
  const [first, previous] = [body[0]?.text, output.at(-1)?.text ?? ""];
  if (first === "(") return !/^(?:::|\.|->)$/.test(previous);
  if (first !== "if" && first !== "do") return true;
  if (isStandIn && /^(?:\.|->|return)$/.test(previous)) return false;
  return !(previous === "(" ? /^(?:if|while)$/.test(output.at(-2)?.text ?? "") : /^(?:[!=]|&&|\|\|)$/.test(previous));
}

/** Takes `outer::inner::` off the end. A stand-in may be for a function, whose namespace cannot stay before an `if`. */
function takeQualifiers(output: PlacedToken[]): PlacedToken[] {
  let start = output.length;
  while (output[start - 1]?.text === "::") {
    const before = output[start - 2];
    start -= before?.kind === "name" && !/^(?:else|do|return)$/.test(before.text) ? 2 : 1;
  }
  return output.splice(start);
}

function lacksSemicolon({ isStandIn, body }: Macro, next: PlacedToken | undefined): boolean {
  const isStatement = isStandIn === true && /^(?:if|throw|return|try)$/.test(body[0]?.text ?? "");
  return isStatement && (next?.text === "}" || next?.kind === "name");
}

/** A stand-in is a bare `if`, where the real macro leaves the `else` after it to the code's own `if`. */
function wouldTakeElse({ isStandIn, body }: Macro, pending: readonly PlacedToken[]): boolean {
  return (
    isStandIn === true && body[0]?.text === "if" && pending.at(-1)?.text === ";" && pending.at(-2)?.text === "else"
  );
}

function asOneStatement(tokens: readonly PlacedToken[]): PlacedToken[] {
  const like = (code: string): PlacedToken[] =>
    lex(code).map(({ kind, text }) => ({ ...(tokens[0] as PlacedToken), kind, text }));
  return [...like("do {"), ...tokens, ...like("; } while (0)")];
}

interface Invocation {
  readonly macro: Macro;
  readonly arguments: readonly PlacedToken[][];
  /** Each argument is expanded once, however often the body names it. */
  readonly expanded: (PlacedToken[] | undefined)[];
  readonly site: Span;
  readonly outer: Span;
  readonly hidden: Hidden;
}

function asArgumentOf({ outer, hidden }: Invocation, token: PlacedToken): PlacedToken {
  const { kind, text, startsLine, spelled, macro, site } = token;
  return { kind, text, startsLine, spelled, macro, site, outer, hidden: token.hidden ?? hidden };
}

export class Expander {
  private produced = 0;

  constructor(private readonly lookup: MacroLookup) {}

  expand(tokens: readonly PlacedToken[], nesting = 0): PlacedToken[] {
    if (nesting > MAX_NESTING) throw new Unreadable("its macro calls nest too deeply");
    const output: PlacedToken[] = [];
    const pending = tokens.toReversed();
    for (let token = pending.pop(); token; token = pending.pop()) {
      const defined = token.kind === "name" ? this.lookup(token.text, token.outer.start) : undefined;
      const macro = defined && pending.at(-1)?.text === "(" ? asRenaming(defined) : defined;
      const qualifiers = macro?.isStandIn && macro.body[0]?.text === "if" ? takeQualifiers(output) : NO_TOKENS;
      const invocation =
        macro && !hides(token.hidden, macro.name) && fitsAfter(output, macro)
          ? readInvocation(macro, qualifiers[0] ? widen(token, qualifiers[0]) : token, pending)
          : undefined;
      if (!invocation) {
        for (const qualifier of qualifiers) output.push(qualifier);
        output.push(token);
        continue;
      }
      const substituted = this.substitute(invocation, this.bodyFor(invocation, nesting), nesting);
      const replacement = wouldTakeElse(invocation.macro, pending) ? asOneStatement(substituted) : substituted;
      if (replacement[0]) replacement[0] = { ...replacement[0], startsLine: (qualifiers[0] ?? token).startsLine };
      const last = replacement.at(-1);
      if (last && lacksSemicolon(invocation.macro, pending.at(-1))) replacement.push(synthesize(";", last));
      for (const piece of replacement.reverse()) pending.push(piece);
    }
    return output;
  }

  private bodyFor(invocation: Invocation, nesting: number): readonly MacroToken[] {
    const { body, parameters = [] } = invocation.macro;
    const log = levelledLogOf(invocation.macro);
    if (log?.tested.every((at) => invocation.arguments[at]?.every(isConstantToken))) return log.call;
    const long = dispatchedParameters(invocation.macro).find(
      (at) => this.expandedArgument(invocation, at, nesting).length > MAX_REPEATED_TOKENS,
    );
    return long === undefined ? body : withOneAlternative(body, parameters[long] as string);
  }

  private expandedArgument(invocation: Invocation, at: number, nesting: number): PlacedToken[] {
    return (invocation.expanded[at] ??= this.expand(invocation.arguments[at] ?? [], nesting + 1));
  }

  private substitute(invocation: Invocation, body: readonly MacroToken[], nesting: number): PlacedToken[] {
    const { macro, site, outer, hidden } = invocation;
    const positionOf = (token: Token | undefined): number => macro.parameters?.indexOf(token?.text ?? "") ?? -1;
    const fromBody = ({ kind, text, spelled }: MacroToken): PlacedToken => {
      return { kind, text, startsLine: false, spelled, macro, site, outer, hidden };
    };
    const output: PlacedToken[] = [];
    let canPaste = false;
    for (let at = 0; at < body.length; at++) {
      const token = body[at] as MacroToken;
      if (token.text === "##") continue;
      const pastes = body[at - 1]?.text === "##";
      const position = positionOf(token);
      let pieces: PlacedToken[];
      if (token.text === "#" && positionOf(body[at + 1]) >= 0) {
        pieces = [{ ...fromBody(body[++at] as MacroToken), kind: "string", text: '""' }];
      } else if (token.text === "__VA_OPT__") {
        const close = body.findIndex(({ text }, index) => index > at && text === ")");
        const isPresent = close > 0 && invocation.arguments[(macro.parameters?.length ?? 0) - 1]?.length;
        pieces = isPresent ? this.substitute(invocation, body.slice(at + 2, close), nesting) : [];
        at = Math.max(at, close);
      } else if (position >= 0) {
        const isPasted = pastes || body[at + 1]?.text === "##";
        const expanded = isPasted
          ? (invocation.arguments[position] ?? [])
          : this.expandedArgument(invocation, position, nesting);
        pieces = expanded.map((piece) => asArgumentOf(invocation, piece));
      } else {
        pieces = [fromBody(token)];
      }
      const [left, right] = [output.at(-1), pieces[0]];
      if (pastes && left?.text === ",") {
        if (!right) output.pop();
      } else if (pastes && canPaste && left && right) {
        output.pop();
        // `pfn_##call` stays at the place of the call that the user wrote.
        pieces[0] = { ...(right.macro ? left : right), kind: left.kind, text: left.text + right.text, hidden };
      }
      canPaste = pieces.length > 0 || (pastes && canPaste);
      for (const piece of pieces) output.push(piece);
      this.produced += pieces.length + 1;
      if (this.produced > MAX_EXPANDED_TOKENS) throw new Unreadable("its macros expand to too much code");
    }
    // What `GPU(Free)` pastes together stands for the whole call of the macro, not for its argument.
    const [only] = output;
    const isPastedName = only && output.length === 1 && body.some(({ text }) => text === "##") && isCudaName(only.text);
    return isPastedName ? [{ ...fromBody(body[0] as MacroToken), kind: "name", text: only.text }] : output;
  }
}

/** Takes the arguments off `pending`, a stack with the next token on top. */
function readInvocation(macro: Macro, name: PlacedToken, pending: PlacedToken[]): Invocation | undefined {
  const hidden = { name: macro.name, rest: name.hidden };
  if (!macro.parameters) return { macro, arguments: [], expanded: [], site: name.site, outer: name.outer, hidden };
  if (pending.at(-1)?.text !== "(") return undefined;
  const list: PlacedToken[][] = [[]];
  let depth = 0;
  for (let at = pending.length - 2; at >= 0; at--) {
    const token = pending[at] as PlacedToken;
    if (token.text === ")" && depth === 0) {
      const values = mayTakeTemplateCommas(macro, list)
        ? argumentsWithWholeTemplates(macro, pending.slice(at + 1, -1).reverse())
        : list;
      pending.length = at;
      const [site, outer] = [cover(name.site, token.site), cover(name.outer, token.outer)];
      return { macro, arguments: values, expanded: [], site, outer, hidden };
    }
    depth += token.text === "(" ? 1 : token.text === ")" ? -1 : 0;
    const isInRest = macro.variadic && list.length === macro.parameters.length;
    if (token.text === "," && depth === 0 && !isInRest) list.push([]);
    else list.at(-1)?.push(token);
  }
  return undefined;
}
