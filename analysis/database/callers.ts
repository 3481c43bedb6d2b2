/** Finds by name the functions that may call a function. It errs on the side of too many. */
import areEqual from "fast-deep-equal/es6";
import { isHeader } from "../index/files";
import { keys } from "../index/name-index";
import type { FunctionOutline } from "../syntax/outline-types";
import { perProject } from "./per-project";
import type { Project } from "./project";

/** More files or callers than this are not searched: the answer is then unknown. */
const MAX_FILES = 400;
const MAX_CALLERS = 200;

/** A macro outside any function that is given only names, as in `REGISTER(blur, CUDA, blur_cuda)`. */
const REGISTRATION = /^[A-Z][A-Z\d_]*\s*\(([\w\s,:&]*)\)/gm;

/** The function's own folder, the files that declare it, and those that include it or a header that may declare it. */
function filesThatSee({ files }: Project, { name, span: { path }, isInternal }: FunctionOutline): Set<string> {
  if (isInternal && !isHeader(path)) return new Set([path]);
  const headers = [...files.included.get(path)].filter((file) => files.spells(file, name));
  const found = new Set([...headers, ...files.index.files(keys.prototype(name))]);
  for (const file of found)
    if (found.size <= MAX_FILES) for (const includer of files.includers.get(file)) found.add(includer);
  return new Set([...found, ...files.index.files(keys.folderOf(path))]);
}

const registrationsIn = perProject(
  ({ files }, path: string) =>
    [...(files.text.get(path) ?? "").matchAll(REGISTRATION)].map(([, names = ""]) => names.match(/\w+/g) ?? []),
  areEqual,
);

/** The functions that it is registered under, which call it through a table. */
function dispatchersOf(project: Project, path: string, name: string): FunctionOutline[] {
  const { files } = project;
  return registrationsIn(project, path)
    .flatMap((names: readonly string[]) => (names.includes(name) ? names.filter((other) => other !== name) : []))
    .flatMap((other) => files.index.definers.get(other).function.flatMap((file) => files.functionsNamed(file, other)));
}

const directCallers = perProject((project, callee: FunctionOutline): FunctionOutline[] | undefined => {
  const { files } = project;
  const name = callee.name.replace("~", "");
  const paths = filesThatSee(project, callee);
  // Nothing spells the call of an operator or a lambda.
  if (paths.size > MAX_FILES || /^operator|\W/.test(name)) return undefined;
  return [...paths]
    .filter((path) => files.spells(path, name))
    .flatMap((path) => {
      const macros = [...files.directives.get(path).macros.values()].flat();
      const names = [
        name,
        ...macros.filter(({ body }) => body.some(({ text }) => text === name)).map((macro) => macro.name),
      ];
      const mentioners = names.flatMap((one) => files.functionsMentioning(path, one));
      return [...new Set([...mentioners, ...dispatchersOf(project, path, name)])];
    });
});

/** Whether the function, or one that leads to it, passes the test. Undefined if not all of them can be found. */
export function someCaller(
  project: Project,
  callee: FunctionOutline,
  test: (outline: FunctionOutline, calls: FunctionOutline | undefined) => boolean,
): boolean | undefined {
  if (test(callee, undefined)) return true;
  const found = new Set([callee]);
  for (const outline of found) {
    const callers = outline.name === "main" ? [] : directCallers(project, outline);
    if (!callers || found.size > MAX_CALLERS) return undefined;
    if (callers.some((caller) => test(caller, outline))) return true;
    for (const caller of callers) found.add(caller);
  }
  return false;
}
