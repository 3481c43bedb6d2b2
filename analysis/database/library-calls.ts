import { haveSameItems } from "../base/memo";
import type { Node } from "../ir/cfg";
import { cudaApiOf } from "../ir/search";
import { libraryFunction, listedFunction, type ApiFunction } from "../models/lookup";
import { hasCheckWord } from "../models/naming";
import { perProject } from "./per-project";
import type { Project } from "./project";

/** The libraries write their names in camel case, with at most a version or a type after an underscore. */
const LIBRARY_SPELLING = /^[a-z]+[A-Z][A-Za-z\d]{2,}(?:_v\d|_64|_\d+[a-z]+_\w+)?$/;

/** AMD's own libraries have no capitals at all. */
function isSpelledByLibrary(name: string): boolean {
  return LIBRARY_SPELLING.test(name) || (libraryFunction(name)?.library.isRocm === true && /^[a-z\d_]+$/.test(name));
}

const declaredIn = perProject(
  ({ files }, path: string): string[] =>
    files.spellsCudaCall.get(path)
      ? files.declarations.get(path).prototypes.flatMap(({ name }) => (isSpelledByLibrary(name) ? name : []))
      : [],
  haveSameItems,
);

const declaredInReach = perProject(
  (project, path: string) =>
    new Set([...project.files.included.get(path)].flatMap((file) => declaredIn(project, file))),
);

/** A call that surely returns a CUDA library's status. Projects give their own functions the same prefixes. */
export function statusCallOf(project: Project, node: Node): ApiFunction | undefined {
  const api = cudaApiOf(node);
  if (!api?.library.status) return undefined;
  if (listedFunction(api.name)) return api;
  if (!isSpelledByLibrary(api.name) || hasCheckWord(api.name)) return undefined;
  if (project.files.index.defines(api.name)) return undefined;
  return declaredInReach(project, node.span.path).has(api.name) ? undefined : api;
}
