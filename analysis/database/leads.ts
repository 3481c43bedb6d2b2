/** Tells from names alone whether a function or macro may come to make a certain call. */
import { remembering } from "../base/remember";
import { wellKnownMacro } from "../frontends/cpp/resolve/well-known-macros";
import { isHostLibrary, libraryFunction, listedFunction } from "../models/lookup";
import { LAST_ERROR_READERS } from "../models/usage";
import { perProject } from "./per-project";
import type { Project } from "./project";

/** A name that more files than this use CUDA to define, such as `init`, says nothing by itself. */
const MAX_DEFINING_FILES = 24;

type Question = (project: Project, names: Iterable<string>) => boolean;

/** What a check of the last error is called, where its definition is unresolved. */
export const LAST_ERROR_CHECK = /last\w*err|(?:launch|kernel)\w*check|check\w*(?:launch|kernel)/i;

const mentionedBy = perProject((project, name: string): readonly string[] => {
  const names = project.files.namesInDefinitions(name, (all) => {
    const paths = all.filter((path) => project.files.spellsCuda.get(path));
    return paths.length > MAX_DEFINING_FILES ? [] : paths;
  });
  for (const { text } of wellKnownMacro(name)?.body ?? []) names.add(text);
  return [...names];
});

/** Whether one of the names is a goal, or is defined with at most `distance` definitions between it and one. */
function leadsTo(isGoal: (name: string) => boolean, distance: number): Question {
  const nearer = distance > 0 ? leadsTo(isGoal, distance - 1) : undefined;
  const leads = perProject((project, name: string) => nearer?.(project, mentionedBy(project, name)) ?? false);
  return (project, names) => {
    for (const name of names) {
      if (isGoal(name)) return true;
      if (nearer && (project.files.index.defines(name) || wellKnownMacro(name)) && leads(project, name)) return true;
    }
    return false;
  };
}

export const leadsToCudaCall = leadsTo((name) => {
  const library = libraryFunction(name)?.library;
  return library !== undefined && !isHostLibrary(library) && !name.endsWith("_t");
}, 2);

export const leadsToCudaRelease = leadsTo((name) => {
  const api = listedFunction(name);
  return api !== undefined && !isHostLibrary(api.library) && api.releases.length > 0;
}, 2);

export const leadsToLastError = leadsTo(
  remembering((name) => LAST_ERROR_READERS.has(name) || LAST_ERROR_CHECK.test(name)),
  2,
);
