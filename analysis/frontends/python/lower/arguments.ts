import { fieldOf, type SyntaxNode } from "../../../syntax/parser";
import type { PythonFunction } from "../definitions";
import { NONE_OPERAND, UNKNOWN_OPERAND, type Builder, type Operand } from "./builder";
import { constant } from "./conditions";
import { lowerExpression } from "./expression";
import { containerOf, elementIn, itemsOf, tupleOf } from "./tuples";

export interface Arguments {
  readonly positional: readonly Operand[];
  readonly named: ReadonlyMap<string, Operand>;
  /** False if a `*` or `**` hides which value goes to which parameter. */
  readonly isExact: boolean;
}

export function allOf({ positional, named }: Arguments): Operand[] {
  return [...positional, ...named.values()];
}

export function lowerArguments(builder: Builder, nodes: readonly SyntaxNode[]): Arguments {
  const [positional, named] = [[] as Operand[], new Map<string, Operand>()];
  let isExact = true;
  for (const node of nodes) {
    if (node.type === "keyword_argument")
      named.set(builder.syntax.word(node), lowerExpression(builder, fieldOf(node, "value")));
    else if (!node.type.endsWith("_splat")) positional.push(lowerExpression(builder, node));
    else {
      const source = lowerExpression(builder, node.children[0]);
      const items = itemsOf(builder, source);
      positional.push(...(items ?? [elementIn(source, builder)]));
      isExact &&= items !== undefined;
    }
  }
  return { positional, named, isExact };
}

function fallbackOf(node: SyntaxNode | undefined): Operand {
  if (node?.type === "true" || node?.type === "false")
    return { value: constant(node.type === "true"), shape: { kind: "number" } };
  return node?.type === "none" ? NONE_OPERAND : UNKNOWN_OPERAND;
}

/** An operand for each parameter but `self`. Undefined if they cannot be matched. */
export function bindArguments(
  builder: Builder,
  { signature, receives }: PythonFunction,
  given: Arguments,
  syntax: SyntaxNode,
): Operand[] | undefined {
  if (!given.isExact) return undefined;
  const [positional, named] = [[...given.positional], new Map(given.named)];
  const bound = signature.slice(receives ? 1 : 0).map(({ name, kind, fallback }): Operand => {
    if (kind === "rest") return tupleOf(positional.splice(0));
    if (kind === "options") {
      const options = [...named.values()];
      named.clear();
      return options.length > 0 ? containerOf(builder, options, syntax) : tupleOf([]);
    }
    const operand = named.get(name) ?? positional.shift() ?? fallbackOf(fallback);
    named.delete(name);
    return operand;
  });
  return positional.length === 0 && named.size === 0 ? bound : undefined;
}
