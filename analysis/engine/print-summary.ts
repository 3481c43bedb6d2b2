/** A summary as text, for people who work on the analysis. `@x` is the value that `x` had on entry. */
import type { Outcome, Summary } from "./summary-types";

function printOutcome({ exit, result, conditions, writes, effects, entries, isTeardown }: Outcome): string[] {
  const details = [
    ...conditions.map(({ symbolic, truth }) => `${truth ? "if" : "unless"} ${symbolic.key}`),
    ...effects.map(({ kind, symbolic }) => `${kind} ${symbolic.key}`),
    ...entries.map(({ effect, kind, value }) => `${effect} ${kind} ${value.key}`),
    ...writes.map(({ location, value }) => `${location.key} = ${value.key}`),
    ...(isTeardown ? ["destroys the context"] : []),
  ];
  return [exit === "throw" ? exit : `${exit}, giving ${result.key}`, ...details.map((detail) => `  ${detail}`)];
}

export function printSummary({ outcomes }: Summary): string {
  return outcomes.length > 0 ? outcomes.flatMap(printOutcome).join("\n") : "never returns";
}
