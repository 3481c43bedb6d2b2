import type { Sources } from "./in-memory";
import { expectMarked } from "./marked";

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
