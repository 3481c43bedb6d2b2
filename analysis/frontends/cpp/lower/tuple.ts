/** Pairs and tuples. Their items are fields that are named by their position, and elements as well. */
import { read, type Value } from "../../../ir/cfg";
import { variableIn } from "../../../ir/search";
import { standardType } from "../../../models/standard";
import type { Type } from "../../../syntax/declarators";
import type { SyntaxNode } from "../../../syntax/parser";
import type { Builder } from "./builder";
import { bundle } from "./object";

export function isTuple(type: Type | undefined): boolean {
  return type?.indirections === 0 && standardType(type).category === "tuple";
}

/** A call's result, or an `auto` variable that took one. The entry of a map stands for its value instead. */
export function isOwnTuple(value: Value): boolean {
  const variable = variableIn(value);
  return (
    variable?.role === "temporary" ||
    (variable?.declaration?.type === "declaration" && variable.type?.name[0] === "auto")
  );
}

export function tupleOf(builder: Builder, values: readonly Value[], node: SyntaxNode): Value {
  const object = bundle(builder, values, node);
  values.forEach((value, at) =>
    builder.assign({ kind: "field", object, name: String(at), owner: "plain" }, value, node),
  );
  return object;
}

/** Any element, where the tuple was not made in sight. */
export function itemOf(tuple: Value, slot: number): Value {
  return read({ kind: "pointee", pointer: tuple, indexed: true, slot });
}
