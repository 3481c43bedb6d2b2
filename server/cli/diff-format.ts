import { createTwoFilesPatch, OMIT_HEADERS } from "diff";
import { encode, type Encoding } from "../files/encoding";
import { toDiskPath } from "../files/names";
import type { FileChange } from "../fixes/rounds";
import { displayPath } from "./locations";

/** A unified diff of the file's own bytes, so that `git apply` takes it. UTF-16, which no patch tool reads, is shown as UTF-8. */
export function formatDiff({ path, before, after }: FileChange, encoding: Encoding): Buffer {
  const bytesOf = (text: string): string =>
    (encoding.charset.startsWith("utf16") ? Buffer.from(text) : encode(text, encoding)).toString("latin1");
  const options = { context: 3, headerOptions: OMIT_HEADERS };
  const hunks = createTwoFilesPatch("", "", bytesOf(before), bytesOf(after), undefined, undefined, options);
  // The tab tells `patch` where a name with spaces ends.
  const name = displayPath(path).replace(/.* .*/, "$&\t");
  return Buffer.concat([Buffer.from(toDiskPath(`--- a/${name}\n+++ b/${name}\n`)), Buffer.from(hunks, "latin1")]);
}
