/** The executor takes numbers to be whole, and so "below one" for zero. That would leave no room for a rate or a share. */
import type { Value } from "../../../ir/cfg";
import { baseName } from "../../../syntax/declarators";
import { fieldOf, type SyntaxNode } from "../../../syntax/parser";
import type { Builder } from "./builder";
import { operation, type Typed } from "./expression";

const ALMOST_ONE: Value = { kind: "constant", value: 1 - Number.EPSILON };

function isRealOne({ cfg }: Builder, { value }: Typed, node: SyntaxNode | undefined, other: Typed): boolean {
  if (value.kind !== "constant" || value.value !== 1 || !node) return false;
  return /^(?:float|double)$/.test(baseName(other.type?.type)) || cfg.syntax.token(node.last).text.includes(".");
}

/** The comparison, if it asks whether a real number is below one. */
export function testOfFraction(
  builder: Builder,
  node: SyntaxNode,
  operator: string,
  left: Typed,
  right: Typed,
): Value | undefined {
  if ((operator === "<" || operator === ">=") && isRealOne(builder, right, fieldOf(node, "right"), left))
    return operation(operator, left.value, ALMOST_ONE);
  if ((operator === ">" || operator === "<=") && isRealOne(builder, left, fieldOf(node, "left"), right))
    return operation(operator, ALMOST_ONE, right.value);
  return undefined;
}
