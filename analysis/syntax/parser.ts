import type { Parser } from "web-tree-sitter";
import { MAX_TREE_DEPTH, tooDeep } from "../base/unreadable";
import { Patterns, type Pattern } from "./patterns";
import type { PlacedToken } from "./placed-token";
import { StatementSplitter } from "./statement-split";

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

export const NO_CHILDREN: readonly SyntaxNode[] = [];

type Growing = { -readonly [Key in keyof SyntaxNode]: SyntaxNode[Key] };

export class CppParser {
  private readonly patterns: Patterns;

  constructor(private readonly parser: Parser) {
    this.patterns = new Patterns(parser);
  }

  /** Parses a block, from `{` to `}`. */
  parseBlock(tokens: readonly PlacedToken[]): SyntaxNode {
    return new TreeBuilder(tokens, this.patterns).root();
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

/** Puts a function's tree together from those of its statements. */
class TreeBuilder {
  private readonly splitter: StatementSplitter;

  constructor(
    private readonly tokens: readonly PlacedToken[],
    private readonly patterns: Patterns,
  ) {
    this.splitter = new StatementSplitter(tokens);
  }

  root(): SyntaxNode {
    const root = newNode("compound_statement", undefined, undefined, 0, this.tokens.length - 1);
    this.fillBlock(root, 0);
    return root;
  }

  private fillBlock(block: Growing, depth: number): void {
    const statements: Growing[] = [];
    for (let at = block.first + 1; at < block.last;) {
      let indices = this.splitter.statementAt(at, block.last);
      let pattern = indices && this.patterns.ofStatement(this.tokens, indices);
      const isSound = pattern !== undefined;
      if (!indices || !pattern) {
        const length = this.splitter.endOfBroken(at, block.last) - at;
        indices = Array.from({ length }, (_, offset) => at + offset);
        pattern = this.patterns.ofAnything(this.tokens, indices);
      }
      block.hasError ||= pattern.lacksToken;
      for (const inner of pattern.children) statements.push(this.build(inner, indices, block, depth + 1, isSound));
      at = (indices[indices.length - 1] as number) + 1;
    }
    if (statements.length > 0) block.children = underTheirCases(statements);
  }

  private build(
    pattern: Pattern,
    indices: readonly number[],
    parent: SyntaxNode,
    depth: number,
    isSound: boolean,
  ): Growing {
    if (depth > MAX_TREE_DEPTH) throw tooDeep();
    const { type, children } = pattern;
    const node = newNode(
      type,
      pattern.field,
      parent,
      indices[pattern.first] as number,
      indices[pattern.last] as number,
    );
    if (children.length > 0) node.children = children.map((one) => this.build(one, indices, node, depth + 1, isSound));
    else if (type === "compound_statement" && isSound) this.fillBlock(node, depth);
    if (isSound) return node;
    const spreadsError = (child: SyntaxNode): boolean => child.hasError && !isStatement(child);
    node.hasError =
      type === "ERROR" || pattern.lacksToken || (type !== "compound_statement" && node.children.some(spreadsError));
    return node;
  }
}

function newNode(
  type: string,
  field: string | undefined,
  parent: SyntaxNode | undefined,
  first: number,
  last: number,
): Growing {
  return { type, field, parent, children: NO_CHILDREN, first, last, hasError: false };
}

/** In the grammar, a case holds the statements up to the next. */
function underTheirCases(statements: readonly Growing[]): SyntaxNode[] {
  const cases = statements.findIndex(({ type }) => type === "case_statement");
  // An array that has grown has room to spare.
  const outer = statements.slice(0, cases < 0 ? undefined : cases);
  for (let at = outer.length; at < statements.length;) {
    const label = statements[at++] as Growing;
    const children = [...label.children];
    for (let next = statements[at]; next && next.type !== "case_statement"; next = statements[++at]) {
      next.parent = label;
      label.last = next.last;
      label.hasError ||= next.hasError && !isStatement(next);
      children.push(next);
    }
    label.children = children;
    outer.push(label);
  }
  return outer;
}

export function isStatement({ type, parent }: SyntaxNode): boolean {
  if (type === "declaration") return parent?.type !== "condition_clause";
  return type.endsWith("_statement") || type === "for_range_loop";
}

export function fieldOf(node: SyntaxNode | undefined, field: string): SyntaxNode | undefined {
  for (const child of node?.children ?? NO_CHILDREN) if (child.field === field) return child;
  return undefined;
}
