/** An unchecked release at the very end of a guard's block needs no `reset()` in its place: the guard is about to run. */
import { isNumber } from "../../../analysis/api/ir";
import { isInBlock, type Statement } from "../../edit/statements";
import type { Edit } from "../../fix";
import type { Body } from "../body";
import { isUsedAt } from "../exits";
import { isFoundation } from "../obligations/places";
import type { ResourceObligation } from "../obligations/resource-obligation";

/** A release that has become `guard.reset();`, and that nothing depends on being made just there. */
export interface Reset {
  readonly body: Body;
  readonly statement: Statement;
}

/** Guards run in reverse order, and after the destructors of all that is declared below them. */
function mayWait(obligation: ResourceObligation, guarded: Statement): boolean {
  const { body, fills } = obligation.ownership;
  const others = body.facts.resources.map(({ acquired }) => acquired).filter(({ node }) => !fills.has(node));
  const isOrdered = others.length > 0 && body.facts.resources.some(({ acquired }) => isFoundation(acquired));
  const isPlain = body.locals.every(({ declaration, type }) => {
    if (declaration?.parent !== guarded.block || declaration.first <= guarded.syntax.first) return true;
    const known = body.types.know(type);
    return isNumber(known) || /^(?:pointer|plain)$/.test(known?.category ?? "");
  });
  return (
    isPlain &&
    !isOrdered &&
    !isUsedAt(
      obligation,
      others.map(({ node }) => node),
    )
  );
}

/** `guarded` is the statement after which the guard is declared. */
export function resetAt(obligation: ResourceObligation, guarded: Statement, statement: Statement): Reset | undefined {
  const { body } = obligation.ownership;
  const { layout } = body;
  const { start, end } = statement.span;
  const isAlone = layout.startsLine(start) && layout.endOfLine(end) === end && !statement.hasLabel && !statement.prefix;
  const isBeside = statement.block === guarded.block && isInBlock(statement);
  return isAlone && isBeside && mayWait(obligation, guarded) ? { body, statement } : undefined;
}

/** Takes the resets out if they are all that is left of their block, but for a plain `return`. */
export function withoutLastResets(edits: readonly Edit[], resets: readonly Reset[]): readonly Edit[] {
  const spans = resets.map(({ statement }) => statement.span).sort((one, other) => one.start - other.start);
  const [{ body, statement } = {}, first, last] = [resets[0], spans[0], spans.at(-1)];
  if (!body || !statement || !first || !last) return edits;
  const { text } = body.layout;
  const closing = body.syntax.token(statement.block.last).outer.end;
  const start = text.slice(0, first.start).trimEnd().length;
  const isRun = spans.slice(1).every((span, at) => text.slice(spans[at]?.end, span.start).trim() === "");
  const isLast = /^\s*(?:return\b\s*\w*\s*;\s*)?\}$/.test(text.slice(last.end, closing));
  // A comment above them would be left with nothing to describe.
  const isIntroduced = /^\s*(?:\/\/|\/?\*)/.test(text.slice(body.layout.lineStart(start), start));
  if (!isRun || !isLast || isIntroduced) return edits;
  const isReset = (edit: Edit): boolean => spans.some((span) => span.start === edit.start && span.end === edit.end);
  const kept = edits.filter((edit) => !isReset(edit));
  const isInTheWay = kept.some((edit) => start < edit.end && edit.start <= last.end);
  return isInTheWay ? edits : [...kept, { ...last, start, text: "" }];
}
