import type { SyntaxNode } from "./parser";

/** The nodes around it, innermost first. */
export function ancestorsOf(node: SyntaxNode | undefined): SyntaxNode[] {
  const found: SyntaxNode[] = [];
  for (let outer = node?.parent; outer; outer = outer.parent) found.push(outer);
  return found;
}

/** The node and all within it, in the order of the text. */
export function descendantsOf(node: SyntaxNode): SyntaxNode[] {
  const found: SyntaxNode[] = [];
  const add = (inner: SyntaxNode): void => {
    found.push(inner);
    inner.children.forEach(add);
  };
  add(node);
  return found;
}

/** The nearest node around it that is more than a pair of parentheses. */
export function userOf(node: SyntaxNode | undefined): SyntaxNode | undefined {
  return ancestorsOf(node).find(({ type }) => type !== "parenthesized_expression");
}

export function encloses(outer: SyntaxNode, inner: SyntaxNode | undefined): boolean {
  return inner !== undefined && outer.first <= inner.first && inner.last <= outer.last;
}
