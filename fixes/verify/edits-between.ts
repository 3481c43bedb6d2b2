import { diffLines } from "diff";
import type { Edit } from "../fix";

/** One edit for each run of lines that differ. */
export function editsBetween(path: string, before: string, after: string): Edit[] {
  const edits: Edit[] = [];
  let offset = 0;
  for (const { added, removed, value } of diffLines(before, after)) {
    const start = offset;
    if (!added) offset += value.length;
    if (!added && !removed) continue;
    const open = edits.at(-1)?.end === start ? edits.pop() : undefined;
    edits.push({ path, start: open?.start ?? start, end: offset, text: (open?.text ?? "") + (added ? value : "") });
  }
  return edits;
}
