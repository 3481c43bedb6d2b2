/**
 * A dispatching macro repeats its argument for each type or flag, and such macros are nested many deep. The copies
 * differ in a name or a constant, so one of them can stand for the rest.
 */
import { closing, endOfGroup } from "./brackets";
import type { Macro, MacroToken } from "./directives";

type Body = readonly MacroToken[];

const dispatchedByMacro = new WeakMap<Macro, readonly number[]>();

/** The positions of the parameters that the macro repeats in alternatives. */
export function dispatchedParameters(macro: Macro): readonly number[] {
  const { body, parameters = [] } = macro;
  const isDispatched = (name: string): boolean => count(withOneAlternative(body, name), name) < count(body, name);
  const positions =
    dispatchedByMacro.get(macro) ??
    parameters.flatMap((name, at) => (count(body, name) > 1 && isDispatched(name) ? at : []));
  dispatchedByMacro.set(macro, positions);
  return positions;
}

function count(body: Body, name: string): number {
  return body.filter(({ text }) => text === name).length;
}

/** The definition's body, less the alternatives that only repeat a parameter which a neighbour holds too. */
export function withOneAlternative(body: Body, parameter: string): MacroToken[] {
  const holds = (start: number, end: number): boolean => body.slice(start, end).some(({ text }) => text === parameter);
  const kept: MacroToken[] = [];
  for (let at = 0; at < body.length; at++) {
    const token = body[at] as MacroToken;
    const choice = token.text === "if" ? readChoice(body, at) : undefined;
    const branch = token.text === "case" ? readCase(body, at) : undefined;
    if (choice && holds(choice.close, choice.otherwise) && holds(choice.otherwise, choice.end)) {
      const always = [",", "1"].map((text): MacroToken => ({
        ...token,
        kind: text === "1" ? "number" : "punctuation",
        text,
      }));
      // The `else` keeps an empty block, so that no later one comes to belong to this `if`.
      const emptyBlock = body
        .slice(choice.close + 1, choice.otherwise)
        .filter((_, index, all) => index === 0 || index === all.length - 1);
      kept.push(
        ...body.slice(at, choice.close),
        ...always,
        ...body.slice(choice.close, choice.otherwise + 1),
        ...emptyBlock,
      );
      at = choice.end - 1;
    } else if (branch && holds(branch.start, branch.end) && nextCaseHolds(body, branch.end, holds)) {
      kept.push(...body.slice(at, branch.start));
      at = branch.end - 1;
    } else kept.push(token);
  }
  return kept;
}

/** For `if (…) {…} else {…}`, or a chain of them: where its condition closes, its first `else` stands, and it ends. */
function readChoice(body: Body, start: number): { close: number; otherwise: number; end: number } | undefined {
  const open = start + (body[start + 1]?.text === "constexpr" ? 2 : 1);
  const close = body[open]?.text === "(" ? closing(body, open) : -1;
  const otherwise = close > 0 ? afterBlock(body, close + 1) : undefined;
  if (otherwise === undefined || body[otherwise]?.text !== "else") return undefined;
  const end =
    body[otherwise + 1]?.text === "if" ? readChoice(body, otherwise + 1)?.end : afterBlock(body, otherwise + 1);
  return end === undefined ? undefined : { close, otherwise, end };
}

function afterBlock(body: Body, open: number): number | undefined {
  const close = body[open]?.text === "{" ? closing(body, open) : -1;
  return close > open ? close + 1 : undefined;
}

/** The statements after a case label, up to the next label or the end of the `switch`. */
function readCase(body: Body, label: number): { start: number; end: number } | undefined {
  const start = body.findIndex(({ text }, at) => at > label && text === ":") + 1;
  if (start === 0) return undefined;
  let end = start;
  while (end < body.length && !/^(?:case|default|\})$/.test(body[end]?.text ?? "")) end = endOfGroup(body, end) + 1;
  return { start, end };
}

function nextCaseHolds(body: Body, label: number, holds: (start: number, end: number) => boolean): boolean {
  const next = /^(?:case|default)$/.test(body[label]?.text ?? "") ? readCase(body, label) : undefined;
  return next !== undefined && holds(next.start, next.end);
}
