import { readConditional, roleOf, type Conditional } from "./conditions";
import type { Token } from "./lexer";

export interface Branch {
  readonly directive: Token;
  readonly conditional: Conditional;
  readonly pieces: Piece[];
}

/** From an `#if` to its `#endif`. */
export interface BranchGroup {
  readonly kind: "group";
  readonly branches: Branch[];
  endif?: Token;
}

export type Piece = Token | BranchGroup;

/** Deeper conditionals are flattened, which bounds the recursion of all that reads the groups. */
const MAX_GROUP_DEPTH = 100;

/** Nests tokens by their conditionals. Other directives, and conditionals with no `#if`, are dropped. */
export function groupBranches(tokens: readonly Token[]): Piece[] {
  const top: Piece[] = [];
  const open: BranchGroup[] = [];
  let current = top;
  for (const token of tokens) {
    if (token.kind !== "directive") {
      current.push(token);
      continue;
    }
    const conditional = readConditional(token.text);
    if (!conditional) continue;
    if (conditional.role === "if" && open.length < MAX_GROUP_DEPTH) {
      const group: BranchGroup = { kind: "group", branches: [] };
      current.push(group);
      open.push(group);
    }
    const group = open.at(-1);
    if (!group) continue;
    if (conditional.role === "endif") {
      group.endif = token;
      open.pop();
    } else {
      group.branches.push({ directive: token, conditional, pieces: [] });
    }
    current = open.at(-1)?.branches.at(-1)?.pieces ?? top;
  }
  return top;
}

/** A body that opens in one branch of an `#if` has nothing to do with the later branches, which open it anew. */
export function withoutOtherHeads(body: readonly Token[]): readonly Token[] {
  let depth = 0;
  let start: number | undefined;
  for (let at = 0; at < body.length; at++) {
    const { kind, text } = body[at] as Token;
    const role = kind === "directive" ? roleOf(text) : undefined;
    if (role === "if") depth++;
    else if (role === "endif" && depth > 0) depth--;
    else if (role === "endif" && start !== undefined) return body.toSpliced(start, at + 1 - start);
    else if (role && role !== "endif" && depth === 0) start ??= at;
  }
  return body;
}

/** The branches that some host build compiles. */
export function possibleBranches(group: BranchGroup): Branch[] {
  const possible = group.branches.filter(({ conditional }) => conditional.certain !== false);
  const last = possible.findIndex(({ conditional }) => conditional.certain);
  return last < 0 ? possible : possible.slice(0, last + 1);
}

/** The branch to read where only one can be; undefined if that is the missing `#else`. */
export function likeliestBranch(group: BranchGroup): Branch | undefined {
  return possibleBranches(group).find(({ conditional }) => conditional.usual !== false);
}

/** The tokens of the likeliest build. */
export function likeliestTokens(pieces: readonly Piece[], tokens: Token[] = []): Token[] {
  for (const piece of pieces) {
    if (piece.kind === "group") likeliestTokens(likeliestBranch(piece)?.pieces ?? [], tokens);
    else tokens.push(piece);
  }
  return tokens;
}
