/** Handles that an object holds, and only lends to the code that its methods call. */
import type { Value } from "../../../ir/cfg";
import { isKeeperName, isReleaseName } from "../../../models/naming";
import { TEARDOWNS } from "../../../models/python/standard";
import type { Builder, Operand } from "./builder";

function isInSelf(value: Value): boolean {
  if (value.kind !== "read") return false;
  const { place } = value;
  if (place.kind === "pointee") return isInSelf(place.pointer);
  if (place.kind !== "field") return false;
  const { object } = place;
  const isSelf = object.kind === "read" && object.place.kind === "variable" && object.place.variable.role === "this";
  return isSelf || isInSelf(object);
}

/** It is read from an attribute of `self`, or from what that holds. */
export function isHeldBySelf({ value, receiver }: Operand): boolean {
  return !receiver && isInSelf(value);
}

/** A class that has a method to close it releases there. So elsewhere, a call that is not named for keeping borrows its attributes. */
export function lendsAttributesTo(builder: Builder, callee: string): boolean {
  const { enclosingClass, name: caller } = builder.activation.definition;
  if (!enclosingClass || isKeeperName(callee) || !/^_*[a-z]/.test(callee)) return false;
  const { classes } = builder.names.lineage(enclosingClass);
  const closers = classes
    .flatMap(({ methods }) => methods)
    .filter(({ name }) => TEARDOWNS.some((pattern) => pattern.test(name)));
  return (
    closers.length > 0 &&
    !isReleaseName(caller) &&
    closers.every(({ name, mentions }) => name !== caller && !mentions.has(caller))
  );
}
