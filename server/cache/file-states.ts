/** The files that cached results were computed from, and which lookups a change to them answers differently. */
import { ANY_CHANGE, SEPARATOR } from "../../analysis/base/lookups";
import { languageOf } from "../../analysis/base/source";
import { keysIn, lookupsOfKey } from "../../analysis/index/name-index";
import { lookupsOfModule } from "../../analysis/index/python-files";
import type { FileState, ProjectFiles } from "../files/project-files";

/** By path: every listed file, and each other one that was looked for. */
export type FileStates = Map<string, FileState>;

/** `earlier` spares indexing the files that are as they were. So does the result, from then on. */
export function readFileStates(files: ProjectFiles, earlier: readonly FileStates[]): FileStates {
  const listed = new Set(files.list());
  const stateOf = (path: string): FileState => {
    const digest = files.digest(path);
    if (!listed.has(path)) return { digest };
    if (languageOf(files, path) === "python") return { digest, isModule: true };
    const known = [...earlier, files.knownStates]
      .map((states) => states?.get(path))
      .find((state) => state?.digest === digest && state.keys !== undefined);
    return { digest, keys: known?.keys ?? [...keysIn(path, files.skim(path))].join(SEPARATOR) };
  };
  const paths = new Set([...listed, ...earlier.flatMap((states) => [...states.keys()])]);
  const states = new Map([...paths].map((path) => [path, stateOf(path)]));
  files.knownStates = states;
  return states;
}

/** `after` has every path of `before`. */
export function changedLookups(before: FileStates, after: FileStates): Set<string> {
  const keysOf = (state: FileState | undefined): Set<string> => new Set(state?.keys?.split(SEPARATOR));
  const changed: string[][] = [];
  for (const [path, now] of after) {
    const then = before.get(path);
    // A file that was not looked for then concerns nobody, unless it is listed.
    if (then ? then.digest !== now.digest : isListed(now)) changed.push([path]);
    if (then?.isModule !== now.isModule) changed.push(lookupsOfModule(path));
    if (then?.keys === now.keys) continue;
    const [old, current] = [keysOf(then), keysOf(now)];
    for (const key of [...old, ...current]) if (old.has(key) !== current.has(key)) changed.push(lookupsOfKey(key));
  }
  return new Set(changed.length > 0 ? [ANY_CHANGE, ...changed.flat()] : []);
}

function isListed({ keys, isModule }: FileState): boolean {
  return keys !== undefined || isModule === true;
}
