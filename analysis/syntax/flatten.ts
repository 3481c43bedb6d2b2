/** The tokens that an outline is read from: all the branches of a conditional, unless that would unbalance brackets. */
import { isBalanced } from "./brackets";
import { groupBranches, likeliestBranch, likeliestTokens, possibleBranches, type Piece } from "./branches";
import type { Token } from "./lexer";

export interface Flattened {
  readonly tokens: Token[];
  /** The opening braces in branches that the usual build leaves out. */
  readonly unusualOpenings: Set<Token>;
}

export function flattenBranches(tokens: readonly Token[]): Flattened {
  const flattened: Flattened = { tokens: [], unusualOpenings: new Set() };
  flatten(groupBranches(tokens), false, flattened);
  return flattened;
}

/** The braces, and what no pair of them encloses. A half-typed call in a body must not cost a whole branch. */
function outsideBlocks(tokens: readonly Token[]): Token[] {
  let depth = 0;
  return tokens.filter(({ text }) => {
    const step = text === "{" ? 1 : text === "}" ? -1 : 0;
    depth += step;
    return step !== 0 || depth === 0;
  });
}

function flatten(pieces: readonly Piece[], unusual: boolean, into: Flattened): void {
  for (const piece of pieces) {
    if (piece.kind !== "group") {
      into.tokens.push(piece);
      if (unusual && piece.text === "{") into.unusualOpenings.add(piece);
      continue;
    }
    const branches = possibleBranches(piece);
    const likeliest = likeliestBranch(piece);
    const keepsAll =
      branches.length === 1 || branches.every((branch) => isBalanced(outsideBlocks(likeliestTokens(branch.pieces))));
    for (const branch of branches) {
      const isOutranked = branch.conditional.usual === false || (likeliest?.conditional.usual && branch !== likeliest);
      if (keepsAll || branch === (likeliest ?? branches[0])) flatten(branch.pieces, unusual || !!isOutranked, into);
    }
  }
}
