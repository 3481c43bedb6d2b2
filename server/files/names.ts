/**
 * On Linux a file's name is any bytes. In a name that is not UTF-8, each byte above ASCII is held as a lone surrogate,
 * as Python does, so that the string leads back to the file.
 */
import { isUtf8 } from "node:buffer";
import { readdirSync } from "node:fs";

const SURROGATE_OFFSET = 0xdc00;
const RAW_BYTE = /([\udc80-\udcff])/u;
const REPLACEMENT = "\ufffd";

/** For one name, or a path. */
export function decodeName(bytes: Buffer): string {
  if (isUtf8(bytes)) return bytes.toString();
  const escape = (byte: string): string => String.fromCharCode(SURROGATE_OFFSET + byte.charCodeAt(0));
  return bytes.toString("latin1").replace(/[^/\0]+/g, (name) => {
    const own = Buffer.from(name, "latin1");
    return isUtf8(own) ? own.toString() : name.replace(/[\x80-\xff]/g, escape);
  });
}

export function hasRawBytes(path: string): boolean {
  return RAW_BYTE.test(path);
}

/** What `node:fs` must be given for the path. */
export function toDiskPath(path: string): string | Buffer {
  if (!hasRawBytes(path)) return path;
  const pieces = path.split(RAW_BYTE);
  return Buffer.concat(pieces.map((piece, at) => (at % 2 === 1 ? Buffer.of(byteOf(piece)) : Buffer.from(piece))));
}

/** For a URI. */
export function encodePath(path: string): string {
  return path.replace(/[^/]/gu, (character) =>
    hasRawBytes(character) ? `%${byteOf(character).toString(16).toUpperCase()}` : encodeURIComponent(character),
  );
}

function byteOf(surrogate: string): number {
  return surrogate.charCodeAt(0) - SURROGATE_OFFSET;
}

/** Node.js replaces such bytes in a command's arguments. This gives the path that reads so, if just one does. */
export function restoreName(argument: string): string {
  const mark = argument.lastIndexOf(REPLACEMENT);
  if (mark < 0) return argument;
  const start = argument.lastIndexOf("/", mark) + 1;
  const [name = "", ...below] = argument.slice(start).split("/");
  const folder = restoreName(argument.slice(0, start));
  try {
    const [only, ...others] = readdirSync(toDiskPath(folder || "."), "buffer").filter(
      (bytes) => bytes.toString() === name,
    );
    return only && others.length === 0 ? [folder + decodeName(only), ...below].join("/") : argument;
  } catch {
    return argument;
  }
}
