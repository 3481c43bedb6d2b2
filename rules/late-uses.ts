/** What `double-release` and `use-after-release` share. */
import { isHostMemory } from "../analysis/catalog/lookup";
import { DEVICE_RESET } from "../analysis/catalog/usage";
import { lifetimesIn } from "../analysis/project/lifetimes";
import type { LateUse } from "../analysis/walk/lifetimes";
import { symbolOf } from "../analysis/walk/resources";
import type { Report, RuleContext } from "./rule";
import { capitalize, lineOf, traceOf } from "./story";

export function isSecondRelease({ isRelease, endedAt }: LateUse): boolean {
  return isRelease && endedAt.instruction.name !== DEVICE_RESET.name;
}

/** The first late use of each release: the rest follow from the same mistake. */
export function lateUsesIn({ project, facts }: RuleContext, wanted: (use: LateUse) => boolean): LateUse[] {
  const uses = lifetimesIn(project, facts.graph)
    .lateUses.filter((use) => wanted(use) && (facts.usesCuda || (use.kind && !isHostMemory(use.kind))))
    // A check that evaluates its call twice is another rule's business.
    .filter(({ node, endedAt }) => node === endedAt || node.span.start !== endedAt.span.start)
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
  const { name } = endedAt.instruction;
  const when = node === endedAt ? "in an earlier round" : `on line ${lineOf(context.text, endedAt.span)}`;
  return {
    span: node.span,
    symbol,
    message: `${capitalize(kind?.noun ?? "handle")} \`${symbol}\` is ${verb} after the ${name} ${when} released it`,
    trace: [
      { span: endedAt.span, message: `${name} releases it` },
      ...traceOf(context, steps),
      { span: node.span, message: `It is ${verb}` },
    ],
    fixes: [],
  };
}
