/** The wording that the leak rules share. */
import type { Acquired, Lost, RuleContext, TraceEvent } from "../../analysis/api/database";
import type { Fix } from "../../fixes/fix";
import type { TraceStep } from "../finding";
import type { Report } from "../rule";
import { capitalize, circumstance, lineOf, traceOf } from "./traces";

/** "Device memory `inbox`". */
export function subjectOf({ kind, symbol }: Pick<Acquired, "kind" | "symbol">): string {
  return symbol ? `${capitalize(kind.noun)} \`${symbol}\`` : `The ${kind.noun}`;
}

export function acquisitionTrace(context: RuleContext, { node, inner }: Acquired): TraceStep[] {
  const name = node.instruction.kind === "call" ? node.instruction.name : "";
  return traceOf(context, [{ kind: "acquires", span: node.span, name, inner }]);
}

export function reportLoss(
  context: RuleContext,
  { resource: { acquired }, loss, kind }: Lost,
  planFixes: () => readonly Fix[],
  ending = "",
): Report {
  const overwritten = kind === "always" ? loss.overwrittenAt : undefined;
  const overwrite: TraceEvent[] = overwritten ? [{ kind: "overwrites", span: overwritten.span, name: "" }] : [];
  const isRepeated = overwritten && overwritten.span.start <= acquired.node.span.start;
  const when = isRepeated
    ? "in each round of the loop"
    : overwritten
      ? `when it is overwritten on line ${lineOf(context.text, overwritten.span)}`
      : circumstance(context, loss);
  return {
    span: acquired.node.span,
    symbol: acquired.symbol,
    message: `${subjectOf(acquired)} leaks ${when}${ending}`,
    trace: [...acquisitionTrace(context, acquired), ...traceOf(context, overwritten ? overwrite : loss.steps)],
    planFixes,
  };
}
