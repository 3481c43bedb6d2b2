/** Small questions about Python's syntax trees. */
import type { FunctionSyntax } from "../../syntax/function-syntax";
import { fieldOf, type SyntaxNode } from "../../syntax/parser";

const SEQUENCES = new Set(["pattern_list", "tuple_pattern", "list_pattern", "tuple", "list", "expression_list"]);

export function fieldsOf(node: SyntaxNode | undefined, field: string): SyntaxNode[] {
  return node?.children.filter((child) => child.field === field) ?? [];
}

export function childOf(node: SyntaxNode | undefined, type: string): SyntaxNode | undefined {
  return node?.children.find((child) => child.type === type);
}

/** Its tokens with nothing between them, as in `a.b.c`. */
export function spelling(syntax: FunctionSyntax, node: SyntaxNode): string {
  return syntax
    .tokensOf(node)
    .map(({ text }) => text)
    .join("");
}

export function withoutParentheses(node: SyntaxNode): SyntaxNode {
  const [inner] = node.children;
  return node.type === "parenthesized_expression" && inner ? withoutParentheses(inner) : node;
}

export function isSequence({ type }: SyntaxNode): boolean {
  return SEQUENCES.has(type);
}

/** The names, attributes and subscripts that an assignment's left side writes to. */
export function targetsIn(node: SyntaxNode | undefined): SyntaxNode[] {
  if (!node) return [];
  return /^(?:identifier|attribute|subscript)$/.test(node.type) ? [node] : node.children.flatMap(targetsIn);
}

/** What this node itself assigns to; nothing for most. */
export function assignedBy(node: SyntaxNode): SyntaxNode[] {
  switch (node.type) {
    case "assignment":
    case "augmented_assignment":
    case "for_statement":
      return targetsIn(fieldOf(node, "left"));
    case "named_expression":
      return targetsIn(fieldOf(node, "name"));
    case "as_pattern_target":
    case "delete_statement":
      return targetsIn(node);
    case "case_pattern":
      return node.children.flatMap(({ type, children }) =>
        /^(?:dotted_name|splat_pattern)$/.test(type) && children.length === 1 ? children : [],
      );
    default:
      return [];
  }
}

/** The text of a string literal that has no braces to fill in. */
export function literalText(syntax: FunctionSyntax, node: SyntaxNode | undefined): string | undefined {
  if (node?.type !== "string" || node.first !== node.last) return undefined;
  return /^\w*("""|'''|"|')([^]*)\1$/.exec(syntax.word(node))?.[2];
}

/** `name` for both `name` and `a.b.name`. */
export function lastName(syntax: FunctionSyntax, node: SyntaxNode | undefined): string {
  return node && /^(?:identifier|attribute)$/.test(node.type) ? syntax.token(node.last).text : "";
}

/** The position that `items.append(x)` fills, where the same block has made the list and since then only appended. */
export function appendedAt(syntax: FunctionSyntax, call: SyntaxNode): number | undefined {
  const [callee, statement] = [fieldOf(call, "function"), call.parent];
  const object = fieldOf(callee, "object");
  if (!object || lastName(syntax, callee) !== "append" || statement?.type !== "expression_statement") return undefined;
  const list = spelling(syntax, object);
  const siblings = statement.parent?.children ?? [];
  let count = 0;
  for (const earlier of siblings.slice(0, siblings.indexOf(statement)).reverse()) {
    const text = spelling(syntax, earlier);
    if (text === `${list}=[]`) return count;
    if (text.startsWith(`${list}.append(`)) count++;
    else if (text.includes(list)) break;
  }
  return undefined;
}

export function argumentsOf(call: SyntaxNode | undefined): readonly SyntaxNode[] {
  const list = fieldOf(call, "arguments");
  return list?.type === "argument_list" ? list.children : list ? [list] : [];
}
