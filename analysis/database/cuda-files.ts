/** Most files of a large project have nothing to do with CUDA. Their words alone tell so, which spares their outlines. */
import { keys } from "../index/name-index";
import { STREAM_TYPE_TEXT } from "../models/default-stream";
import { SHARED_SIZE_FIELDS } from "../models/usage";
import type { Declared } from "../syntax/declarators";
import { someName } from "../syntax/lexer";
import { readGlobals } from "../syntax/outline";
import { lastingPerProject } from "./per-project";
import type { Project } from "./project";

/** Any CUDA call, however far away, can be a fault in these. */
const MUST_NOT_THROW = /~\s*\w+\s*[(<]|noexcept/;
const DESTRUCTOR = /~\s*(\w+)\s*\(/g;

const isNearCuda = lastingPerProject(
  "near CUDA",
  (project, name) => project.relevance.mayMatter.get(name) || project.relevance.mayHave("calls", [name]),
);

/** Whether one of the file's functions or macros can have a finding. */
export const touchesCuda = lastingPerProject("touches CUDA", (project, path) => {
  const { files, relevance } = project;
  if (!project.prefilters || files.spellsCuda.get(path)) return true;
  const text = files.text.get(path) ?? "";
  if (STREAM_TYPE_TEXT.test(text) || [...SHARED_SIZE_FIELDS.keys()].some((field) => text.includes(field))) return true;
  return MUST_NOT_THROW.test(text)
    ? someName(text, (name) => isNearCuda(project, name))
    : someName(text, (name) => relevance.mayMatter.get(name));
});

/** Whether the file may declare a class whose destructor, wherever that is defined, releases something of CUDA's. */
export function mayDeclareOwner(project: Project, path: string): boolean {
  const { files } = project;
  const isNear = ([, name]: RegExpMatchArray): boolean =>
    files.index.files(keys.function(`${name}::~${name}`)).some((file) => touchesCuda(project, file));
  return touchesCuda(project, path) || [...(files.text.get(path) ?? "").matchAll(DESTRUCTOR)].some(isNear);
}

/** The file's globals, which need no more than a glance at one that does not touch CUDA. */
export function globalsIn(project: Project, path: string): readonly Declared[] {
  const { files } = project;
  return touchesCuda(project, path) ? files.outline.get(path).globals : readGlobals(path, files.text.get(path) ?? "");
}
