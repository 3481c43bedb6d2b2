import { realpathSync, type Stats, statSync } from "node:fs";
import { posix, resolve, sep } from "node:path";
import { URI } from "vscode-uri";

const HEADER_EXTENSIONS = ["h", "hh", "hpp", "hxx", "h++", "cuh", "inl", "ipp", "tpp", "inc"];
export const SOURCE_EXTENSIONS: readonly string[] = ["cu", "c", "cc", "cpp", "cxx", "c++", "py", ...HEADER_EXTENSIONS];

const extensionOf = (path: string): string => posix.extname(path).slice(1).toLowerCase();

export function isSourceFile(path: string): boolean {
  return SOURCE_EXTENSIONS.includes(extensionOf(path));
}

export function isHeader(path: string): boolean {
  return HEADER_EXTENSIONS.includes(extensionOf(path));
}

export function isPython(path: string): boolean {
  return extensionOf(path) === "py";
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
    return statSync(path, { throwIfNoEntry: false });
  } catch {
    return undefined;
  }
}

/** The path with its symbolic links resolved, or as it is if it leads nowhere. */
export function realPath(path: string): string {
  try {
    return toSourcePath(realpathSync.native(path));
  } catch {
    return path;
  }
}
