/** Where in a value a handle lies: in an element of an element, in a field of a record, or nowhere deeper. */
import type { PythonClass } from "../../frontends/python/definitions";

export type Step =
  /** Of a list, tuple or dictionary; `position` where the code tells it. */
  | { readonly kind: "element"; readonly position: number | undefined }
  /** A struct of the bindings has no `owner`. */
  | { readonly kind: "field"; readonly name: string; readonly owner: PythonClass | undefined };

/** From the outside in. Empty for the handle itself. */
export type AccessPath = readonly Step[];

export function keyOf(path: AccessPath): string {
  return path.map((step) => (step.kind === "field" ? `.${step.name}` : `[${step.position ?? ""}]`)).join("");
}

/** A property or method of the record that may give the field. */
function mayGive({ name, owner }: Step & { kind: "field" }, member: string): boolean {
  return owner?.methods.some((method) => method.name === member && method.mentions.has(name)) === true;
}

/**
 * What is left of the path once that step has been read; nothing if the step leads elsewhere. A step of another kind,
 * as in `array.ctypes.data`, may give the handle again.
 */
export function after(path: AccessPath, read: Step): AccessPath[] {
  const [first, ...rest] = path;
  if (first?.kind === "field" && read.kind === "field")
    return first.name === read.name || mayGive(first, read.name) ? [rest] : [];
  if (first?.kind === "element" && read.kind === "element")
    return (first.position ?? read.position) === (read.position ?? first.position) ? [rest] : [];
  return [[]];
}
