import { randomUUID } from "node:crypto";
import {
  accessSync,
  chmodSync,
  closeSync,
  constants,
  fsyncSync,
  ftruncateSync,
  openSync,
  readFileSync,
  renameSync,
  rmSync,
  statSync,
  writeFileSync,
  type PathLike,
} from "node:fs";
import { dirname, join } from "node:path";
import { describeError, FileMistake } from "../errors";
import { decode, encode, type DecodedFile } from "./encoding";
import { toDiskPath } from "./names";
import { realPath, tryStat } from "./paths";

/** Above any hand-written file. Larger ones are generated tables, which would cost seconds and hold no findings. */
const MAX_FILE_MIB = 10;
/** A baseline of half a million findings. */
const MAX_SETTINGS_MIB = 100;
const WRITE_BITS = 0o222;
const PERMISSION_BITS = 0o7777;

export type ReadResult = DecodedFile | { readonly problem: string };

export function readSourceFile(path: string, maxMib = MAX_FILE_MIB): ReadResult {
  try {
    // Most places where an include might be hold nothing, and an exception for each is slow.
    const stats = statSync(toDiskPath(path), { throwIfNoEntry: false });
    if (!stats) return { problem: "no such file or directory" };
    // Reading a named pipe would never end.
    if (!stats.isFile()) return { problem: "not a regular file" };
    if (stats.size > maxMib * 2 ** 20) return { problem: `larger than ${maxMib} MiB` };
    return (
      decode(readFileSync(toDiskPath(path))) ?? {
        problem: "binary or in an unsupported encoding, as it has a NUL byte",
      }
    );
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

/** Root may write to any file, and anyone may rename over one. So the mode decides first. */
export function whyNotWritable(path: string): string | undefined {
  try {
    if ((statSync(toDiskPath(path)).mode & WRITE_BITS) === 0) return "permission denied: the file is read-only";
    accessSync(toDiskPath(path), constants.W_OK);
    return undefined;
  } catch (error) {
    return describeError(error);
  }
}

/** Replaces the text, keeping encoding, owner, permissions, and symbolic and hard links. Throws if it cannot. */
export function rewriteSourceFile(path: string, before: string, after: string): void {
  const current = readSourceFile(path);
  if ("problem" in current) throw new Error(current.problem);
  // It was fixed under another of its names.
  if (current.text === after) return;
  if (current.text !== before) throw new Error("it changed while it was being checked");
  const obstacle = whyNotWritable(path);
  if (obstacle !== undefined) throw new Error(obstacle);
  replaceContent(realPath(path), encode(after, current.encoding));
}

/** Creates the file or replaces it. If that fails, what it held is still there. */
export function writeWholeFile(path: string, text: string): void {
  if (tryStat(path)) replaceContent(realPath(path), Buffer.from(text));
  else writeFileSync(toDiskPath(path), text);
}

/** Not write-file-atomic, whose synchronous form takes a short write for a whole one, and so cuts a file on a full disk. */
function replaceContent(name: string, bytes: Buffer): void {
  const copyName = join(dirname(name), `.cuda-hygiene-${randomUUID()}`);
  const [path, copy] = [toDiskPath(name), toDiskPath(copyName)];
  const original = statSync(path);
  let isDamaged = false;
  try {
    writeThrough(copy, "wx", bytes);
    const { uid, gid } = statSync(copy);
    // A rename is atomic, but would part the file from its other names, or give it another owner.
    if (original.nlink === 1 && original.uid === uid && original.gid === gid) {
      chmodSync(copy, original.mode & PERMISSION_BITS);
      renameSync(copy, path);
      return;
    }
    const oldBytes = readFileSync(path);
    try {
      writeThrough(path, "r+", bytes);
    } catch (error) {
      isDamaged = true;
      if (!readFileSync(path).equals(oldBytes)) writeThrough(path, "r+", oldBytes);
      isDamaged = false;
      throw error;
    }
  } catch (error) {
    if (!isDamaged) throw error;
    throw new Error(`${describeError(error)}; it is partly written, and its fixed text is in ${copyName}`, {
      cause: error,
    });
  } finally {
    if (!isDamaged) rmSync(copy, { force: true });
  }
}

/** Truncates last, so that the file keeps the space in which its old content can be put back. */
function writeThrough(path: PathLike, flags: "wx" | "r+", bytes: Buffer): void {
  const descriptor = openSync(path, flags, 0o600);
  try {
    writeFileSync(descriptor, bytes);
    ftruncateSync(descriptor, bytes.length);
    fsyncSync(descriptor);
  } finally {
    closeSync(descriptor);
  }
}
