import type { Fix } from "../../fixes/fix";
import type { Finding } from "../../rules/finding";
import { findingsOf, type FileResults } from "../file-result";
import { isWithin } from "../files/paths";
import type { KnownProject } from "../targets";

/** The findings that `--fix` would repair, each with the safety of the best fix that it may apply. */
export function* repairsIn(
  { root, policy }: KnownProject,
  results: FileResults,
  pipedPath?: string,
): Iterable<[Finding, Fix["safety"]]> {
  const isEditable = (path: string): boolean =>
    isWithin(root, path) &&
    (results.has(path) || (pipedPath === undefined && policy.configuration.whyExcluded(path) === undefined));
  for (const finding of findingsOf(results)) {
    const fixes = policy.isFixedInBulk(finding) ? finding.fixes : [];
    const allowed = fixes.filter(({ edits }) => edits.every(({ path }) => isEditable(path)));
    if (allowed.length > 0) yield [finding, allowed.some(({ safety }) => safety === "safe") ? "safe" : "unsafe"];
  }
}
