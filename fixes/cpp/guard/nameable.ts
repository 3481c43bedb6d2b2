/** Whether, and how, a function can name a type of its project. */
import type { Project } from "../../../analysis/api/database";
import { lex, type ClassOutline, type Include, type Span } from "../../../analysis/api/syntax";
import { conditionsAt, isCompiledWith } from "../../edit/conditionals";
import type { Body } from "../body";

/** How far ahead of a class's name its template head is looked for. */
const HEAD_LENGTH = 200;

/** The tokens of a stretch, with a space between each two. */
export function wordsIn({ files }: Project, span: Span | undefined): string {
  const tokens = span ? lex(files.text.get(span.path) ?? "", span) : [];
  return tokens.map(({ text }) => text).join(" ");
}

/** What stands between the angle brackets of `template <…> class`. Undefined if it is no template. */
export function templateHeadOf({ files }: Project, { nameSpan: { path, start } }: ClassOutline): string | undefined {
  const ahead = files.text.get(path)?.slice(Math.max(0, start - HEAD_LENGTH), start) ?? "";
  return /\btemplate\s*<([^;{}]*)>[^;{}<>]*$/.exec(ahead)?.[1]?.trim();
}

export function isPublicAt(project: Project, { nameSpan, body }: ClassOutline, offset: number): boolean {
  const ahead = wordsIn(project, { ...body, end: offset });
  const access = [...ahead.matchAll(/\b(public|protected|private) :/g)].at(-1)?.[1];
  const head = project.files.text.get(nameSpan.path)?.slice(Math.max(0, nameSpan.start - HEAD_LENGTH), nameSpan.start);
  return access ? access === "public" : /\bstruct\b[^;{}<>]*$/.test(head ?? "");
}

/** An include guard is the one condition that a header's contents may have. */
function isInEveryBuild(text: string, offset: number): boolean {
  const isGuard = (test: string): boolean =>
    new RegExp(`^\\s*#\\s*define\\s+${/\w+(?=\W*$)/.exec(test)?.[0]}\\s*$`, "m").test(text);
  return [...conditionsAt(text, offset)].every(([test, value]) => !value && isGuard(test));
}

/** The qualifier, such as `detail::`, of what a header or the function's own file declares at namespace level. */
export function qualifierFor(
  { project: { files }, layout, cfg: { outline } }: Body,
  { scope, nameSpan: { path, start } }: Pick<ClassOutline, "scope" | "nameSpan">,
): string | undefined {
  const text = files.text.get(path) ?? "";
  const isDeclared =
    path === layout.path
      ? start < outline.span.start && isCompiledWith(text, start, outline.span.start)
      : isInEveryBuild(text, start);
  const isNested = files.outline.get(path).classes.some(({ body }) => body.start < start && start < body.end);
  if (!isDeclared || isNested) return undefined;
  const shared = scope.findIndex((name, at) => outline.scope[at] !== name);
  const rest = shared < 0 ? [] : scope.slice(shared);
  // A namespace of the same name around the function would hide it.
  return rest.some((name) => outline.scope.includes(name)) ? undefined : rest.map((name) => `${name}::`).join("");
}

/** Those of one file that every build of the code at the offset of `path` has read by then. */
function includesBefore({ files }: Project, file: string, path: string, offset: number): Include[] {
  const text = files.text.get(file) ?? "";
  return files.directives
    .get(file)
    .includes.filter(({ span: { start } }) =>
      file === path ? start < offset && isCompiledWith(text, start, offset) : isInEveryBuild(text, start),
    );
}

/** The file, and the headers that it includes ahead of the offset in all its builds. */
export function filesInReach(project: Project, path: string, offset: number): Set<string> {
  const reached = new Set([path]);
  for (const file of reached) {
    const targets = includesBefore(project, file, path, offset).map(({ target }) =>
      target.replace(/^(?:\.\.?\/)+/, ""),
    );
    for (const header of project.files.direct.get(file))
      if (targets.some((target) => header.endsWith(`/${target}`))) reached.add(header);
  }
  return reached;
}

/** Those of `filesInReach`, whether or not their targets are in the project. */
export function includesInReach(project: Project, path: string, offset: number): Include[] {
  return [...filesInReach(project, path, offset)].flatMap((file) => includesBefore(project, file, path, offset));
}
