import { expect, test } from "vitest";
import { fixSources, type Sources } from "./in-memory";
import { CHECKS, expectMarked } from "./marked";

/** One test for each source, whose `expect:` comments mark the findings of these rules. */
export function testFindings(rules: readonly string[], cases: Readonly<Record<string, Sources | string>>): void {
  test.each(Object.entries(cases))("%s", (_, sources) => expectMarked(sources, rules));
}

/** One test for each text of `main.cu` before and after all its fixes. With no second text, it must stay as it is. */
export function testFixes(cases: Readonly<Record<string, readonly [before: string, after?: string]>>): void {
  test.each(Object.entries(cases))("fix: %s", async (_, [before, after = before]) => {
    const fixed = await fixSources({ "checks.h": CHECKS, "main.cu": before }, { unsafe: true });
    expect(fixed["main.cu"]).toBe(after);
  });
}
