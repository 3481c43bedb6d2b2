import { existsSync } from "node:fs";
import { posix } from "node:path";
import { isWithin, toSourcePath } from "./paths";

export const CONFIGURATION_NAMES: readonly string[] = [
  "cuda-hygiene.json",
  "cuda-hygiene.jsonc",
  ".cuda-hygiene.json",
  ".cuda-hygiene.jsonc",
];

export function configurationsIn(folder: string): string[] {
  return CONFIGURATION_NAMES.map((name) => posix.join(folder, name)).filter((path) => existsSync(path));
}

/**
 * The project that a folder belongs to: the nearest folder upward with a configuration file or a repository, else the
 * innermost of the places that the user works in (the working directory, the editor's folders) that holds it, else the
 * folder itself.
 */
export function findProjectRoot(folder: string, workingFolders: readonly string[]): string {
  return findMarkedRoot(folder) ?? innermostHolder(workingFolders, folder) ?? folder;
}

export function innermostHolder(folders: readonly string[], path: string): string | undefined {
  return folders.filter((folder) => isWithin(folder, path)).sort((a, b) => b.length - a.length)[0];
}

/** The nearest folder upward with a configuration file or a repository. `above` asks the same of its parent. */
export function findMarkedRoot(folder: string, above: typeof findMarkedRoot = findMarkedRoot): string | undefined {
  if (existsSync(`${folder}/.git`) || configurationsIn(folder).length > 0) return folder;
  const parent = toSourcePath(folder, "..");
  return parent === folder ? undefined : above(parent);
}
