/** Finds the functions that may use an attribute or a global. A file is parsed only if its text says that it may. */
import { posix } from "node:path";
import type { PythonFunction } from "../../frontends/python/definitions";
import { moduleName } from "../../index/python-files";
import { isReleaseName } from "../../models/naming";
import type { ResourceKind } from "../../models/types";
import type { Project } from "../project";

/** A name that more files than this may mean is taken to be released by one of them. */
const MAX_FILES = 12;

type TextTest = (text: string) => boolean;

function anyWord(words: readonly string[]): string {
  return `\\b(?:${words.map((word) => word.replace(/\W/g, ".")).join("|")})\\b`;
}

/** The names of the classes, and of all in the project that derive from a class of such a name. */
export function withHeirs({ files }: Project, classes: readonly string[]): string[] {
  const names = new Set(classes);
  for (const name of names) {
    const heir = new RegExp(String.raw`\bclass\s+(\w+)\s*\([^)]*${anyWord([name])}`, "g");
    for (const path of files.python.all()) {
      const text = files.text.get(path) ?? "";
      if (text.includes(name)) for (const [, found = ""] of text.matchAll(heir)) names.add(found);
    }
  }
  return [...names];
}

export function isInstantiated({ files }: Project, name: string): boolean {
  const call = new RegExp(String.raw`(?<!\bclass\s+)${anyWord([name])}\(`);
  return files.python.all().some((path) => call.test(files.text.get(path) ?? ""));
}

/** Another file has to import the module, or the package that passes its names on. */
export function mayUseGlobal(name: string, path: string): TextTest {
  const source = anyWord([moduleName(path), posix.basename(posix.dirname(path))]);
  const imports = new RegExp(String.raw`(?:import\w*\s*\([^)]*|\b(?:from|import)\b.*)${source}|\bfrom[ \t]+\.+[ \t]`);
  const word = new RegExp(anyWord([name]));
  return (text) => word.test(text) && imports.test(text);
}

/**
 * A file that names neither the class nor its module may still be given an object of it, but not as `self`. What the
 * getter of a class with a `close` gives, a file would have to release on the spot.
 */
export function mayUseAttribute(
  name: string,
  path: string,
  classes: readonly string[],
  { release }: ResourceKind,
  isGetterOfClosed: boolean,
): TextTest {
  const [word, ofOther] = [new RegExp(anyWord([name])), new RegExp(String.raw`(?<!\bself)\.${name}\b`)];
  const knowsClass = new RegExp(anyWord([moduleName(path), ...classes]));
  const releasesIt = (line: string): boolean => word.test(line) && line.match(/\w+/g)?.some(isReleaseName) === true;
  return (text) =>
    word.test(text) &&
    (knowsClass.test(text) || (ofOther.test(text) && release.some((call) => text.includes(call.name)))) &&
    (!isGetterOfClosed || text.split("\n").some(releasesIt));
}

/** The functions that spell the name, in its own file, in that of `storer`, and in those that may mean the same. Undefined if they are too many. */
export function usersOf(
  { files, python }: Project,
  name: string,
  path: string,
  mayMean: TextTest,
  storer: PythonFunction,
): PythonFunction[] | undefined {
  const paths = files.python.all().filter((other) => other !== path && mayMean(files.text.get(other) ?? ""));
  if (paths.length > MAX_FILES) return undefined;
  return [...new Set([path, storer.span.path, ...paths])]
    .flatMap((file) => [...(python.readable(file)?.functions.values() ?? [])])
    .filter(({ isNested, mentions }) => !isNested && mentions.has(name));
}
