/** What `double-release` and `use-after-release` share. */
import {
  isExpectedToFail,
  lifetimesIn,
  mayBeKeptApart,
  symbolOf,
  writtenCallee,
  type LateUse,
  type RuleContext,
} from "../../analysis/api/database";
import { apiOf, type Cfg, type Node } from "../../analysis/api/ir";
import { isHostMemory } from "../../analysis/api/models";
import { ancestorsOf, fieldOf } from "../../analysis/api/syntax";
import type { Report } from "../rule";
import { capitalize, lineOf, traceOf } from "./traces";

export function isSecondRelease({ isRelease, endedAt }: LateUse): boolean {
  return isRelease && !apiOf(endedAt)?.endsDeviceChosenBy;
}

/** The conditions that the function spells around one node and not around the other, less those on the handle itself. */
function guardsOf({ syntax }: Cfg, node: Node, other: Node, symbol: string): string[] {
  const shared = new Set(ancestorsOf(other.syntax));
  return ancestorsOf(node.syntax)
    .filter((outer) => !shared.has(outer) && !syntax.token(outer.first).macro)
    .flatMap((outer) => fieldOf(outer, outer.type === "case_statement" ? "value" : "condition") ?? [])
    .filter(({ first, last }) => !node.syntax || node.syntax.first < first || node.syntax.last > last)
    .map((condition) => syntax.tokensOf(condition).map(({ text }) => text))
    .filter((words) => !words.includes(symbol) || words.includes("&&") || words.includes("and"))
    .map((words) => words.join(" "));
}

/** Two different conditions may exclude each other in ways that the executor cannot see. */
function mayExcludeEachOther(cfg: Cfg, { node, endedAt, value }: LateUse): boolean {
  const [first, second] = [
    guardsOf(cfg, endedAt, node, symbolOf(value)),
    guardsOf(cfg, node, endedAt, symbolOf(value)),
  ];
  return first.length > 0 && second.some((condition) => !first.includes(condition));
}

/** The first late use of each release: the rest follow from the same mistake. */
export function lateUsesIn({ project, facts }: RuleContext, wanted: (use: LateUse) => boolean): LateUse[] {
  const uses = lifetimesIn(project, facts.cfg)
    .lateUses.filter((use) => wanted(use) && (facts.usesCuda || (use.kind && !isHostMemory(use.kind))))
    // A check that evaluates its call twice is another rule's business.
    .filter(({ node, endedAt }) => node.span.start !== endedAt.span.start)
    .filter((use) => !mayExcludeEachOther(facts.cfg, use) && !mayBeKeptApart(facts.cfg, use.endedAt, use.node))
    .filter(({ node }) => !isExpectedToFail(facts.cfg, node))
    .sort((one, other) => one.node.index - other.node.index);
  const isAlike = (one: LateUse, other: LateUse): boolean =>
    one.endedAt === other.endedAt && symbolOf(one.value) === symbolOf(other.value);
  return uses.filter((use) => uses.find((other) => isAlike(use, other)) === use);
}

export function reportLateUse(
  context: RuleContext,
  { node, value, endedAt, kind, steps }: LateUse,
  verb: string,
): Report {
  const symbol = symbolOf(value);
  const name = writtenCallee(context.project, context.facts.cfg, endedAt);
  const when = `on line ${lineOf(context.text, endedAt.span)}`;
  return {
    span: node.span,
    symbol,
    message: `${capitalize(kind?.noun ?? "handle")} \`${symbol}\` is ${verb} after the ${name} ${when} released it`,
    trace: [
      { span: endedAt.span, message: `${name} releases it` },
      ...traceOf(context, steps),
      { span: node.span, message: `It is ${verb}` },
    ],
  };
}
