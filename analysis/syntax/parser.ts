import type { Parser, TreeCursor } from "web-tree-sitter";
import type { PlacedToken } from "./expand";
import { ERROR, nodeTypesOf, type NodeType } from "./node-types";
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
export const NO_CHILDREN: readonly SyntaxNode[] = [];
const PREFIX = "void f() ";

export class CppParser {
  private readonly types: readonly NodeType[];

  constructor(private readonly parser: Parser) {
    this.types = nodeTypesOf(
      parser,
      /^(?:(?:field|type|namespace|statement)_)?identifier$|^primitive_type$/,
      /literal$/,
    );
  }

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
      return new TreeCopier(cursor, this.types, tokenAt, body.hasError).copy(
        this.types[body.typeId] ?? ERROR,
        undefined,
        0,
      );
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

class TreeCopier {
  constructor(
    private readonly cursor: TreeCursor,
    private readonly types: readonly NodeType[],
    private readonly tokenAt: Int32Array,
    private readonly mayHaveErrors: boolean,
  ) {}

  copy({ name: type, isWord, isLeaf }: NodeType, parent: SyntaxNode | undefined, depth: number): SyntaxNode {
    if (depth > MAX_TREE_DEPTH) throw new Unreadable("it is nested too deeply");
    const { cursor, tokenAt } = this;
    const first = tokenAt[cursor.startIndex] ?? 0;
    const last = isWord && !this.mayHaveErrors ? first : (tokenAt[cursor.endIndex - 1] ?? 0);
    const field = cursor.currentFieldName ?? undefined;
    const node: SyntaxNode = { type, field, parent, children: NO_CHILDREN, first, last, hasError: type === "ERROR" };
    if (isLeaf || !cursor.gotoFirstChild()) return node;
    const children: SyntaxNode[] = [];
    do {
      const inner = this.types[cursor.nodeTypeId] ?? ERROR;
      if (this.mayHaveErrors && cursor.nodeIsMissing) node.hasError = true;
      else if (inner.isNamed) {
        const child = this.copy(inner, node, depth + 1);
        children.push(child);
        node.hasError ||= child.hasError && !isStatement(child) && type !== "compound_statement";
      }
    } while (cursor.gotoNextSibling());
    cursor.gotoParent();
    // An array that has grown has room to spare.
    node.children = children.slice();
    return node;
  }
}

export function isStatement({ type, parent }: SyntaxNode): boolean {
  if (type === "declaration") return parent?.type !== "condition_clause";
  return type.endsWith("_statement") || type === "for_range_loop";
}

export function fieldOf(node: SyntaxNode | undefined, field: string): SyntaxNode | undefined {
  return node?.children.find((child) => child.field === field);
}
