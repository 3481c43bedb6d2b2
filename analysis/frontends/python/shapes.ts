/** What is known of a Python value on every path: the little of its type that lowering needs. */
import type { Node } from "../../ir/cfg";
import { apiOf } from "../../ir/search";
import { canonicalName } from "../../models/python/bindings";
import type { Library } from "../../models/types";
import type { SyntaxNode } from "../../syntax/parser";
import type { PythonClass, PythonFunction } from "./definitions";

/** The call that a tuple is the result of. */
export interface Origin {
  readonly name: string;
  readonly library: Library | undefined;
  /** Absent if it lies in another function. */
  readonly call?: SyntaxNode;
}

export type Shape = { readonly mayBeNone?: boolean } & (
  | /** A module, or something in one, whose source is unresolved. Its name is dotted. */
    { readonly kind: "external"; readonly name: string }
    /** The path has no `.py`, and may be a folder. */
  | { readonly kind: "module"; readonly path: string }
  | { readonly kind: "function"; readonly definition: PythonFunction }
  | { readonly kind: "class" | "instance"; readonly definition: PythonClass }
  /** An open one may have more items, or fewer. */
  | {
      readonly kind: "tuple";
      readonly items: readonly (Shape | undefined)[];
      readonly isOpen: boolean;
      readonly origin?: Origin;
    }
  | { readonly kind: "status"; readonly library: Library | undefined }
  /** `nullFrom`: what may have made it null. `source`: the call that acquired it. */
  | { readonly kind: "handle"; readonly nullFrom?: string; readonly source?: Node }
  /** A `struct` is one of the bindings', and owns nothing. A `view` is an array over memory that a handle stands for. */
  | { readonly kind: "container" | "struct" | "view" | "text" | "number" | "none" }
);

export const NONE: Shape = { kind: "none" };
export const CONTAINER: Shape = { kind: "container" };

export function external(name: string): Shape {
  return { kind: "external", name };
}

/** The dotted name of something unresolved; else empty. */
export function externalName(shape: Shape | undefined): string {
  return shape?.kind === "external" ? shape.name : "";
}

/** A tuple that starts with a status. */
export function isResult(shape: Shape | undefined): shape is Shape & { kind: "tuple" } {
  return shape?.kind === "tuple" && shape.items[0]?.kind === "status";
}

function mergeAlike(one: Shape, other: Shape): Shape | undefined {
  if (one.kind === "tuple" && other.kind === "tuple") {
    const [long, short] = one.items.length < other.items.length ? [other, one] : [one, other];
    return {
      kind: "tuple",
      items: long.items.map((item, at) => (at < short.items.length ? merge(item, short.items[at]) : item)),
      isOpen: one.isOpen || other.isOpen || long.items.length > short.items.length,
      origin: one.origin && other.origin && { ...one.origin, call: undefined },
    };
  }
  if (one.kind === "status" && other.kind === "status")
    return one.library === other.library ? one : { kind: "status", library: undefined };
  if (one.kind === "handle" && other.kind === "handle") {
    const [kind, otherKind] = [one, other].map(({ source }) => source && apiOf(source)?.acquires[0]?.kind);
    return {
      kind: "handle",
      nullFrom: one.nullFrom ?? other.nullFrom,
      source: kind === otherKind ? one.source : undefined,
    };
  }
  return one.kind === other.kind && identityOf(one) === identityOf(other) ? one : undefined;
}

function identityOf(shape: Shape): unknown {
  if (shape.kind === "external") return canonicalName(shape.name);
  return shape.kind === "module" ? shape.path : "definition" in shape ? shape.definition : undefined;
}

/** What holds of both. */
export function merge(one: Shape | undefined, other: Shape | undefined): Shape | undefined {
  if (one === other || !one || !other) return one && other;
  if (one.kind === "none" || other.kind === "none") return { ...(one.kind === "none" ? other : one), mayBeNone: true };
  const merged = mergeAlike(one, other);
  return merged && (one.mayBeNone || other.mayBeNone) ? { ...merged, mayBeNone: true } : merged;
}

export function mergeAll(shapes: readonly (Shape | undefined)[]): Shape | undefined {
  return shapes.length > 0 ? shapes.reduce(merge) : undefined;
}
