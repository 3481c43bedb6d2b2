import type { Parser, TreeCursor } from "web-tree-sitter";
import type { PlacedToken } from "./expand";
import { Unreadable } from "./unreadable";

/** A named node of tree-sitter-cpp, copied out of WASM memory so that it needs no clean-up. */
export interface SyntaxNode {
  readonly type: string;
  /** The name of the field that holds it in its parent. */
  readonly field: string | undefined;
  readonly parent: SyntaxNode | undefined;
  children: readonly SyntaxNode[];
  /** Its tokens, by index; both ends belong to it. */
  readonly first: number;
  readonly last: number;
  /** The parser stumbled here, or in a part of it that is no statement of its own. */
  hasError: boolean;
}

/** Real code stays far below this; deeper trees would overflow the stack of all that recurses over them. */
const MAX_TREE_DEPTH = 600;
const NO_CHILDREN: readonly SyntaxNode[] = [];
const PREFIX = "void f() ";

export class CppParser {
  constructor(private readonly parser: Parser) {}

  /** Parses a block, from `{` to `}`. */
  parseBlock(tokens: readonly PlacedToken[]): SyntaxNode {
    const text = PREFIX + tokens.map((token) => token.text).join(" ");
    const tokenAt = new Int32Array(text.length + 1);
    let offset = PREFIX.length;
    tokens.forEach((token, index) => tokenAt.fill(index, offset, (offset += token.text.length + 1)));
    const tree = this.parser.parse(text);
    const body = tree?.rootNode.childCount === 1 ? tree.rootNode.firstChild?.childForFieldName("body") : undefined;
    const cursor = body?.walk();
    try {
      if (!body || !cursor) throw new Unreadable("it has a syntax error");
      return copy(cursor, undefined, tokenAt, body.hasError, 0);
    } finally {
      cursor?.delete();
      tree?.delete();
    }
  }

  countErrors(tokens: readonly PlacedToken[]): number {
    const tree = this.parser.parse(tokens.map((token) => token.text).join(" "));
    if (!tree) return 0;
    let count = 0;
    const pending = [tree.rootNode];
    for (let node = pending.pop(); node; node = pending.pop()) {
      if (node.isError || node.isMissing) count++;
      for (const child of node.children) if (child.hasError) pending.push(child);
    }
    tree.delete();
    return count;
  }
}

function copy(
  cursor: TreeCursor,
  parent: SyntaxNode | undefined,
  tokenAt: Int32Array,
  mayHaveErrors: boolean,
  depth: number,
): SyntaxNode {
  if (depth > MAX_TREE_DEPTH) throw new Unreadable("it is nested too deeply");
  const type = cursor.nodeType;
  const [first, last] = [tokenAt[cursor.startIndex] ?? 0, tokenAt[cursor.endIndex - 1] ?? 0];
  const field = cursor.currentFieldName ?? undefined;
  const node: SyntaxNode = { type, field, parent, children: NO_CHILDREN, first, last, hasError: type === "ERROR" };
  if (type.endsWith("literal") || !cursor.gotoFirstChild()) return node;
  const children: SyntaxNode[] = [];
  do {
    if (mayHaveErrors && cursor.nodeIsMissing) node.hasError = true;
    else if (cursor.nodeIsNamed) {
      const child = copy(cursor, node, tokenAt, mayHaveErrors, depth + 1);
      children.push(child);
      node.hasError ||= child.hasError && !isStatement(child) && type !== "compound_statement";
    }
  } while (cursor.gotoNextSibling());
  cursor.gotoParent();
  // An array that has grown has room to spare.
  node.children = children.slice();
  return node;
}

export function isStatement({ type, parent }: SyntaxNode): boolean {
  if (type === "declaration") return parent?.type !== "condition_clause";
  return type.endsWith("_statement") || type === "for_range_loop";
}

export function fieldOf(node: SyntaxNode | undefined, field: string): SyntaxNode | undefined {
  return node?.children.find((child) => child.field === field);
}
