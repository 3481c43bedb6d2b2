import { hazardAtExit, isHeader, type FileContext } from "../../../analysis/api/database";
import { findGlobal, lex, type Token } from "../../../analysis/api/syntax";
import { layoutOf } from "../../../fixes/cpp/body";
import { insertion } from "../../../fixes/edit/editing";
import { includeStandard } from "../../../fixes/edit/includes";
import { standardNamespace } from "../../../fixes/edit/standard-names";
import type { Edit, Fix } from "../../../fixes/fix";
import { refuse, unlessRefused } from "../../../fixes/refusal";

/** What one use of the raw pointer needs in order to compile with a smart one. */
function adapt(path: string, tokens: readonly Token[], at: number): Edit[] {
  const word = (offset: number): string => tokens[at + offset]?.text ?? "";
  const [name, before, after] = [tokens[at] as Token, word(-1), word(1)];
  if (/^(?:\.|->|::|&|\+\+|--|delete)$/.test(before) || /^(?:\[|\+\+|--|[-+]=)$/.test(after))
    refuse("a use is not one of a pointer to one object");
  if (after === "=") {
    const end = tokens.find(({ text }, index) => index > at && text === ";");
    const value = tokens[at + 2];
    if (!/^(?:[;{})]|else)$/.test(before) || value?.text !== "new" || !end)
      refuse("it is given something that it may not own");
    return [{ path, start: name.end, end: value.start, text: ".reset(" }, insertion(path, end.start, ")")];
  }
  if (/^\w/.test(before) && !/^(?:return|else)$/.test(before)) refuse("another variable has its name");
  const isNullTest = /^[=!]=$/.test(after) && word(2) === "nullptr";
  const isCondition = before === "!" || (before === "(" && after === ")" && word(-2) === "if");
  return after === "->" || before === "*" || isNullTest || isCondition ? [] : [insertion(path, name.end, ".get()")];
}

/** Turns a raw pointer to an object into a `std::unique_ptr`. */
export function ownWithUniquePointer({ project, path, text }: FileContext, name: string): Fix[] {
  const layout = layoutOf(project, path);
  const global = project.symbols.global(name, path);
  const declaration = findGlobal(text, project.files.outline.get(path), name);
  // Other files may name it.
  if (!global?.isStatic || isHeader(path) || !declaration || global.type.indirections !== 1) return [];
  // The destructor would then run at exit, perhaps after CUDA has unloaded.
  if (hazardAtExit(project, { ...global.type, indirections: 0 }, { path, scope: [] })) return [];
  const { tokens: words, name: declared } = declaration;
  const at = words.indexOf(declared);
  const [storage, first, last, star, end] = [words[0], words[1], words[at - 2], words[at - 1], words.at(-1)];
  const initializer = words
    .slice(at + 1)
    .map((word) => word.text)
    .join("");
  if (storage?.text !== "static" || !first || !last || !end || star?.text !== "*") return [];
  if (
    !/^(?:=(?:nullptr|NULL|0))?$/.test(initializer) ||
    words.some((word) => /^(?:thread_local|volatile|inline)$/.test(word.text))
  )
    return [];
  const tokens = lex(text);
  if (tokens.some((token) => /^#\s*define/.test(token.text) && token.text.includes(name))) return [];
  const owner = `${standardNamespace(project, path)}::unique_ptr<${text.slice(first.start, last.end)}>`;
  const edits = unlessRefused(() => [
    ...includeStandard(project, layout, "memory", storage.start),
    { path, start: first.start, end: end.end, text: `${owner} ${name}` },
    ...tokens.flatMap((token, index) =>
      token.text === name && token.start > end.end ? adapt(path, tokens, index) : [],
    ),
  ]);
  // The object was never destroyed before, and something may still use it at exit.
  return edits ? [{ title: `Make \`${name}\` a std::unique_ptr`, safety: "unsafe", edits }] : [];
}
