import { checkSources, type Sources } from "./in-memory";
import { CHECKS, expectMarked } from "./marked";

const PATH_RULES = [
  "leak",
  "leak-on-error",
  "constructor-leak",
  "member-leak",
  "state-not-restored",
  "null-error-string",
];

/** Compares the marks with the findings of the rules that follow resources and state along paths. */
export function expectPaths(sources: Sources | string): Promise<void> {
  return expectMarked(sources, PATH_RULES);
}

/** What those rules say of a text, which comes after a line that includes `checks.h`. */
export async function pathMessages(source: string): Promise<string[]> {
  const findings = await checkSources({ "checks.h": CHECKS, "main.cu": `#include "checks.h"\n${source}` });
  return findings.filter(({ rule }) => PATH_RULES.includes(rule)).map(({ message }) => message);
}
