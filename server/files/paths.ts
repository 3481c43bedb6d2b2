import { realpathSync, type Stats, statSync } from "node:fs";
import { posix, resolve, sep } from "node:path";
import { URI } from "vscode-uri";
import type { Language } from "../../analysis/base/source";
import { decodeName, encodePath, hasRawBytes, toDiskPath } from "./names";

const HEADER_EXTENSIONS = ["h", "hh", "hpp", "hxx", "h++", "cuh", "inl", "ipp", "tpp", "tcc", "txx", "icc", "inc"];
export const SOURCE_EXTENSIONS: readonly string[] = [
  "cu",
  "cu.in",
  "hip",
  "c",
  "cc",
  "cpp",
  "cxx",
  "c++",
  "cppm",
  "ixx",
  "py",
  ...HEADER_EXTENSIONS,
];

/** A build's template has two, as in `cu.in`. */
function extensionOf(path: string): string {
  const last = posix.extname(path).slice(1).toLowerCase();
  return last === "in" ? `${extensionOf(path.slice(0, -".in".length))}.in` : last;
}

export function isSourceFile(path: string): boolean {
  return SOURCE_EXTENSIONS.includes(extensionOf(path));
}

export function isHeader(path: string): boolean {
  return HEADER_EXTENSIONS.includes(extensionOf(path));
}

/** Undefined for C and C++, which an extension does not always tell apart. */
export function languageByName(path: string): Language | undefined {
  return extensionOf(path) === "py" ? "python" : undefined;
}

/** The one spelling that the analysis knows a file by: absolute, forward slashes, upper-case drive letter. */
export function toSourcePath(...segments: string[]): string {
  return resolve(...segments)
    .replaceAll(sep, "/")
    .replace(/^[a-z]:/, (drive) => drive.toUpperCase());
}

/** The path of a `file:` URI. */
export function filePathOf(uri: string): string | undefined {
  const parsed = URI.parse(uri);
  return parsed.scheme === "file" ? toSourcePath(parsed.fsPath) : undefined;
}

export function fileUriOf(path: string): string {
  return hasRawBytes(path) ? `file://${encodePath(path)}` : URI.file(path).toString();
}

/** Whether the path is the folder itself or lies below it. */
export function isWithin(folder: string, path: string): boolean {
  return path === folder || path.startsWith(folder.endsWith("/") ? folder : `${folder}/`);
}

/** The name of a path within a folder that holds it. */
export function pathFrom(folder: string, path: string): string {
  return path.slice(folder.length).replace(/^\//, "");
}

/** What a path leads to, or undefined if it leads nowhere, for whatever reason. */
export function tryStat(path: string): Stats | undefined {
  try {
    return statSync(toDiskPath(path), { throwIfNoEntry: false });
  } catch {
    return undefined;
  }
}

/** The path with its symbolic links resolved, or as it is if it leads nowhere. */
export function realPath(path: string): string {
  try {
    return toSourcePath(decodeName(realpathSync.native(toDiskPath(path), "buffer")));
  } catch {
    return path;
  }
}
