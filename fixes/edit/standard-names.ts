/** How a fix names the standard library, where another namespace may be called `std` too. */
import { perProject, type Project } from "../../analysis/api/database";
import { LIBCUDACXX } from "../../analysis/api/models";
import { lex } from "../../analysis/api/syntax";

/** A namespace's names from the outermost on, less the inline ones. */
type Namespace = readonly string[];

const DECLARES_STD = /\bnamespace\s+(?:\w+\s*::\s*)*std\s*[{=:]/;
const USES_NAMESPACE = /\busing\s+namespace\s+(?:::)?([\w:]+)\s*;/g;
const OPENS_BY_MACRO = /^[ \t]*[A-Z_\d]*(?:(?:BEGIN|OPEN)_NAMESPACE|NAMESPACE_(?:BEGIN|OPEN))/m;
const SPELLS_ROOTED = /(?<![\w>])::std::/;
const SPELLS_PLAIN = /(?<![\w:])std::/;

/** The namespaces to which the text gives a `std` of their own. */
function parentsOfStd(text: string): Namespace[] {
  const tokens = DECLARES_STD.test(text) ? lex(text) : [];
  const parents: Namespace[] = [];
  const open: Namespace[] = [];
  let head: string[] | undefined;
  tokens.forEach(({ kind, text: word }, at) => {
    if (word === "namespace") head = tokens[at - 1]?.text === "inline" ? undefined : [];
    else if (kind === "name") head?.push(word);
    if (!/^[{};=]$/.test(word)) return;
    if (word !== ";" && head?.includes("std")) parents.push([...open.flat(), ...head.slice(0, head.indexOf("std"))]);
    if (word === "{") open.push(head ?? []);
    if (word === "}") open.pop();
    head = undefined;
  });
  return parents.filter((parent) => parent.length > 0);
}

const namespacesIn = perProject(({ files }, path: string) => {
  const text = files.text.get(path) ?? "";
  return { withStd: parentsOfStd(text), used: [...text.matchAll(USES_NAMESPACE)].map(([, name]) => name) };
});

/** Where a plain `std` is wrong in a file. */
const hidersIn = perProject((project, path: string): readonly Namespace[] | "everywhere" => {
  const text = project.files.text.get(path) ?? "";
  // The outline does not know which namespace a macro opens, so the file's own spelling is all there is to go by.
  if (SPELLS_ROOTED.test(text) || (OPENS_BY_MACRO.test(text) && !SPELLS_PLAIN.test(text))) return "everywhere";
  const included = [...project.files.included.get(path)].map((file) => namespacesIn(project, file));
  const hiders = [LIBCUDACXX, ...included.flatMap(({ withStd }) => withStd)];
  const isUsed = (hider: Namespace): boolean =>
    included.some(({ used }) => used.some((name) => `::${hider.join("::")}`.endsWith(`::${name}`)));
  return hiders.some(isUsed) ? "everywhere" : hiders;
});

/** `std`, or `::std` where that could mean something else. With no scope, it holds for any place in the file. */
export function standardNamespace(project: Project, path: string, scope?: readonly string[]): string {
  const hiders = hidersIn(project, path);
  const mayBeInside = (hider: Namespace): boolean =>
    scope
      ? scope[0] === hider[0] && hider.every((name) => scope.includes(name))
      : new RegExp(`\\bnamespace\\s+${hider[0]}\\b`).test(project.files.text.get(path) ?? "");
  return hiders === "everywhere" || hiders.some(mayBeInside) ? "::std" : "std";
}
