/** Whether the objects of a class are copied. */
import type { Project } from "../../../analysis/api/database";
import { insideOf } from "../../../analysis/api/ir";
import { baseName, lex, type ClassOutline, type Prototype, type Token } from "../../../analysis/api/syntax";

/** A class that more files than this name is in wide use, also outside the project. */
const MAX_USERS = 8;

/** How many bases deep a class is searched for what forbids its copies. */
const MAX_BASES = 4;

/** The constructors and assignments that copy or move it. */
export function copiersOf(owner: ClassOutline): Prototype[] {
  return owner.prototypes.filter(({ name, parameters: [first] }) => {
    const takesOwnKind = baseName(first?.type) === owner.name && first?.type.indirections === 0;
    return takesOwnKind && (name === owner.name || /^operator ?=?$/.test(name));
  });
}

export function hasMoveOnlyField({ fields }: ClassOutline): boolean {
  return fields.some(
    ({ type, isStatic }) =>
      !isStatic &&
      !type.isReference &&
      type.indirections === 0 &&
      /^(?:unique_ptr|mutex|atomic|thread)$/.test(baseName(type)),
  );
}

/** Neither by construction nor by assignment. */
export function isNotCopyable(project: Project, owner: ClassOutline, depth = MAX_BASES): boolean {
  const copiers = copiersOf(owner);
  if (copiers.some(({ specifiers }) => !specifiers.has("delete"))) return false;
  const forbids = (base: ClassOutline | undefined): boolean =>
    base !== undefined && isNotCopyable(project, base, depth - 1);
  return (
    new Set(copiers.map(({ name }) => name === owner.name)).size === 2 ||
    hasMoveOnlyField(owner) ||
    (depth > 0 && owner.bases.some((base) => forbids(project.symbols.resolve(base, insideOf(owner)).outline)))
  );
}

/** After its declaration, the variable is only asked for members or called. */
function staysInPlace(tokens: readonly Token[], declared: number, end: number): boolean {
  return tokens.every(
    ({ text, start }, at) =>
      at <= declared || start >= end || text !== tokens[declared]?.text || /^[.(]$/.test(tokens[at + 1]?.text ?? ""),
  );
}

/** Its objects are all locals that stay where they are, so forbidding copies breaks no code of the project. */
export function isNeverCopied({ files, ownership }: Project, owner: ClassOutline): boolean {
  const { name, body } = owner;
  const users = ownership.audience.get(body.path).filter((path) => files.spells(path, name));
  let locals = 0;
  const isHarmless = (path: string, tokens: readonly Token[], at: number): boolean => {
    const { start } = tokens[at] as Token;
    const [previous, next, after] = [-1, 1, 2].map((step) => tokens[at + step]);
    if (next?.text === "::" || previous?.text === "~" || (path === body.path && start === owner.nameSpan.start))
      return true;
    const user = files.outline.get(path).functions.find((one) => one.body.start < start && start < one.body.end);
    // Outside any body, this declares a constructor.
    if (!user)
      return (
        next?.text === "(" &&
        (previous?.text === "::" || (path === body.path && body.start < start && start < body.end))
      );
    locals++;
    return next?.kind === "name" && /^[;({]$/.test(after?.text ?? "") && staysInPlace(tokens, at + 1, user.body.end);
  };
  const isHarmlessIn = (path: string): boolean => {
    const tokens = lex(files.text.get(path) ?? "", { insideDirective: true });
    return tokens.every((token, at) =>
      token.text === name
        ? isHarmless(path, tokens, at)
        : token.text !== "this" || path !== body.path || tokens[at - 1]?.text !== "*",
    );
  };
  const hasConstructor = owner.prototypes.some((prototype) => prototype.name === name);
  return hasConstructor && users.length <= MAX_USERS && users.every(isHarmlessIn) && locals > 0;
}
