import { structuredPatch, type StructuredPatchHunk } from "diff";
import { groupBy } from "../../../analysis/base/collections";
import { applyEdits } from "../../../fixes/edit/apply-edits";
import type { Fix } from "../../../fixes/fix";
import type { Positions } from "../../positions";
import { markup, prose, type Markup } from "./markup";
import { codeBlock, GAP, shortened } from "./path-view";

/** A fix as a diff of each file that it edits. */
export function fixView({ title, safety, edits }: Fix, positions: Positions, isOpen: boolean): Markup {
  const files = [...groupBy(edits, ({ path }) => path)].map(([path, ofFile]) => {
    const before = positions.text(path);
    const { hunks } = structuredPatch("", "", before, applyEdits(before, ofFile), "", "", { context: 2 });
    return codeBlock(
      path,
      hunks.map((hunk, index) => [index > 0 && GAP, hunkRows(hunk)]),
    );
  });
  return markup`<details class="fix"${isOpen && markup` open`}><summary><span class="tag ${safety}">${safety} fix</span> ${prose(title)}</summary>${files}</details>`;
}

/** Lines have the numbers that they have now, so an added one has none. */
function hunkRows({ oldStart, lines }: StructuredPatchHunk): Markup[] {
  let number = oldStart;
  return lines
    .filter((line) => !line.startsWith("\\"))
    .map((line) => {
      const kind = line.startsWith("+") ? "added" : line.startsWith("-") ? "removed" : "kept";
      return markup`<tr class="${kind}"><th>${kind !== "added" && number++}</th><td>${shortened(line.replace(/\r$/, ""))}</td></tr>`;
    });
}
