/** Files that are included in the middle of another, where a standard header must not be. */
import { fileName, isHeader, perProject, type Project } from "../../analysis/api/database";
import { looksLikeMacro } from "../../analysis/api/models";
import { lex } from "../../analysis/api/syntax";

const HAS_INCLUDE_GUARD =
  /^[ \t]*#[ \t]*(?:pragma[ \t]+once|if(?:ndef|[ \t]*![ \t]*defined)\W+(\w+)\W+define[ \t]+\1\b)/m;

/** The names of the files that it includes inside braces, or after a macro that opens a namespace. */
const includedInside = perProject(({ files }, path: string): ReadonlySet<string> => {
  const names = new Set<string>();
  let depth = 0;
  for (const { kind, text } of lex(files.text.get(path) ?? "")) {
    const target = kind === "directive" ? /^#\s*include\s*["<]([^">]*)/.exec(text)?.[1] : undefined;
    if (target !== undefined && depth > 0) names.add(fileName(target.replaceAll("\\", "/")));
    const isNamespaceMacro = looksLikeMacro(text) && /NAMESPACE|EXTERN_C/.test(text);
    if (text === "{" || (isNamespaceMacro && /BEGIN|OPEN/.test(text))) depth++;
    else if (text === "}" || (isNamespaceMacro && /END|CLOSE/.test(text))) depth--;
  }
  return names;
});

export function isFragment(project: Project, path: string): boolean {
  const { files } = project;
  const isIncludedInside = (file: string): boolean =>
    files.includers.get(file).some((includer) => includedInside(project, includer).has(fileName(file)));
  if (project.ownership.audience.get(path).some(isIncludedInside)) return true;
  // With no includer found, only a guard or includes of its own show that a file stands by itself.
  const standsAlone =
    files.directives.get(path).includes.length > 0 || HAS_INCLUDE_GUARD.test(files.text.get(path) ?? "");
  return isHeader(path) && files.includers.get(path).length === 0 && !standsAlone;
}
