/** `--exclude`, whose patterns start where they are typed, while the configuration's start at the project root. */
import { posix, sep } from "node:path";
import { describeUnmatchedPattern } from "../configuration/unmatched";
import { isWithin, pathFrom, toSourcePath } from "../files/paths";
import type { Notice } from "../notice";
import type { KnownProject } from "../targets";

/** The pattern as the project's root would spell it. None if it names a place outside the project. */
export function fromRoot(root: string, typed: string): string[] {
  const [, negation = "", pattern = ""] = /^(!?)([^]*)$/.exec(typed.replaceAll(sep, "/")) ?? [];
  // As in .gitignore, a name with no slash before its end matches at any depth.
  if (pattern.startsWith("**/") || !/\/.|^\.\.?\/?$/.test(pattern)) return [negation + pattern];
  const asTyped = toSourcePath(pattern);
  const path = posix.isAbsolute(pattern) && !isWithin(root, asTyped) ? toSourcePath(`.${pattern}`) : asTyped;
  if (isWithin(path, root)) return [`${negation}*`];
  return isWithin(root, path) ? [`${negation}/${pathFrom(root, path)}${pattern.endsWith("/") ? "/" : ""}`] : [];
}

export function unmatchedExcludes(patterns: readonly string[], projects: readonly KnownProject[]): Notice[] {
  return patterns.flatMap((typed) => {
    const complaints = projects.flatMap((project) =>
      fromRoot(project.root, typed).map((pattern) => describeUnmatchedPattern(pattern, project, toSourcePath("."))),
    );
    if (projects.length === 0 || complaints.includes(undefined)) return [];
    return {
      path: toSourcePath("."),
      reason: `--exclude ${JSON.stringify(typed)} ${complaints[0] ?? "lies outside the project"}`,
    };
  });
}
