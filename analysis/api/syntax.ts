/** Text, tokens, outlines and syntax trees. */
export { flatMap, groupBy } from "../base/collections";
export type { Span } from "../base/source";
export { Unreadable } from "../base/unreadable";
export { normalise } from "../frontends/cpp/preprocess/normalise";
export { closing, isBalanced, splitAtCommas } from "../syntax/brackets";
export { readConditional, type Conditional } from "../syntax/conditions";
export {
  baseName,
  isWrapper,
  looksLikeMacro,
  PRIMITIVES,
  readType,
  type Declared,
  type Type,
  type Word,
} from "../syntax/declarators";
export type { Include, Macro } from "../syntax/directives";
export { flattenBranches } from "../syntax/flatten";
export { FunctionSyntax } from "../syntax/function-syntax";
export { findGlobal } from "../syntax/globals";
export { isDeviceCode } from "../syntax/host-code";
export { lex, type Token } from "../syntax/lexer";
export { outlineOfMacro } from "../syntax/macro-outline";
export { MARKERS } from "../syntax/markers";
export { namesIn, type Alias, type ClassOutline, type FunctionOutline, type Prototype } from "../syntax/outline-types";
export { fieldOf, type SyntaxNode } from "../syntax/parser";
export { cover, place, type PlacedToken } from "../syntax/placed-token";
export { ancestorsOf, descendantsOf, encloses, userOf } from "../syntax/tree";
