import { createTwoFilesPatch, OMIT_HEADERS } from "diff";
import { encode, type Encoding } from "../files/encoding";
import { toDiskPath } from "../files/names";
import type { FileChange, Mark } from "../fixes/rounds";
import { displayPath } from "./locations";

/** A unified diff of the file's own bytes, so that `git apply` takes it. UTF-16, which no patch tool reads, is shown as UTF-8. */
export function formatDiff({ path, before, after, marks = [] }: FileChange, encoding: Encoding): Buffer {
  const bytesOf = (text: string): string =>
    (encoding.charset.startsWith("utf16") ? Buffer.from(text) : encode(text, encoding)).toString("latin1");
  const options = { context: 3, headerOptions: OMIT_HEADERS };
  const hunks = createTwoFilesPatch("", "", bytesOf(before), bytesOf(after), undefined, undefined, options);
  // The tab tells `patch` where a name with spaces ends.
  const name = displayPath(path).replace(/.* .*/, "$&\t");
  return Buffer.concat([
    Buffer.from(toDiskPath(`--- a/${name}\n+++ b/${name}\n`)),
    Buffer.from(withRules(hunks, after, marks), "latin1"),
  ]);
}

/** Names the fixes of each hunk at the end of its header, which patch tools take for a comment. */
function withRules(hunks: string, after: string, marks: readonly Mark[]): string {
  const placed = marks.map((mark) => ({ ...mark, line: after.slice(0, mark.offset).split("\n").length }));
  return hunks.replace(/^@@ -\S+ \+(\d+)(?:,(\d+))? @@$/gm, (header, first: string, count = "1") => {
    const inside = placed.filter(({ line }) => Number(first) <= line && line < Number(first) + Number(count));
    // A long edit, such as a try block, can reach into a hunk from above.
    const own =
      inside.length > 0
        ? inside
        : placed
            .filter(({ line }) => line < Number(first))
            .sort((a, b) => b.line - a.line)
            .slice(0, 1);
    return [header, [...new Set(own.map(({ rule, safety }) => `${rule} (${safety})`))].join(", ")].join(" ").trimEnd();
  });
}
