/** Whether, and how, a function can name a type of its project. */
import type { Project } from "../../../analysis/api/database";
import { lex, type ClassOutline, type Span } from "../../../analysis/api/syntax";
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

/** The function's own file, and the headers that it includes ahead of the function in all its builds. */
export function filesInReach({ project: { files }, layout: { path, text }, cfg: { outline } }: Body): Set<string> {
  const reached = new Set([path]);
  for (const file of reached) {
    const holds = (offset: number): boolean =>
      file === path
        ? offset < outline.span.start && isCompiledWith(text, offset, outline.span.start)
        : isInEveryBuild(files.text.get(file) ?? "", offset);
    const { includes } = files.directives.get(file);
    for (const header of files.direct.get(file)) {
      const names = ({ target }: (typeof includes)[number]): boolean =>
        header.endsWith(`/${target.replace(/^(?:\.\.?\/)+/, "")}`);
      if (!reached.has(header) && includes.some((one) => names(one) && holds(one.span.start))) reached.add(header);
    }
  }
  return reached;
}
