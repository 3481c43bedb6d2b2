/** What the type of the place that holds a handle means for its release. */
import { inferredTypes, isNumber, type KnownType, type Place, type Value } from "../../../analysis/api/ir";
import { isAddressType, type ResourceKind } from "../../../analysis/api/models";
import { baseName } from "../../../analysis/api/syntax";
import { refuse } from "../../refusal";
import type { Body } from "../body";
import { declaredType } from "./holder";
import type { OwnershipRange } from "./ownership-range";
import { argumentsOf } from "./phrase";

function isWideInteger(name: string): boolean {
  return /^(?:long|size_t|u?int(?:64|ptr)_t)$/.test(name) || isAddressType(name);
}

export function typeOfPlace(body: Body, place: Place): KnownType | undefined {
  const { types } = body;
  const typeOf = (value: Value): KnownType | undefined =>
    value.kind === "read" ? typeOfPlace(body, value.place) : undefined;
  const declared = declaredType(body, place);
  switch (place.kind) {
    case "variable": {
      const { isReference } = place.variable;
      const own = types.know(declared) ?? inferredTypes.get(place.variable);
      const known = own && declared?.isConst ? { ...own, type: { ...own.type, isConst: true } } : own;
      return isReference ? types.pointerTo(known) : known;
    }
    case "global":
      return types.know(body.project.symbols.global(place.name, body.layout.path)?.type);
    case "pointee":
      return types.inner(typeOf(place.pointer));
    case "field":
      return types.know(declared) ?? types.member(typeOf(place.object)?.outline, place.name).type;
  }
}

/** As in `cudaMalloc((void**)&address, size)`. */
function isAcquiredThroughCast({ acquired: { node, argument }, holder }: OwnershipRange): boolean {
  const at = node.instruction.kind === "call" && argument ? node.instruction.arguments.indexOf(argument) : -1;
  return at >= 0 && holder.fill === node && /^(?:cast|call)_expression$/.test(argumentsOf(node)[at]?.type ?? "");
}

function typeOfHolder({ body, holder }: OwnershipRange): KnownType | undefined {
  return typeOfPlace(body, holder.place);
}

/** It does not tell `delete` what to destroy. */
export function isUntyped(known: KnownType | undefined): boolean {
  return known?.category === "plain" || (baseName(known?.type) === "void" && known?.type.indirections === 1);
}

/** `std::default_delete` cannot call a destructor that is private or protected. */
export function hasHiddenDestructor(ownership: OwnershipRange): boolean {
  const outline = typeOfHolder(ownership)?.outline;
  const text = outline && ownership.body.project.files.text.get(outline.body.path);
  const end = text?.indexOf(`~${outline?.name}`, outline?.body.start) ?? -1;
  if (!outline || !text || end < 0 || end > outline.body.end) return false;
  const access = text
    .slice(outline.body.start, end)
    .match(/\b(?:public|protected|private)(?=\s*:)/g)
    ?.at(-1);
  return access ? access !== "public" : !/\bstruct\s[^;{}]*$/.test(text.slice(0, outline.nameSpan.start).slice(-80));
}

/** For a release that takes the handle in that representation. */
export function needsCast(ownership: OwnershipRange, representation: ResourceKind["representation"]): boolean {
  const known = typeOfHolder(ownership);
  const isCast = isAcquiredThroughCast(ownership);
  const name = baseName(known?.type);
  if (representation !== "memory") {
    const isOtherKind = representation === "integer" ? known?.category === "pointer" : isWideInteger(name);
    return isCast || name === "void" || isOtherKind;
  }
  if (known?.category === "pointer") return known.type.isConst || known.type.isVolatile;
  if (isWideInteger(name)) return true;
  return isNumber(known) ? refuse("its variable only tells whether there is a handle") : isCast;
}
