/** Text → a syntax tree in the shape that the C++ front end gives, so that graphs and rules read both alike. */
import type { Parser, TreeCursor } from "web-tree-sitter";
import { place, type PlacedToken } from "../syntax/expand";
import { FunctionSyntax } from "../syntax/function-syntax";
import type { SyntaxNode } from "../syntax/parser";
import { Unreadable } from "../syntax/unreadable";

/** Real code stays far below this; deeper trees would overflow the stack of all that recurses over them. */
const MAX_TREE_DEPTH = 400;
const TRIVIA = new Set(["comment", "line_continuation"]);

export interface ParsedModule {
  readonly syntax: FunctionSyntax;
  /** The offsets at which the parser stumbled. */
  readonly errors: readonly number[];
}

class TreeCopier {
  readonly tokens: PlacedToken[] = [];
  readonly errors: number[] = [];

  constructor(
    private readonly path: string,
    private readonly text: string,
    private readonly cursor: TreeCursor,
    private readonly mayHaveErrors: boolean,
  ) {}

  copy(type: string, outer: SyntaxNode | undefined, depth: number): SyntaxNode {
    if (depth > MAX_TREE_DEPTH) throw new Unreadable("it is nested too deeply");
    const { cursor, tokens } = this;
    const field = cursor.currentFieldName ?? undefined;
    // A function's body is a tree of its own, as in C++.
    const parent = field === "body" && outer?.type === "function_definition" ? undefined : outer;
    const children: SyntaxNode[] = [];
    const node = { type, field, parent, children, first: tokens.length, last: 0, hasError: false };
    if (type === "ERROR") this.errors.push(cursor.startIndex);
    if (this.isPlainString(type) || !cursor.gotoFirstChild()) this.addToken(type);
    else {
      do {
        const inner = cursor.nodeType;
        if (this.mayHaveErrors && cursor.nodeIsMissing) this.errors.push(cursor.startIndex);
        else if (!cursor.nodeIsNamed) this.addToken(inner);
        else if (!TRIVIA.has(inner)) children.push(this.copy(inner, node, depth + 1));
      } while (cursor.gotoNextSibling());
      cursor.gotoParent();
    }
    if (tokens.length === node.first) this.addToken(type);
    node.last = tokens.length - 1;
    return node;
  }

  private isPlainString(type: string): boolean {
    if (type !== "string") return type === "string_content";
    const start = this.cursor.startIndex;
    return !/^r?[ft]/i.test(this.text.slice(start, start + 2));
  }

  private addToken(type: string): void {
    const { startIndex: start, endIndex: end } = this.cursor;
    const text = this.text.slice(start, end);
    const kind = type.startsWith("string") ? "string" : /^[\p{L}_]/u.test(text) ? "name" : "punctuation";
    this.tokens.push(place(this.path, { kind, text, start, end, startsLine: false }));
  }
}

/** Throws `Unreadable`. */
export function parseModule(parser: Parser, path: string, text: string): ParsedModule {
  const tree = parser.parse(text);
  if (!tree) throw new Unreadable("it cannot be parsed");
  const cursor = tree.walk();
  try {
    const copier = new TreeCopier(path, text, cursor, tree.rootNode.hasError);
    const root = copier.copy(cursor.nodeType, undefined, 0);
    return { syntax: new FunctionSyntax(copier.tokens, root), errors: copier.errors };
  } finally {
    cursor.delete();
    tree.delete();
  }
}

export function countSyntaxErrors(parser: Parser, path: string, text: string): number {
  try {
    return parseModule(parser, path, text).errors.length;
  } catch (error) {
    if (error instanceof Unreadable) return 1;
    throw error;
  }
}
