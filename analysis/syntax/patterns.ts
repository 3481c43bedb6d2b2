/**
 * A statement's tree does not depend on what its names are. Check macros, and habit, repeat the same few patterns, so
 * tree-sitter reads each once. After a key, that is at most the edited statement.
 */
import type { Parser, TreeCursor } from "web-tree-sitter";
import { MAX_TREE_DEPTH, tooDeep } from "../base/unreadable";
import type { Word } from "./declarators";
import { ERROR, nodeTypesOf, type NodeType } from "./node-types";

/** A named node of tree-sitter-cpp. */
export interface Pattern {
  readonly type: string;
  readonly field: string | undefined;
  readonly children: readonly Pattern[];
  /** Among the tokens that were parsed. */
  readonly first: number;
  readonly last: number;
  /** The parser had to assume one. */
  readonly lacksToken: boolean;
}

const PREFIX = "void f() { ";
const NONE: readonly Pattern[] = [];
const BLOCK: Pattern = {
  type: "compound_statement",
  field: undefined,
  children: NONE,
  first: 0,
  last: 1,
  lacksToken: false,
};
/** The parser would take it for an initializer list. */
const BARE_BLOCK: Pattern = { ...BLOCK, children: [BLOCK] };
/** The words that the grammar knows by a regular expression, and so does not list. */
const UNLISTED_KEYWORDS =
  /^(?:bool|char|int|float|double|void|TRUE|FALSE|(?:s?size|ptrdiff|(?:u?int|char)(?:ptr|\d+)|nullptr|max_align)_t)$/;
/** A longer statement, in tokens, hardly comes twice. */
const MAX_KEPT_LENGTH = 150;
/** About 100 bytes each. */
const MAX_KEPT_TOKENS = 150_000;

export class Patterns {
  private readonly types: readonly NodeType[];
  private readonly keywords: ReadonlySet<string>;
  /** By their text. Null for one that does not parse as one statement. */
  private recent = new Map<string, Pattern | null>();
  private older = new Map<string, Pattern | null>();
  private recentTokens = 0;

  constructor(private readonly parser: Parser) {
    const words = /^(?:(?:field|type|namespace|statement)_)?identifier$|^primitive_type$/;
    this.types = nodeTypesOf(parser, words, /literal$/);
    this.keywords = new Set(this.types.map(({ name }) => name));
  }

  /** A block with the tokens at those indices as its one statement; undefined if they are none. */
  ofStatement(tokens: readonly Word[], indices: readonly number[]): Pattern | undefined {
    if (tokens[indices[0] ?? 0]?.text === "{") return BARE_BLOCK;
    const words = indices.map((at) => this.plain(tokens[at] as Word));
    const text = words.join(" ");
    let pattern = this.recent.get(text);
    if (pattern === undefined) {
      pattern = this.older.get(text) ?? this.parse(words, false) ?? null;
      if (pattern?.children.length !== 1) pattern = null;
      if (words.length <= MAX_KEPT_LENGTH) this.keep(text, pattern, words.length);
    }
    return pattern ?? undefined;
  }

  /** A block of whatever the parser makes of the tokens: one error, if it loses its way. */
  ofAnything(tokens: readonly Word[], indices: readonly number[]): Pattern {
    // Recovery weighs what it skips by its length.
    const words = indices.map((at) => (tokens[at] as Word).text);
    return this.parse(words, true) ?? { ...BLOCK, children: [{ ...BLOCK, type: ERROR.name, last: words.length - 1 }] };
  }

  private plain({ kind, text }: Word): string {
    if (kind === "name") return this.keywords.has(text) || UNLISTED_KEYWORDS.test(text) ? text : "x";
    return kind === "number" && /^\d+$/.test(text) ? "0" : text;
  }

  private keep(text: string, pattern: Pattern | null, length: number): void {
    this.recentTokens += length;
    if (this.recentTokens > MAX_KEPT_TOKENS / 2) {
      this.older = this.recent;
      this.recent = new Map();
      this.recentTokens = length;
    }
    this.recent.set(text, pattern);
  }

  private parse(words: readonly string[], acceptsErrors: boolean): Pattern | undefined {
    const text = `${PREFIX}${words.join(" ")} }`;
    const tree = this.parser.parse(text);
    const root = tree?.rootNode;
    const hasError = root?.hasError ?? true;
    const isUsable = root?.childCount === 1 && (acceptsErrors || !hasError);
    const cursor = isUsable ? root.firstChild?.childForFieldName("body")?.walk() : undefined;
    try {
      return cursor && new TreeCopier(cursor, this.types, wordsByOffset(words), hasError).copyBlock();
    } finally {
      cursor?.delete();
      tree?.delete();
    }
  }
}

function wordsByOffset(words: readonly string[]): number[] {
  const indices = new Array<number>(PREFIX.length).fill(0);
  words.forEach(({ length }, index) => {
    for (let count = 0; count <= length; count++) indices.push(index);
  });
  return indices;
}

class TreeCopier {
  constructor(
    private readonly cursor: TreeCursor,
    private readonly types: readonly NodeType[],
    private readonly wordAt: readonly number[],
    private readonly mayHaveErrors: boolean,
  ) {}

  copyBlock(): Pattern {
    return this.copy(this.types[this.cursor.nodeTypeId] ?? ERROR, 0);
  }

  private indexAt(offset: number): number {
    return this.wordAt[Math.min(offset, this.wordAt.length - 1)] as number;
  }

  private copy({ name: type, isWord, isLeaf }: NodeType, depth: number): Pattern {
    if (depth > MAX_TREE_DEPTH) throw tooDeep();
    const { cursor } = this;
    const first = this.indexAt(cursor.startIndex);
    const last = isWord && !this.mayHaveErrors ? first : this.indexAt(cursor.endIndex - 1);
    const field = cursor.currentFieldName ?? undefined;
    if (isLeaf || !cursor.gotoFirstChild()) return { type, field, children: NONE, first, last, lacksToken: false };
    const children: Pattern[] = [];
    let lacksToken = false;
    do {
      const inner = this.types[cursor.nodeTypeId] ?? ERROR;
      if (this.mayHaveErrors && cursor.nodeIsMissing) lacksToken = true;
      else if (inner.isNamed) children.push(this.copy(inner, depth + 1));
    } while (cursor.gotoNextSibling());
    cursor.gotoParent();
    // An array that has grown has room to spare.
    return { type, field, children: children.slice(), first, last, lacksToken };
  }
}
