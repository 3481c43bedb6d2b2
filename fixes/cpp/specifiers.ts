/** What the head of a function may say in some build, where macros spell it. */
import { perProject, type Project } from "../../analysis/api/database";
import { looksLikeMacro } from "../../analysis/api/models";
import { lex, namesIn, type FunctionOutline } from "../../analysis/api/syntax";

export interface Specifiers {
  readonly words: ReadonlySet<string>;
  /** One of them is a macro whose definition was not found, and which may stand for any other. */
  readonly hasUnresolved: boolean;
}

/** The names in all definitions of a macro, those for the device and for other vendors too. */
const namesInMacro = perProject(({ files }, macro: string): string[] =>
  files.index.definers.get(macro).macro.flatMap((path) =>
    lex(files.text.get(path) ?? "", { only: "directive" })
      .filter(({ text }) => /^#\s*define\s+(\w+)/.exec(text)?.[1] === macro)
      .flatMap(({ text }) => [...namesIn(lex(text, { insideDirective: true }).slice(3))]),
  ),
);

export function expandSpecifiers(project: Project, written: Iterable<string>): Specifiers {
  const words = new Set(written);
  for (const word of words) for (const inner of namesInMacro(project, word)) words.add(inner);
  const isUnresolved = (word: string): boolean =>
    looksLikeMacro(word) && project.files.index.definers.get(word).macro.length === 0;
  return { words, hasUnresolved: [...words].some(isUnresolved) };
}

/** Those of its definition, and of its declarations in its class and in the headers that its file includes itself. */
export function specifiersOf(project: Project, outline: FunctionOutline): Specifiers {
  const { files, symbols } = project;
  const { name, span, returnType } = outline;
  const prototypes =
    symbols.ownerOf(outline)?.prototypes.filter((prototype) => prototype.name === name) ??
    [span.path, ...files.direct.get(span.path)].flatMap((path) =>
      files.spells(path, name) ? symbols.prototypes(name, path) : [],
    );
  const written = [outline, ...prototypes].flatMap(({ specifiers }) => [...specifiers]);
  return expandSpecifiers(
    project,
    written.filter((word) => !returnType.name.includes(word)),
  );
}
