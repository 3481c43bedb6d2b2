/** Text → a syntax tree in the shape that the C++ front end gives, so that graphs and rules read both alike. */
import type { Parser, TreeCursor } from "web-tree-sitter";
import type { Span } from "../../base/source";
import { Unreadable } from "../../base/unreadable";
import { FunctionSyntax } from "../../syntax/function-syntax";
import type { TokenKind } from "../../syntax/lexer";
import { ERROR, nodeTypesOf, type NodeType } from "../../syntax/node-types";
import { NO_CHILDREN, type SyntaxNode } from "../../syntax/parser";
import type { PlacedToken } from "../../syntax/placed-token";

/** Real code stays far below this; deeper trees would overflow the stack of all that recurses over them. */
const MAX_TREE_DEPTH = 400;
const TRIVIA = new Set(["comment", "line_continuation"]);

export interface ParsedModule {
  readonly syntax: FunctionSyntax;
  /** The offsets at which the parser stumbled. */
  readonly errors: readonly number[];
}

/** Python has no macros, so a token has one place. A module's tokens are most of its memory, and so hold no spans. */
class PythonToken implements PlacedToken {
  constructor(
    readonly text: string,
    private readonly isString: boolean,
    private readonly path: string,
    private readonly start: number,
  ) {}

  get kind(): TokenKind {
    return this.isString ? "string" : /^[\p{L}_]/u.test(this.text) ? "name" : "punctuation";
  }

  get spelled(): Span {
    return { path: this.path, start: this.start, end: this.start + this.text.length };
  }

  get site(): Span {
    return this.spelled;
  }

  get outer(): Span {
    return this.spelled;
  }

  get startsLine(): boolean {
    return false;
  }

  get macro(): undefined {
    return undefined;
  }

  get hidden(): undefined {
    return undefined;
  }
}

class TreeCopier {
  readonly tokens: PlacedToken[] = [];
  readonly errors: number[] = [];
  private readonly words = new Map<string, string>();

  constructor(
    private readonly path: string,
    private readonly text: string,
    private readonly cursor: TreeCursor,
    private readonly types: readonly NodeType[],
    private readonly mayHaveErrors: boolean,
  ) {}

  copy({ name: type, isLeaf }: NodeType, outer: SyntaxNode | undefined, depth: number): SyntaxNode {
    if (depth > MAX_TREE_DEPTH) throw new Unreadable("it is nested too deeply");
    const { cursor, tokens } = this;
    const field = cursor.currentFieldName ?? undefined;
    // A function's body is a tree of its own, as in C++.
    const parent = field === "body" && outer?.type === "function_definition" ? undefined : outer;
    const node = { type, field, parent, children: NO_CHILDREN, first: tokens.length, last: 0, hasError: false };
    if (type === "ERROR") this.errors.push(cursor.startIndex);
    if (isLeaf || this.isPlainString(type) || !cursor.gotoFirstChild()) this.addToken(type);
    else {
      const children: SyntaxNode[] = [];
      do {
        const inner = this.types[cursor.nodeTypeId] ?? ERROR;
        if (this.mayHaveErrors && cursor.nodeIsMissing) this.errors.push(cursor.startIndex);
        else if (!inner.isNamed) this.addToken(inner.name);
        else if (!TRIVIA.has(inner.name)) children.push(this.copy(inner, node, depth + 1));
      } while (cursor.gotoNextSibling());
      cursor.gotoParent();
      // An array that has grown has room to spare.
      node.children = children.slice();
    }
    if (tokens.length === node.first) this.addToken(type);
    node.last = tokens.length - 1;
    return node;
  }

  private isPlainString(type: string): boolean {
    if (type !== "string") return false;
    const start = this.cursor.startIndex;
    return !/^r?[ft]/i.test(this.text.slice(start, start + 2));
  }

  private addToken(type: string): void {
    const { startIndex: start, endIndex: end } = this.cursor;
    const text = this.text.slice(start, end);
    const word = this.words.get(text) ?? text;
    this.words.set(word, word);
    this.tokens.push(new PythonToken(word, type.startsWith("string"), this.path, start));
  }
}

const typesByParser = new WeakMap<Parser, readonly NodeType[]>();

/** Throws `Unreadable`. */
export function parseModule(parser: Parser, path: string, text: string): ParsedModule {
  const tree = parser.parse(text);
  if (!tree) throw new Unreadable("it cannot be parsed");
  const cursor = tree.walk();
  try {
    const types =
      typesByParser.get(parser) ?? nodeTypesOf(parser, /^(?:identifier|integer|float)$/, /^string_content$/);
    typesByParser.set(parser, types);
    const copier = new TreeCopier(path, text, cursor, types, tree.rootNode.hasError);
    const root = copier.copy(types[cursor.nodeTypeId] ?? ERROR, undefined, 0);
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
