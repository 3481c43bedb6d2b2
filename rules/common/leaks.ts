/** The wording that the leak rules share. */
import type { Acquired, Lost, RuleContext, TraceEvent } from "../../analysis/api/database";
import type { Node } from "../../analysis/api/ir";
import { isHostMemory, isReleaseName } from "../../analysis/api/models";
import type { FunctionOutline } from "../../analysis/api/syntax";
import { excludeEachOther } from "../../fixes/edit/conditionals";
import type { Fix } from "../../fixes/fix";
import type { TraceStep } from "../finding";
import type { Report } from "../rule";
import { capitalize, circumstance, lineOf, traceOf } from "./traces";
import { weighLoss } from "./weight";

/** "Device memory `inbox`". */
export function subjectOf({ kind, symbol }: Pick<Acquired, "kind" | "symbol">): string {
  return symbol ? `${capitalize(kind.noun)} \`${symbol}\`` : `The ${kind.noun}`;
}

/** In a function that also runs on the device, `new` and `malloc` take from the device's heap there. */
function onDevice({ facts: { cfg } }: RuleContext, acquired: Acquired): Pick<Acquired, "kind" | "symbol"> {
  const isEither = isHostMemory(acquired.kind) && cfg.outline.specifiers.has("__device__");
  return isEither ? { ...acquired, kind: { ...acquired.kind, noun: "heap memory" } } : acquired;
}

export function acquisitionTrace(context: RuleContext, { node, inner }: Acquired): TraceStep[] {
  const name = node.instruction.kind === "call" ? node.instruction.name : "";
  return traceOf(context, [{ kind: "acquires", span: node.span, name, inner }]);
}

/** Each arm of an `#if` may make the same call for its own build. Gives the place of the first. */
export function causeAcrossBuilds({ text }: RuleContext, call: Node, alike: readonly Node[]): string {
  const first = alike.find(
    ({ span }) => span.start < call.span.start && excludeEachOther(text, span.start, call.span.start),
  );
  return `${(first ?? call).span.start}`;
}

/** The function has the release in a comment. Someone took it out on purpose, so no fix puts it back. */
export function isCommentedOut(
  text: string,
  { body }: FunctionOutline,
  { kind, symbol }: Pick<Acquired, "kind" | "symbol">,
): boolean {
  const comments = text.slice(body.start, body.end).match(/\/\*[^]*?\*\/|(?:\/\/|#\s).*/g) ?? [];
  const releases = (name: string): boolean => isReleaseName(name) || kind.release.some((call) => call.name === name);
  return comments.some((comment) =>
    [...comment.matchAll(/(\w+)(?=\s*\(([^;\n]*)\))|(delete)(?=\s*(?:\[\s*\])?([^;\n]*);)/g)].some(
      ([, name, given, operator, operand]) =>
        releases(name ?? operator ?? "") && (given ?? operand)?.split(/\W+/).includes(symbol),
    ),
  );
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
    message: `${subjectOf(onDevice(context, acquired))} leaks ${when}${ending}`,
    trace: [...acquisitionTrace(context, acquired), ...traceOf(context, overwritten ? overwrite : loss.steps)],
    ...weighLoss(context, acquired, loss),
    cause: causeAcrossBuilds(
      context,
      acquired.node,
      context.facts.resources.flatMap(({ acquired: other, losses }) =>
        other.symbol === acquired.symbol && losses.length > 0 ? other.node : [],
      ),
    ),
    planFixes: () => (isCommentedOut(context.text, context.facts.cfg.outline, acquired) ? [] : planFixes()),
  };
}
