/** What `--watch` follows: all that a scan reads, and no build's output. */
import { posix } from "node:path";
import { cached } from "../collections";
import { FileMistake } from "../errors";
import { COMPILE_DATABASE_NAME, findCompileDatabase } from "../files/compile-database";
import { IgnoreRules } from "../files/gitignore";
import { isSourceFile, isWithin, toSourcePath, tryStat } from "../files/paths";
import { CONFIGURATION_NAMES, findProjectRoot } from "../files/root";
import { listProjectFiles, whyNotScanned } from "../files/scan";
import { Policy } from "../policy";
import { settingsFiles } from "./inputs";
import type { CheckOptions } from "./options";

const SETTINGS_NAMES = new Set([COMPILE_DATABASE_NAME, ".gitignore", ".gitmodules", ...CONFIGURATION_NAMES]);

export interface WatchedPaths {
  readonly starts: readonly string[];
  matters(path: string, isFolder: boolean): boolean;
}

export function watchedPaths(given: readonly string[], options: CheckOptions): WatchedPaths {
  const named = (given.length > 0 ? given : ["."]).map((path) => toSourcePath(path));
  const isFolder = (path: string): boolean => tryStat(path)?.isDirectory() === true;
  const rootOf = (path: string): string =>
    findProjectRoot(isFolder(path) ? path : posix.dirname(path), [toSourcePath(".")]);
  const roots = [...new Set(named.map(rootOf))];
  const projects = roots.map((root) => ({ root, policy: policyOf(root, options) }));
  const settings = [...settingsFiles(projects, options), ...roots.flatMap((root) => findCompileDatabase(root) ?? [])];
  // A folder that is named, or holds includes, is read even where git ignores it.
  const folders = [
    ...roots,
    ...named,
    ...projects.flatMap(({ policy }) => policy.configuration.settings.includePaths),
  ].filter(isFolder);

  const holders = new Set<string>();
  for (const path of [...named, ...folders, ...settings, ...roots.flatMap((root) => listProjectFiles(root).paths)]) {
    for (let folder = path; !holders.has(folder); folder = posix.dirname(folder)) holders.add(folder);
  }
  const isScanned = cached((folder: string) =>
    folders.some(
      (start) =>
        isWithin(start, folder) &&
        !IgnoreRules.at(start, posix.dirname(folder)).ignores(folder, "folder") &&
        !whyNotScanned(start, start, folder),
    ),
  );
  const starts = [...new Set([...folders, ...settings])];
  return {
    starts: starts.filter((path) => !folders.some((folder) => folder !== path && isWithin(folder, path))),
    matters(path, isFolder) {
      if (holders.has(path)) return true;
      const name = posix.basename(path);
      // An editor's lock and backup files are hidden ones with the source's extension.
      return isFolder ? isScanned(path) : SETTINGS_NAMES.has(name) || (isSourceFile(path) && !name.startsWith("."));
    },
  };
}

/** The check reports a mistake. Here it must not stop the watching, which is how its repair is noticed. */
function policyOf(root: string, { config }: CheckOptions): Policy {
  try {
    return Policy.load(root, { config: config && toSourcePath(config), baseline: false });
  } catch (error) {
    if (!(error instanceof FileMistake)) throw error;
    return new Policy({ root, configuration: {}, baseline: [] });
  }
}
