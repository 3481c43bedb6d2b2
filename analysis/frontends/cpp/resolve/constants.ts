/** The numbers that a project defines for itself, and that no build can change. */
import type { Files } from "../../../index/files";
import type { Macro } from "../../../syntax/directives";

/** No `#if` stands around the definition, other than an include guard. */
function isUnconditional(text: string, { name, span }: Macro): boolean {
  const directives = text.slice(0, span.start).match(/^[ \t]*#[ \t]*(?:if|endif|define).*/gm) ?? [];
  const guard = /ifndef\s+(\w+)/.exec(directives[0] ?? "")?.[1];
  const isGuarded = guard !== undefined && guard !== name && /define\s+(\w+)/.exec(directives[1] ?? "")?.[1] === guard;
  const depth = directives.reduce((sum, line) => sum + Number(/#\s*if/.test(line)) - Number(/#\s*endif/.test(line)), 0);
  return depth === Number(isGuarded);
}

/** Its value, if the macro is a whole number and the project's only definition of its name. */
export function fixedValueOf(files: Files, macro: Macro | undefined): number | undefined {
  const [only, ...rest] = macro && !macro.parameters ? macro.body : [];
  if (!macro || !only || rest.length > 0 || !/^(?:0|[1-9]\d*)$/.test(only.text)) return undefined;
  const { path } = macro.span;
  const isAlone =
    files.index.definers.get(macro.name).macro.every((file) => file === path) &&
    files.directives.get(path).macros.get(macro.name)?.length === 1;
  return isAlone && isUnconditional(files.text.get(path) ?? "", macro) ? Number(only.text) : undefined;
}
