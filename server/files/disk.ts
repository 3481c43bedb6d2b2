import { accessSync, constants, readFileSync, statSync } from "node:fs";
import writeFileAtomic from "write-file-atomic";
import { describeError, FileMistake } from "../errors";
import { decode, type DecodedFile, encode } from "./encoding";
import { tryStat } from "./paths";

/** Above any hand-written file. Larger ones are generated tables, which would cost seconds and hold no findings. */
const MAX_FILE_MIB = 10;
/** A baseline of half a million findings. */
const MAX_SETTINGS_MIB = 100;

export type ReadResult = DecodedFile | { readonly problem: string };

export function readSourceFile(path: string, maxMib = MAX_FILE_MIB): ReadResult {
  try {
    // Most places where an include might be hold nothing, and an exception for each is slow.
    const stats = statSync(path, { throwIfNoEntry: false });
    if (!stats) return { problem: "no such file or directory" };
    // Reading a named pipe would never end.
    if (!stats.isFile()) return { problem: "not a regular file" };
    if (stats.size > maxMib * 2 ** 20) return { problem: `larger than ${maxMib} MiB` };
    return decode(readFileSync(path)) ?? { problem: "binary, or not in a supported encoding" };
  } catch (error) {
    return { problem: describeError(error) };
  }
}

/** The text of a configuration or baseline file. Throws a `FileMistake`. */
export function readRequiredText(path: string): string {
  const file = readSourceFile(path, MAX_SETTINGS_MIB);
  if ("problem" in file) throw new FileMistake(path, file.problem);
  return file.text;
}

/** Differs after the file was written, replaced, added or deleted. */
export function fileStamp(path: string): string {
  const stats = tryStat(path);
  return stats ? `${stats.ino} ${stats.size} ${stats.mtimeMs} ${stats.ctimeMs}` : "";
}

/** An atomic write renames over the file, which would succeed on a read-only one. So ask first. */
export function whyNotWritable(path: string): string | undefined {
  try {
    accessSync(path, constants.W_OK);
    return undefined;
  } catch (error) {
    return describeError(error);
  }
}

/** Replaces the text atomically, keeping encoding, owner, permissions and symbolic links. Throws if it cannot. */
export function rewriteSourceFile(path: string, before: string, after: string): void {
  const current = readSourceFile(path);
  if ("problem" in current) throw new Error(current.problem);
  if (current.text !== before) throw new Error("it changed while it was being checked");
  writeFileAtomic.sync(path, encode(after, current.encoding));
}
