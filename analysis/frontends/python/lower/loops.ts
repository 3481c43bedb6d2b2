import { UNKNOWN } from "../../../ir/cfg";
import { fieldOf, type SyntaxNode } from "../../../syntax/parser";
import { ancestorsOf, descendantsOf } from "../../../syntax/tree";
import { assignedBy, isSequence } from "../tree";
import { UNKNOWN_OPERAND, type Builder, type Operand } from "./builder";
import { branchOn, lowerCondition, type Targets } from "./conditions";
import { lowerExpression } from "./expression";
import { lowerBlock } from "./statement";
import { containerOf, elementIn, valueOf } from "./tuples";
import { bind, forgetShapes } from "./variables";

/** The test is lowered twice, as the first round and the later ones know different things. */
function lowerLoop(builder: Builder, node: SyntaxNode, test: (targets: Targets) => void, lowerBody: () => void): void {
  const [body, again, exhausted, done] = [builder.label(), builder.label(), builder.label(), builder.label()];
  test({ whenTrue: body, whenFalse: exhausted, unlikely: exhausted });
  if (builder.place(body)) {
    const assigned = descendantsOf(node).flatMap(assignedBy);
    forgetShapes(
      builder,
      assigned.flatMap((target) => (target.type === "identifier" ? builder.syntax.word(target) : [])),
    );
    builder.within({ kind: "loop", done, again }, lowerBody);
  }
  if (builder.place(again)) test({ whenTrue: body, whenFalse: exhausted, repeats: true });
  builder.place(exhausted);
  lowerBlock(builder, fieldOf(fieldOf(node, "alternative"), "body"));
  builder.place(done);
  builder.emit({ kind: "loopEnd", first: body.node }, node);
}

export function lowerWhile(builder: Builder, node: SyntaxNode): void {
  const test = (targets: Targets): void => lowerCondition(builder, fieldOf(node, "condition"), targets);
  lowerLoop(builder, node, test, () => lowerBlock(builder, fieldOf(node, "body")));
}

/** A `for` statement, or one `for` of a comprehension. */
export function lowerRounds(builder: Builder, node: SyntaxNode, source: Operand, lowerBody: () => void): void {
  const target = fieldOf(node, "left") ?? node;
  const held = source.items ? source : { ...source, value: builder.hold(valueOf(builder, source), target) };
  const columns = source.columns?.map((column) =>
    column.items || column === UNKNOWN_OPERAND ? column : { value: builder.hold(column.value, target) },
  );
  lowerLoop(
    builder,
    node,
    (targets) => branchOn(builder, UNKNOWN, targets, target),
    () => {
      const element = elementIn(held, builder);
      // `enumerate`, `zip` and `items` are lowered to one list of all that they give, so with no columns each name may get any of it.
      if (!source.isFlattened) bind(builder, target, element, target);
      else if (
        isSequence(target) &&
        columns?.length === target.children.length &&
        !target.children.some(({ type }) => type.includes("splat"))
      )
        columns.forEach((column, at) =>
          bind(builder, target.children[at], column === UNKNOWN_OPERAND ? column : elementIn(column, builder), target),
        );
      else if (isSequence(target)) for (const part of target.children) bind(builder, part, element, target);
      else bind(builder, target, containerOf(builder, [element], target), target);
      lowerBody();
    },
  );
}

/** Several loops bind the name, and it is used in nothing else, nor in two of them at once. */
function isOnlyOfLoops({ activation, syntax }: Builder, name: string): boolean {
  const { locals, block } = activation.definition;
  const bindings = locals.bindings.get(name) ?? [];
  if (locals.kind !== "function" || bindings.length < 2 || bindings.some(({ kind }) => kind !== "other")) return false;
  const isNamed = (node: SyntaxNode): boolean => node.type === "identifier" && syntax.word(node) === name;
  const bindsIt = ({ field, parent }: SyntaxNode): boolean =>
    field !== "right" &&
    field !== "alternative" &&
    parent?.type === "for_statement" &&
    assignedBy(parent).some(isNamed);
  return descendantsOf(block)
    .filter((node) => isNamed(node) && node.field !== "attribute")
    .every((node) => [node, ...ancestorsOf(node)].filter(bindsIt).length === 1);
}

export function lowerFor(builder: Builder, node: SyntaxNode): void {
  const source = lowerExpression(builder, fieldOf(node, "right"));
  // With a variable for each loop, what one of them releases is not taken for the elements of another.
  for (const target of builder.isInHelper ? [] : assignedBy(node)) {
    const name = builder.syntax.word(target);
    if (target.type === "identifier" && isOnlyOfLoops(builder, name))
      builder.activation.variables.set(name, builder.variable(name, "local"));
  }
  lowerRounds(builder, node, source, () => lowerBlock(builder, fieldOf(node, "body")));
}
