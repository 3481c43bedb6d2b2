import { existsSync } from "node:fs";
import { isWithin, toSourcePath } from "./paths";

/**
 * The project that a folder belongs to: its repository, else the innermost of the places that the user works in
 * (the working directory, the editor's folders) that holds it, else the folder itself.
 */
export function findProjectRoot(folder: string, workingFolders: readonly string[]): string {
  const holders = workingFolders.filter((candidate) => isWithin(candidate, folder));
  return findRepository(folder) ?? holders.sort((a, b) => b.length - a.length)[0] ?? folder;
}

function findRepository(folder: string): string | undefined {
  if (existsSync(`${folder}/.git`)) return folder;
  const parent = toSourcePath(folder, "..");
  return parent === folder ? undefined : findRepository(parent);
}
