import type { Project } from "../../analysis/api/database";
import { lex, type Include, type Token } from "../../analysis/api/syntax";
import type { Edit } from "../fix";
import { refuse } from "../refusal";
import { isCompiledWith } from "./conditionals";
import { isFragment } from "./fragments";
import type { Layout } from "./layout";

function isStandard({ target, quoted }: Include): boolean {
  return !quoted && /^[a-z_]+$/.test(target);
}

const openings = new WeakMap<Layout, readonly Token[]>();

/** The directives at the top of the file, past the `module;` that must come before them, and the token after them. */
function openingOf(layout: Layout): readonly Token[] {
  const known = openings.get(layout);
  if (known) return known;
  const all = lex(layout.text);
  const tokens = all[0]?.text === "module" && all[1]?.text === ";" ? all.slice(2) : all;
  const opening = tokens.slice(0, tokens.findIndex(({ kind }) => kind !== "directive") + 1 || undefined);
  openings.set(layout, opening);
  return opening;
}

/** Makes a standard C++ header known at an offset: among its like, in alphabetical order. */
export function includeStandard(project: Project, layout: Layout, header: string, offset: number): Edit[] {
  const { text, path, lineEnd } = layout;
  const directive = `#include <${header}>`;
  const insert = (at: number, added: string): Edit[] => [{ path, start: at, end: at, text: added }];
  const above = project.files.directives
    .get(path)
    .includes.filter(({ span }) => span.end < offset && isCompiledWith(text, span.end, offset));
  if (above.some(({ target }) => target === header)) return [];
  if (isFragment(project, path)) refuse("the file may be included inside a namespace, a class or a function");

  // An include after the first code may stand inside a namespace or `extern "C"`.
  const tokens = openingOf(layout).filter(({ start }) => start < offset);
  const firstCode = tokens.find(({ kind }) => kind !== "directive")?.start ?? offset;
  const leading = above.filter(({ span }) => span.start < firstCode);
  // The least nested place serves all functions of the file, which then ask for the same edit.
  const depth = Math.min(...leading.map((include) => include.depth));
  const includes = leading.filter((include) => include.depth === depth);
  const standard = includes.filter(isStandard);
  const next = standard.find(({ target }) => target > header);
  if (next) return insert(layout.lineStart(next.span.start), directive + lineEnd);
  const last = standard.at(-1);
  if (last) return insert(last.span.end, lineEnd + directive);
  const system = includes.findLast(({ quoted }) => !quoted);
  const anchor = system ?? includes.at(-1);
  if (anchor) {
    const isFollowed = /^\s?\s#\s*include/.test(
      text.slice(anchor.span.end).replaceAll("\r\n", "\n").replace(/^\n\n/, "!"),
    );
    return insert(anchor.span.end, lineEnd + lineEnd + directive + (isFollowed ? lineEnd : ""));
  }
  if (/^(?:export\s+)?module\b/.test(text.slice(firstCode)) && lex(text, { end: firstCode }).length === 0)
    refuse("the module has no global fragment for an include");
  const guard = tokens.slice(0, 2).findLast((token) => /^#\s*(?:pragma\s+once|define\s+\w+\s*$)/.test(token.text));
  if (guard && guard.start < firstCode && isCompiledWith(text, guard.end, offset))
    return insert(guard.end, lineEnd + lineEnd + directive);
  const first = tokens[0]?.start ?? offset;
  // A comment directly above the first code belongs to it; one set apart is the file's heading.
  const heading = /^[^]*[\r\n][ \t]*(?:\r\n?|\n)/.exec(text.slice(0, first).replaceAll("\r\n", " \n"))?.[0].length ?? 0;
  const isInComment = lex(text, { end: first, only: "comment" }).some(
    ({ start, end }) => start < heading && heading < end,
  );
  if (!layout.startsLine(first)) refuse("there is no place for an include");
  return insert(isInComment ? layout.lineStart(first) : heading, directive + lineEnd + lineEnd);
}
