/** The code that names a private member. */
import type { Project } from "../../../analysis/api/database";
import { lex, type ClassOutline, type FunctionOutline, type Span } from "../../../analysis/api/syntax";
import { refuse } from "../../refusal";

export function methodsOf({ symbols }: Project, owner: ClassOutline): FunctionOutline[] {
  return [...new Set(owner.prototypes.map(({ name }) => name))].flatMap((name) => symbols.definitions(owner, name));
}

function requireAllDefined(owner: ClassOutline, methods: readonly FunctionOutline[], text: string): void {
  const isPure = (name: string): boolean => new RegExp(`\\b${name}\\s*\\([^;{}]*\\)[\\w\\s]*=\\s*0\\s*;`).test(text);
  const needed = owner.prototypes.filter(
    ({ name, specifiers }) =>
      !specifiers.has("delete") && !specifiers.has("default") && !(/^\w+$/.test(name) && isPure(name)),
  );
  const count = (all: readonly { readonly name: string }[], name: string): number =>
    all.filter((one) => one.name === name).length;
  if (needed.some(({ name }) => count(methods, name) < count(needed, name))) refuse("a method is not in view");
}

/** The methods that name it. Refuses if anything else may, apart from the declaration at `declared`. */
export function usersOf(project: Project, owner: ClassOutline, member: string, declared: number): FunctionOutline[] {
  const { files, ownership } = project;
  const { body } = owner;
  const methods = methodsOf(project, owner);
  requireAllDefined(owner, methods, files.text.get(body.path)?.slice(body.start, body.end) ?? "");
  const paths = new Set([...ownership.audience.get(body.path), ...methods.map(({ span }) => span.path)]);
  for (const path of [...paths].filter((one) => files.spells(one, member))) {
    const { functions, classes } = files.outline.get(path);
    const tokens = lex(files.text.get(path) ?? "");
    tokens.forEach(({ kind, text, start }) => {
      if (kind === "directive" && text.split(/\W+/).includes(member)) refuse("a macro may name it");
      const holds = (span: Span): boolean => span.path === path && span.start <= start && start < span.end;
      if (text !== member || (path === body.path && start === declared) || methods.some(({ span }) => holds(span)))
        return;
      const isNamesake =
        !holds(body) &&
        (classes.some((other) => holds(other.body) && !other.scope.includes(owner.name)) ||
          functions.some(({ span, scope }) => holds(span) && !scope.includes(owner.name)));
      if (!isNamesake) refuse("code that was not read may name it");
    });
  }
  return methods.filter(({ span }) =>
    files.text.get(span.path)?.slice(span.start, span.end).split(/\W+/).includes(member),
  );
}
