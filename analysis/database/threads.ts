/** What the names in a project tell of its threads. */
import { haveSameItems } from "../base/memo";
import { isSynchronisationName } from "../models/naming";
import { lex } from "../syntax/lexer";
import type { FunctionOutline } from "../syntax/outline-types";
import { someCaller } from "./callers";
import { perProject } from "./per-project";
import type { Project } from "./project";

const STARTS_THREAD = /\b(?:pthread_create|j?thread|async|CreateThread|\w*StartThread|omp\s+parallel)\b/;
const THREAD_START = /\b(?:pthread_create|j?thread(?:\s+\w+)?|CreateThread)\s*\(([^;{]*)/g;

/** Its code, without comments and strings. */
function bodyOf({ files }: Project, outline: FunctionOutline): string {
  return lex(files.textAround(outline), outline.body)
    .map(({ kind, text }) => (kind === "string" ? "" : text))
    .join(" ");
}

/** A caller must do so before its last call of `callee`. */
function synchronises(project: Project, outline: FunctionOutline, callee: FunctionOutline | undefined): boolean {
  const body = bodyOf(project, outline);
  const call = callee ? body.lastIndexOf(callee.name) : -1;
  // A `call_once` that is over covers nothing after it.
  const before = call < 0 ? body : body.slice(0, call).replace(/\w*once \([^;{]*;/g, "");
  return /omp\s+(?:single|master)/.test(before) || before.split(/\W+/).some(isSynchronisationName);
}

/** The function or a caller takes a lock, or runs it once; also if that cannot be told. */
export function mayBeSynchronised(project: Project, outline: FunctionOutline): boolean {
  const entries = threadEntriesOf(project, outline);
  // A lock that the starter of a thread holds does not cover the thread.
  if (entries.length > 0)
    return synchronises(project, outline, undefined) || entries.some((entry) => synchronises(project, entry, outline));
  return someCaller(project, outline, (caller, callee) => synchronises(project, caller, callee)) !== false;
}

/** It belongs to a program, not a library, and nothing on the way from `main` starts a thread. */
export function runsOnOneThread(project: Project, outline: FunctionOutline): boolean {
  const hasMain = project.files.functionsNamed(outline.span.path, "main").length > 0;
  const isInProgram = hasMain || someCaller(project, outline, ({ name }) => name === "main") !== false;
  const startsThread = (caller: FunctionOutline): boolean => STARTS_THREAD.test(bodyOf(project, caller));
  return isInProgram && someCaller(project, outline, startsThread) !== true;
}

const namesInThreadStarts = perProject(
  ({ files }, path: string) =>
    [...(files.text.get(path) ?? "").matchAll(THREAD_START)].flatMap(([, list = ""]) => list.split(/\W+/)),
  haveSameItems,
);

/** The functions of its file that threads start in, and that call it or are it. */
export function threadEntriesOf(project: Project, outline: FunctionOutline): readonly FunctionOutline[] {
  const { path } = outline.span;
  const started = namesInThreadStarts(project, path);
  return project.files.functionsWhere(
    path,
    (entry) => started.includes(entry.name) && (entry === outline || entry.mentions.has(outline.name)),
  );
}
