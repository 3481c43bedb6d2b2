/** The executor keeps the members of a union apart, though what is stored through one can be read through another. */
import { read, type Place } from "../../../ir/cfg";
import type { ClassOutline } from "../../../syntax/outline-types";
import type { SyntaxNode } from "../../../syntax/parser";
import { isHandle, isNumber } from "../resolve/types";
import type { Builder } from "./builder";

/** The other fields that lie where this one does. */
export function fieldsOverlapping({ unions = [] }: ClassOutline, field: string): string[] {
  return unions.flatMap((names) => (names.includes(field) ? names.filter((name) => name !== field) : []));
}

/** Code that reads one member may take the handle in another. Structs side by side are alternatives, and never so read. */
export function noteUnionRead(builder: Builder, place: Place & { readonly kind: "field" }, node: SyntaxNode): void {
  const { object, name, owner } = place;
  if (typeof owner !== "object" || !owner.unions) return;
  const own = builder.types.member(owner, name).type;
  const isAssigned = node.field === "left" && node.parent?.type === "assignment_expression";
  if (isAssigned || isNumber(own)) return;
  const others = fieldsOverlapping(owner, name).filter((other) => {
    const { type } = builder.types.member(owner, other);
    return !isNumber(type) && (isHandle(type) || isHandle(own));
  });
  const values = others.map((other) => read({ kind: "field", object, name: other, owner }));
  if (values.length > 0) builder.emit({ kind: "escape", values, surely: false }, node);
}
