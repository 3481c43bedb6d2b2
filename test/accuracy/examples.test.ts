/** The examples of docs/limits.md behave as the page says. */
import { readFileSync } from "node:fs";
import { expect, it } from "vitest";
import { checkSources } from "../support/in-memory";
import { THROWING_HEADER } from "../support/samples";

const EXAMPLES = Array.from(
  readFileSync("docs/limits.md", "utf8").matchAll(/```cpp\n([^]*?)```/g),
  ([, code = ""]) => code,
);

it("the examples of what is missed have no leak finding", async () => {
  for (const example of EXAMPLES) {
    const findings = await checkSources({ "a.cu": `${THROWING_HEADER}void run(int n) {\n${example}}\n` });
    expect(
      findings.filter(({ rule }) => rule.startsWith("leak")),
      example,
    ).toEqual([]);
  }
});
