import { groupBy } from "../../analysis/base/collections";
import type { Edit, Fix } from "../../fixes/fix";
import { firstFixOf, type Finding } from "../../rules/finding";

export interface Choice {
  readonly finding: Finding;
  readonly fix: Fix;
}

/** Gives the finding's first fix that is allowed. */
export type Chooser = (finding: Finding) => Fix | undefined;

/** A fix is taken whole or not at all: one that overlaps an earlier fix is left for the next round. */
export function mergeFixes(findings: readonly Finding[], choose: Chooser): Choice[] {
  const taken = new Map<string, Edit[]>();
  const clashes = (edit: Edit): boolean =>
    taken.get(edit.path)?.some((other) => overlap(other, edit) && !areIdentical(other, edit)) ?? false;
  return findings.flatMap((finding) => {
    const fix = choose(finding);
    if (!fix || fix.edits.some(clashes)) return [];
    for (const edit of fix.edits) taken.set(edit.path, [...(taken.get(edit.path) ?? []), edit]);
    return { finding, fix };
  });
}

/** By file. An edit that an earlier fix also makes, such as an include, is made once. */
export function editsOf(choices: readonly Choice[]): Map<string, Edit[]> {
  const edits: Edit[] = [];
  for (const { fix } of choices)
    edits.push(...fix.edits.filter((edit) => !edits.some((other) => areIdentical(other, edit))));
  return groupBy(edits, ({ path }) => path);
}

export function hasSafeFix(finding: Finding): boolean {
  return hasFix(finding, false);
}

export function hasFix(finding: Finding, allowsUnsafe: boolean): boolean {
  return firstFixOf(finding, allowsUnsafe) !== undefined;
}

function areIdentical(a: Edit, b: Edit): boolean {
  return a.start === b.start && a.end === b.end && a.text === b.text && a.path === b.path;
}

/** Edits that only touch do not overlap; an insertion strictly inside a replacement does. */
function overlap(a: Edit, b: Edit): boolean {
  return a.start < b.end && b.start < a.end;
}
