/** Each question to tree-sitter's cursor is a call into WASM, so what a node's type decides is looked up here. */
import type { Parser } from "web-tree-sitter";

export interface NodeType {
  readonly name: string;
  readonly isNamed: boolean;
  /** It is always one token. */
  readonly isWord: boolean;
  /** It has no children, or none that are wanted. */
  readonly isLeaf: boolean;
}

/** The one type that lies outside the grammar's table. */
export const ERROR: NodeType = { name: "ERROR", isNamed: true, isWord: false, isLeaf: false };

/** By the type's id. */
export function nodeTypesOf({ language }: Parser, words: RegExp, otherLeaves: RegExp): NodeType[] {
  return Array.from(language?.types ?? [], (name = "", id) => {
    const isWord = words.test(name);
    return { name, isNamed: language?.nodeTypeIsNamed(id) ?? false, isWord, isLeaf: isWord || otherLeaves.test(name) };
  });
}
