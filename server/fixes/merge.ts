import type { Edit, Finding, Fix } from "../../rules/finding";

export interface MergedFixes {
  /** For each file, edits that do not overlap, in the order of the text. */
  readonly edits: ReadonlyMap<string, readonly Edit[]>;
  readonly fixed: readonly Finding[];
}

/**
 * Merges the first allowed fix of each finding. A fix is taken whole or not at all: one that overlaps an earlier
 * fix is left for the next round. An edit that an earlier fix also makes, such as an include, is made once.
 */
export function mergeFixes(findings: readonly Finding[], allows: (fix: Fix) => boolean): MergedFixes {
  const edits = new Map<string, Edit[]>();
  const fixed: Finding[] = [];
  const clashes = (edit: Edit, relation: (a: Edit, b: Edit) => boolean): boolean =>
    edits.get(edit.path)?.some((taken) => relation(taken, edit)) ?? false;

  for (const finding of findings) {
    const fix = finding.fixes.find(allows);
    const fresh = fix?.edits.filter((edit) => !clashes(edit, areIdentical));
    if (!fresh || fresh.some((edit) => clashes(edit, overlap))) continue;
    for (const edit of fresh) edits.set(edit.path, [...(edits.get(edit.path) ?? []), edit]);
    fixed.push(finding);
  }
  // The sort is stable, so insertions at one offset stay in the order of their findings.
  for (const fileEdits of edits.values()) fileEdits.sort((a, b) => a.start - b.start || a.end - b.end);
  return { edits, fixed };
}

export function hasSafeFix({ fixes }: Finding): boolean {
  return fixes.some(({ safety }) => safety === "safe");
}

export function hasFix(finding: Finding, allowsUnsafe: boolean): boolean {
  return allowsUnsafe ? finding.fixes.length > 0 : hasSafeFix(finding);
}

/** Applies one file's edits, as `mergeFixes` gives them. */
export function applyEdits(text: string, edits: readonly Edit[]): string {
  let result = "";
  let copiedUpTo = 0;
  for (const edit of edits) {
    result += text.slice(copiedUpTo, edit.start) + edit.text;
    copiedUpTo = edit.end;
  }
  return result + text.slice(copiedUpTo);
}

function areIdentical(a: Edit, b: Edit): boolean {
  return a.start === b.start && a.end === b.end && a.text === b.text;
}

/** Edits that only touch do not overlap; an insertion strictly inside a replacement does. */
function overlap(a: Edit, b: Edit): boolean {
  return a.start < b.end && b.start < a.end;
}
