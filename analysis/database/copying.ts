import { insideOf, type Viewpoint } from "../frontends/cpp/resolve/symbols";
import { isCudaName } from "../models/lookup";
import { looksLikeMacro } from "../models/words";
import { baseName, PRIMITIVES, type Type } from "../syntax/declarators";
import type { ClassOutline } from "../syntax/outline-types";
import type { Project } from "./project";

const COPYABLE_HOLDER = /^(?:vector|array|deque|list|pair|tuple|optional|(?:unordered_)?(?:map|set))$/;
const COPYABLE = /^(?:string|shared_ptr|weak_ptr|function)$|_t$/;
/** How many members deep a class is searched for something that cannot be copied. */
const MAX_NESTING = 4;

function isCopyable(project: Project, written: Type, from: Viewpoint, nesting: number): boolean {
  if (written.isReference || written.indirections > Number(written.isArray)) return true;
  const { type, outline } = project.symbols.resolve(written, from);
  const name = baseName(type);
  if (type.indirections > written.indirections) return true;
  if (nesting > MAX_NESTING) return false;
  if (outline) return hasImplicitCopy(project, outline, nesting + 1);
  if (COPYABLE_HOLDER.test(name))
    return type.templateArguments.every(
      (inner) => inner.name.length === 0 || isCopyable(project, inner, from, nesting + 1),
    );
  return PRIMITIVES.has(name) || isCudaName(name) || (COPYABLE.test(name) && !name.startsWith("atomic"));
}

/** Whether the compiler surely gives the class a copy constructor that copies its members one by one. */
export function hasImplicitCopy(project: Project, owner: ClassOutline, nesting = 0): boolean {
  const { path, start, end } = owner.body;
  const declaresCopy = owner.prototypes.some(({ name, parameters: [first], specifiers }) => {
    const takesOwnKind = baseName(first?.type) === owner.name && first?.type.indirections === 0;
    return (
      (takesOwnKind && (name === owner.name || name.startsWith("operator"))) ||
      specifiers.has("delete") ||
      looksLikeMacro(name)
    );
  });
  // A macro that is given the class's name may declare anything.
  const body = project.files.text.get(path)?.slice(start, end) ?? "";
  if (declaresCopy || /operator\s*=[^=]/.test(body) || body.includes(`(${owner.name})`)) return false;
  const parts = [...owner.bases, ...owner.fields.filter(({ isStatic }) => !isStatic).map(({ type }) => type)];
  return parts.every((type) => isCopyable(project, type, insideOf(owner), nesting));
}
