/** The names that a macro may expand to, told from all its definitions in the project. */
import { haveSameItems, type Dependencies, type Table } from "../../../base/memo";
import type { Files } from "../../../index/files";
import { isHostLibrary, libraryFunction } from "../../../models/lookup";

/** How many macros deep a name is looked for. */
export const MAX_MACRO_DEPTH = 6;

/** Stands for whatever `cuda##name` makes, which may be any call. */
export const PASTED_CALL = "cuda##";

function startsCalls(prefix: string): boolean {
  const library = libraryFunction(`${prefix}Malloc`)?.library;
  return library !== undefined && !isHostLibrary(library);
}

export function namesInMacros(files: Files, dependencies: Dependencies): Table<string, readonly string[]> {
  const inBodies = dependencies.lastingTable(
    "in macro",
    (name) => {
      const macros = files.index.definers
        .get(name)
        .macro.flatMap((path) => files.directives.get(path).macros.get(name) ?? []);
      const names = macros.flatMap(({ body, parameters = [] }) =>
        body.flatMap(({ kind, text }, at) => {
          if (kind !== "name" || parameters.includes(text)) return [];
          return body[at + 1]?.text === "##" && startsCalls(text) ? PASTED_CALL : text;
        }),
      );
      return [...new Set(names)];
    },
    haveSameItems,
  );
  return dependencies.table((name) => {
    const found = new Set<string>();
    let last = [name];
    for (let depth = 0; depth < MAX_MACRO_DEPTH; depth++) {
      last = last.flatMap((outer) => (files.index.defines(outer) ? inBodies.get(outer) : []));
      last = last.filter((inner) => found.size < found.add(inner).size);
    }
    return [...found];
  }, haveSameItems);
}
