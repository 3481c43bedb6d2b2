/**
 * A dispatching macro repeats its argument for each type or flag, and such macros are nested many deep. The copies
 * differ in a name or a constant, so one of them can stand for the rest.
 */
import { closing, endOfGroup } from "../../../syntax/brackets";
import type { Macro, MacroToken } from "../../../syntax/directives";

type Body = readonly MacroToken[];
/** Whether the parameter is among these tokens of the body. */
type Holds = (start: number, end: number) => boolean;

/** What stands for the tokens from some index up to before `end`. */
interface Replacement {
  readonly tokens: Body;
  readonly end: number;
}

const dispatchedByMacro = new WeakMap<Macro, readonly number[]>();

/** The positions of the parameters that the macro repeats in alternatives. */
export function dispatchedParameters(macro: Macro): readonly number[] {
  const known = dispatchedByMacro.get(macro);
  if (known) return known;
  const { body, parameters = [] } = macro;
  const isDispatched = (name: string): boolean => count(withOneAlternative(body, name), name) < count(body, name);
  const positions = parameters.flatMap((name, at) => (count(body, name) > 1 && isDispatched(name) ? at : []));
  dispatchedByMacro.set(macro, positions);
  return positions;
}

function count(body: Body, name: string): number {
  return body.filter(({ text }) => text === name).length;
}

/** The definition's body, less the alternatives that only repeat a parameter which a neighbour holds too. */
export function withOneAlternative(body: Body, parameter: string): MacroToken[] {
  const holds: Holds = (start, end) => count(body.slice(start, end), parameter) > 0;
  const kept: MacroToken[] = [];
  for (let at = 0; at < body.length;) {
    const shorter = firstSide(body, at, holds) ?? labelOnly(body, at, holds) ?? firstCaseMacro(body, at, holds);
    kept.push(...(shorter?.tokens ?? body.slice(at, at + 1)));
    at = shorter?.end ?? at + 1;
  }
  return kept;
}

/** `if (c) {…} else …` becomes `if (c, 1) {…} else {}`, whose `else` keeps a later one from joining it. */
function firstSide(body: Body, start: number, holds: Holds): Replacement | undefined {
  const first = readIf(body, start);
  let end = first?.end;
  while (end !== undefined && body[end]?.text === "else") end = readIf(body, end + 1)?.end ?? afterBlock(body, end + 1);
  if (!first || end === undefined || !holds(first.close, first.end) || !holds(first.end, end)) return undefined;
  const made = (kind: MacroToken["kind"], text: string): MacroToken => ({ ...(body[start] as MacroToken), kind, text });
  const always = [made("punctuation", ","), made("number", "1")];
  const nothing = [made("punctuation", "{"), made("punctuation", "}")];
  const [head, side] = [body.slice(start, first.close), body.slice(first.close, first.end + 1)];
  return { tokens: [...head, ...always, ...side, ...nothing], end };
}

/** A case that the next one repeats falls through to it. */
function labelOnly(body: Body, start: number, holds: Holds): Replacement | undefined {
  const own = readCase(body, start);
  const next = own && readCase(body, own.end);
  if (!own || !next || !holds(own.start, own.end) || !holds(next.start, next.end)) return undefined;
  return { tokens: body.slice(start, own.start), end: own.end };
}

/** `switch (type) { CASE_HALF(body) CASE_FLOAT(body) … }` keeps the first. */
function firstCaseMacro(body: Body, start: number, holds: Holds): Replacement | undefined {
  const close = body[start]?.text === "switch" ? closing(body, start + 1) : -1;
  if (close < 0 || body[close + 1]?.text !== "{") return undefined;
  const ends = [close + 2];
  for (let at = close + 2; body[at]?.kind === "name" && body[at + 1]?.text === "("; ends.push(at)) {
    const end = closing(body, at + 1) + 1;
    if (!holds(at, end)) break;
    at = end + Number(body[end]?.text === ";");
  }
  return ends.length > 2 ? { tokens: body.slice(start, ends[1]), end: ends.at(-1) as number } : undefined;
}

/** For `if (…) {…}`: where its condition closes, and the index after its block. */
function readIf(body: Body, start: number): { close: number; end: number } | undefined {
  const open = start + (body[start + 1]?.text === "constexpr" ? 2 : 1);
  const close = body[start]?.text === "if" && body[open]?.text === "(" ? closing(body, open) : -1;
  const end = close > 0 ? afterBlock(body, close + 1) : undefined;
  return end === undefined ? undefined : { close, end };
}

function afterBlock(body: Body, open: number): number | undefined {
  const close = body[open]?.text === "{" ? closing(body, open) : -1;
  return close > open ? close + 1 : undefined;
}

/** The statements after a case label, up to the next label or the end of the `switch`. */
function readCase(body: Body, label: number): { start: number; end: number } | undefined {
  if (!/^(?:case|default)$/.test(body[label]?.text ?? "")) return undefined;
  const start = body.findIndex(({ text }, at) => at > label && text === ":") + 1;
  if (start === 0) return undefined;
  let end = start;
  while (end < body.length && !/^(?:case|default|\})$/.test(body[end]?.text ?? "")) end = endOfGroup(body, end) + 1;
  return { start, end };
}
