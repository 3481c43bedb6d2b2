/** What the type of the place that holds a handle means for its release. */
import type { ResourceKind } from "../../../analysis/catalog/types";
import type { Place, Value } from "../../../analysis/flow/graph";
import { inferredTypes } from "../../../analysis/flow/lower-expression";
import { isNumber, type KnownType } from "../../../analysis/flow/types";
import { baseName } from "../../../analysis/syntax/declarators";
import type { Body } from "../body";
import { refuse } from "../refusal";
import type { Course } from "./course";
import { declaredType } from "./holder";
import { argumentsOf } from "./phrase";

const WIDE_INTEGER = /^(?:long|size_t|u?int(?:64|ptr)_t|CUdeviceptr)$/;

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
function isAcquiredThroughCast({ acquired: { node, argument }, holder }: Course): boolean {
  const at = node.instruction.kind === "call" && argument ? node.instruction.arguments.indexOf(argument) : -1;
  return at >= 0 && holder.fill === node && /^(?:cast|call)_expression$/.test(argumentsOf(node)[at]?.type ?? "");
}

function typeOfHolder({ body, holder }: Course): KnownType | undefined {
  return typeOfPlace(body, holder.place);
}

/** It does not tell `delete` what to destroy. */
export function isUntyped(known: KnownType | undefined): boolean {
  return known?.category === "plain" || (baseName(known?.type) === "void" && known?.type.indirections === 1);
}

/** `std::default_delete` cannot call a destructor that is private or protected. */
export function hasHiddenDestructor(course: Course): boolean {
  const outline = typeOfHolder(course)?.outline;
  const text = outline && course.body.project.files.text.get(outline.body.path);
  const end = text?.indexOf(`~${outline?.name}`, outline?.body.start) ?? -1;
  if (!outline || !text || end < 0 || end > outline.body.end) return false;
  const access = text
    .slice(outline.body.start, end)
    .match(/\b(?:public|protected|private)(?=\s*:)/g)
    ?.at(-1);
  return access ? access !== "public" : !/\bstruct\s[^;{}]*$/.test(text.slice(0, outline.nameSpan.start).slice(-80));
}

/** For a release that takes the handle in that representation. */
export function needsCast(course: Course, representation: ResourceKind["representation"]): boolean {
  const known = typeOfHolder(course);
  const isCast = isAcquiredThroughCast(course);
  const name = baseName(known?.type);
  if (representation !== "memory") {
    const isOtherKind = representation === "integer" ? known?.category === "pointer" : WIDE_INTEGER.test(name);
    return isCast || name === "void" || isOtherKind;
  }
  if (known?.category === "pointer") return known.type.isConst || known.type.isVolatile;
  if (WIDE_INTEGER.test(name)) return true;
  return isNumber(known) ? refuse("its variable only tells whether there is a handle") : isCast;
}
