import { haveSameItems } from "../../../base/memo";
import type { FieldOwner } from "../../../ir/cfg";
import { isCudaName, isHandleType } from "../../../models/lookup";
import { standardType } from "../../../models/standard";
import { baseName, namedType, PRIMITIVES, type Type } from "../../../syntax/declarators";
import type { ClassOutline } from "../../../syntax/outline-types";
import { insideOf, type Symbols, type Viewpoint } from "./symbols";

/** A type with its aliases replaced, and what kind of thing it is. */
export interface KnownType {
  readonly type: Type;
  /** Its class, also behind pointers. */
  readonly outline: ClassOutline | undefined;
  /** `plain` is a number, a handle or a C struct of a library; `foreign` is unresolved. */
  readonly category: "pointer" | "unique" | "shared" | "container" | "string" | "class" | "plain" | "foreign";
  /** Where the names in its template arguments are looked up. */
  readonly from: Viewpoint;
}

function categorize(type: Type, outline: ClassOutline | undefined): KnownType["category"] {
  const name = baseName(type);
  if (type.indirections > 0) return "pointer";
  if (outline) return "class";
  const { category } = standardType(type);
  if (category) return category === "tuple" ? "plain" : category;
  const isPlain = PRIMITIVES.has(name) || isCudaName(name) || name.endsWith("_t");
  return isPlain ? "plain" : "foreign";
}

export function isSmart(known: KnownType | undefined): boolean {
  return known?.category === "unique" || known?.category === "shared";
}

/** It is taken for the pointer that it is made from. */
export function isPointerView(known: KnownType | undefined): boolean {
  return known?.category === "container" && standardType(known.type).isView === true;
}

/** Integers as wide as a pointer are left out, as they may carry one. */
export function isNumber(known: KnownType | undefined): boolean {
  return (
    known?.category === "plain" &&
    /^(?:bool|char|short|int|unsigned|float|double|s?size_t|u?int(?:8|16|32)_t|dim3)$/.test(baseName(known.type))
  );
}

/** A pointer, or a library's name for one, as against the struct that such a handle points to. */
export function isHandle(known: KnownType | undefined): boolean {
  return known?.category === "pointer" || isHandleType(baseName(known?.type));
}

/** Whether a handle assigned to something of this type has found its owner. */
export function isOwning(known: KnownType | undefined): boolean {
  return isSmart(known) || known?.category === "class";
}

export class Types {
  /** Each use of a variable asks for its type. */
  private readonly known = new Map<Type, KnownType>();

  constructor(
    private readonly symbols: Symbols,
    private readonly viewpoint: Viewpoint,
  ) {}

  know(written: Type | undefined, from: Viewpoint = this.viewpoint): KnownType | undefined {
    if (!written || written.name.length === 0 || baseName(written) === "auto") return undefined;
    const earlier = this.known.get(written);
    if (earlier?.from.path === from.path && haveSameItems(earlier.from.scope, from.scope)) return earlier;
    const { type, outline } = PRIMITIVES.has(baseName(written))
      ? { type: written, outline: undefined }
      : this.symbols.resolve(written, from);
    const known = { type, outline, category: categorize(type, outline), from };
    this.known.set(written, known);
    return known;
  }

  named(names: readonly string[]): KnownType | undefined {
    return this.know(namedType(...names));
  }

  /** What `*x`, `x[i]` or `x->` reaches. */
  inner(known: KnownType | undefined): KnownType | undefined {
    if (known?.category === "pointer") return this.withIndirections(known, -1);
    if (!known || (known.category !== "container" && !isSmart(known))) return undefined;
    return this.know(known.type.templateArguments[Number(baseName(known.type).endsWith("map"))], known.from);
  }

  pointerTo(known: KnownType | undefined): KnownType | undefined {
    return known && this.withIndirections(known, 1);
  }

  field(object: KnownType | undefined, name: string): { owner: FieldOwner; type: KnownType | undefined } {
    if (object?.category === "plain")
      return { owner: "plain", type: isCudaName(baseName(object.type)) ? object : undefined };
    return this.member(object?.category === "class" ? object.outline : undefined, name);
  }

  member(outline: ClassOutline | undefined, name: string): { owner: FieldOwner; type: KnownType | undefined } {
    const field = outline && this.symbols.field(outline, name);
    return { owner: field?.owner, type: field && this.know(field.declared.type, insideOf(field.owner)) };
  }

  ofClass(outline: ClassOutline, type: Type): KnownType {
    return { type, outline, category: categorize(type, outline), from: this.viewpoint };
  }

  private withIndirections(known: KnownType, change: number): KnownType {
    const type = { ...known.type, indirections: known.type.indirections + change, isArray: false };
    return { ...known, type, category: categorize(type, known.outline) };
  }
}
