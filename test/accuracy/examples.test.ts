/** The examples of docs/limits.md behave as the page says. */
import { readFileSync } from "node:fs";
import { expect, it } from "vitest";
import { checkSources } from "../support/in-memory";
import { THROWING_HEADER } from "../support/samples";

const SECTIONS = readFileSync("docs/limits.md", "utf8").split(/^## /m);

function examplesUnder(heading: string): string[] {
  const section = SECTIONS.find((text) => text.startsWith(heading)) ?? "";
  return Array.from(section.matchAll(/```cpp\n([^]*?)```/g), ([, code = ""]) => code);
}

it.each([
  ["What is missed", false],
  ["False warnings", true],
])("the examples under '%s' have a leak finding: %s", async (heading, isReported) => {
  for (const example of examplesUnder(heading)) {
    const findings = await checkSources({ "a.cu": `${THROWING_HEADER}void run(int n) {\n${example}}\n` });
    expect(
      findings.some(({ rule }) => rule.startsWith("leak")),
      example,
    ).toBe(isReported);
  }
});
