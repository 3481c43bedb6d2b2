import type { Project } from "../../analysis/api/database";
import { groupBy } from "../../analysis/api/syntax";
import type { Fix } from "../fix";
import { applyEdits } from "./apply-edits";

/** How many lines the fix writes or indents anew. */
export function changedLines({ files }: Project, { edits }: Fix): number {
  let count = 0;
  for (const [path, ofFile] of groupBy(edits, (edit) => edit.path)) {
    const text = files.text.get(path) ?? "";
    const unmatched = groupBy(text.split(/\r\n?|\n/), (line) => line);
    for (const line of applyEdits(text, ofFile).split(/\r\n?|\n/))
      if (unmatched.get(line)?.pop() === undefined) count++;
  }
  return count;
}
