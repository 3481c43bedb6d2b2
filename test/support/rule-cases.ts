/** The one way to write a case: a name, and source in which `expect:` comments mark the findings. */
import { format } from "node:util";
import { expect, test } from "vitest";
import { RULES } from "../../rules/registry";
import { checkSources, fixSources, type Sources } from "./in-memory";
import { CHECKS, expectMarked } from "./marked";

export type Cases = Readonly<Record<string, Sources | string>>;

export const ALL_RULES: readonly string[] = RULES.map(({ id }) => id);

/** The rules that follow resources and state along paths. */
export const PATH_RULES: readonly string[] = [
  "leak",
  "leak-on-error",
  "constructor-leak",
  "member-leak",
  "state-not-restored",
  "null-error-string",
];

/** One test for each source, whose `expect:` comments mark the findings of these rules. */
export function testFindings(rules: readonly string[], cases: Cases): void {
  test.each(Object.entries(cases))("%s", (_, sources) => expectMarked(sources, rules));
}

/** As `testFindings`, for marks that tell what is right but not yet so. A case that comes to pass fails. */
export function testExpectedFailures(rules: readonly string[], cases: Cases): void {
  for (const [name, sources] of Object.entries(cases)) test.fails(name, () => expectMarked(sources, rules));
}

type Column = string | number | boolean;
type Columns<Row> = Row extends readonly unknown[] ? Row : [Row];

/** One case for each row. The first columns fill the placeholders of the name. */
export function casesFor<Row extends Column | readonly [Column, ...Column[]]>(
  rows: readonly Row[],
  name: string,
  sourcesOf: (...columns: Columns<Row>) => Sources | string,
): Cases {
  const placeholders = name.match(/%[sidj]/g)?.length ?? 0;
  const cases = rows.map((row) => {
    const columns = (Array.isArray(row) ? row : [row]) as Columns<Row>;
    return [format(name, ...columns.slice(0, placeholders)), sourcesOf(...columns)] as const;
  });
  if (new Map(cases).size < rows.length) throw new Error(`Two cases of "${name}" have the same name`);
  return Object.fromEntries(cases);
}

/** One test for each text of `main.cu` before and after all its fixes. With no second text, it must stay as it is. */
export function testFixes(
  cases: Readonly<Record<string, readonly [before: string, after?: string]>>,
  declined?: RegExp,
): void {
  test.each(Object.entries(cases))("fix: %s", async (_, [before, after = before]) => {
    const fixed = await fixSources({ "checks.h": CHECKS, "main.cu": before }, { unsafe: true, declined });
    expect(fixed["main.cu"]).toBe(after);
  });
}

/** What `PATH_RULES` say of a text, which comes after a line that includes `checks.h`. */
export async function pathMessages(source: string): Promise<string[]> {
  const findings = await checkSources({ "checks.h": CHECKS, "main.cu": `#include "checks.h"\n${source}` });
  return findings.filter(({ rule }) => PATH_RULES.includes(rule)).map(({ message }) => message);
}
