import type { Span } from "../../../base/source";
import { Unreadable } from "../../../base/unreadable";
import { canonicalSetting } from "../../../models/dialects/vendors";
import { closing, findOutside, isBalanced, splitAtCommas } from "../../../syntax/brackets";
import {
  groupBranches,
  likeliestBranch,
  likeliestTokens,
  possibleBranches,
  withoutOtherHeads,
  type Branch,
  type BranchGroup,
  type Piece,
} from "../../../syntax/branches";
import { truthGiven } from "../../../syntax/conditions";
import { lex, type Token } from "../../../syntax/lexer";
import { MARKERS } from "../../../syntax/markers";
import { Nesting } from "../../../syntax/nesting";
import type { FunctionOutline } from "../../../syntax/outline-types";
import { place, synthesize, type PlacedToken } from "../../../syntax/placed-token";
import { Expander, type MacroLookup } from "./expand";
import { normalise } from "./normalise";
import { withRenamingsWritten } from "./renaming";

const INCLUDE = /#[ \t]*include\b/;

/** Gives the number that a macro has at an offset in every build, if it has one. */
type FixedValues = (name: string, offset: number) => number | undefined;

/** The function as one block that tree-sitter-cpp can read, with its macros expanded. */
export function preprocess(
  text: string,
  outline: FunctionOutline,
  lookup: MacroLookup,
  isC: boolean,
  valueOf: FixedValues,
): PlacedToken[] {
  const { body, initializers } = outline;
  const insideDirective = outline.specifiers.has("#define");
  const piecesOf = ({ start, end }: Span): Piece[] => {
    const tokens = lex(text, { start, end, insideDirective });
    if (insideDirective) return groupBranches(withoutMacroOperators(tokens));
    const own = withoutOtherHeads(tokens);
    return groupBranches(INCLUDE.test(text.slice(start, end)) ? withIncludesAsStatements(own) : own);
  };
  const statements = new Conditionals(body.path, valueOf).flatten(piecesOf(body));
  const [first, last] = [statements[0], statements.at(-1)];
  if (!first || !last || !isBalanced(statements)) throw new Unreadable("its brackets do not match");
  const members = initializers ? likeliestTokens(piecesOf(initializers)).map((token) => place(body.path, token)) : [];
  const block = [
    synthesize("{", first),
    ...splitAtCommas(members).flatMap(initializerStatement),
    ...statements,
    // Nested braces with no semicolon in them would be read as an initializer list.
    ...(insideDirective || !statements.some((token) => token.text === ";") ? [synthesize(";", last)] : []),
    synthesize("}", last),
  ];
  return normalise(withRenamingsWritten(new Expander(lookup).expand(block)), isC);
}

/** What an `#include` between statements brings is not read, but may do anything. One within a list is data. */
function withIncludesAsStatements(tokens: readonly Token[]): Token[] {
  const code: Token[] = [];
  const nesting = new Nesting();
  return tokens.flatMap((token): Token[] => {
    if (token.kind !== "directive") {
      nesting.follow(code, code.push(token) - 1);
      return [token];
    }
    const isBetweenStatements = nesting.innermost?.isBlock === true && /^[;{}:]$/.test(code.at(-1)?.text ?? "");
    if (!isBetweenStatements || INCLUDE.exec(token.text)?.index !== 0) return [token];
    return [
      { ...token, kind: "name", text: MARKERS.included },
      { ...token, kind: "punctuation", text: ";", startsLine: false },
    ];
  });
}

/** In a definition that is read on its own, `#x` is some string and `a##b` some name. */
function withoutMacroOperators(tokens: readonly Token[]): Token[] {
  return tokens.flatMap((token, at) => {
    const previous = tokens[at - 1]?.text;
    const isPastedName = previous === "##" && tokens[at - 2]?.text !== ",";
    if (token.text === "#" || token.text === "##" || isPastedName) return [];
    return previous === "#" ? { ...token, kind: "string", text: '""' } : token;
  });
}

/** `size_(n)` becomes `__initialize.size_(n);`. */
function initializerStatement(tokens: readonly PlacedToken[]): PlacedToken[] {
  const open = findOutside(tokens, (text) => text === "(" || text === "{");
  const template = tokens.findIndex(({ text }) => text === "<");
  const name = tokens[(template > 0 && template < open ? template : open) - 1];
  const close = tokens[closing(tokens, open)];
  if (name?.kind !== "name" || !close) return [];
  // Designators need their braces.
  const margin = Number(tokens[open + 1]?.text !== ".");
  const inside = tokens.slice(open + margin, tokens.indexOf(close) + 1 - margin);
  if (inside.at(-1)?.text === ",") inside.pop();
  const [marker, dot, parenthesis] = [MARKERS.initialize, ".", "("].map((text) => synthesize(text, name));
  return [marker, dot, name, parenthesis, ...inside, synthesize(")", close), synthesize(";", close)] as PlacedToken[];
}

/** Turns `#if` between statements into `if`, so that both sides are executed. Elsewhere one side is read. */
class Conditionals {
  /** The conditions that had to be decided; they hold for the whole function, or the pieces would not fit. */
  private readonly decided = new Map<string, boolean>();
  private output: PlacedToken[] = [];
  private readonly brackets: { readonly text: string; readonly holdsStatements: boolean }[] = [];

  constructor(
    private readonly path: string,
    private readonly valueOf: FixedValues,
  ) {}

  flatten(pieces: readonly Piece[]): PlacedToken[] {
    this.emit(pieces);
    if (this.decided.size > 0) {
      [this.output, this.brackets.length] = [[], 0];
      this.emit(pieces);
    }
    return this.output;
  }

  private emit(pieces: readonly Piece[]): void {
    pieces.forEach((piece, index) => {
      if (piece.kind === "group") this.group(piece, pieces[index + 1]);
      else this.push(place(this.path, piece));
    });
  }

  private push(token: PlacedToken): void {
    const { text } = token;
    if (text === "{" || text === "(") {
      const isList = /^[=,(]$/.test(this.output.at(-1)?.text ?? "");
      this.brackets.push({ text, holdsStatements: text === "{" && !isList });
    } else if (text === "}" || text === ")") this.brackets.pop();
    this.output.push(token);
  }

  private group(group: BranchGroup, next: Piece | undefined): void {
    const branches = possibleBranches(group).filter((branch) => this.decision(branch) !== false);
    const [first] = branches;
    if (!first) return;
    if (first.conditional.certain || this.decision(first)) return this.emit(first.pieces);
    const isInsideMacroCall = this.brackets.some(({ text }) => text === "(");
    const isBetweenStatements =
      this.brackets.at(-1)?.holdsStatements &&
      /^[;{}:]$/.test(this.output.at(-1)?.text ?? "") &&
      !(next?.kind === "name" && /^(?:else|catch)$/.test(next.text));
    if (isBetweenStatements && branches.every(holdsWholeStatements)) return this.emitAsIf(branches);
    const chosen = likeliestBranch(group);
    // A choice within one expression says nothing about the statements elsewhere.
    if (!isInsideMacroCall) this.decide(first, chosen === first);
    if (chosen) this.emit(chosen.pieces);
  }

  private emitAsIf(branches: readonly Branch[]): void {
    branches.forEach(({ directive, conditional, pieces }, index) => {
      const anchor = place(this.path, directive);
      const test = conditional.test.map((text) =>
        /^[A-Za-z_]/.test(text) ? MARKERS.setting + canonicalSetting(text) : text,
      );
      const head = conditional.certain ? [] : ["if", "(", MARKERS.conditional, "(", ...test, ")", ")"];
      for (const text of [...(index > 0 ? ["else"] : []), ...head, "{"]) this.push(synthesize(text, anchor));
      this.emit(pieces);
      this.push(synthesize("}", this.output.at(-1) as PlacedToken));
    });
  }

  private decide(branch: Branch, value: boolean): void {
    const [key, isNegated] = conditionKey(branch);
    this.decided.set(key, value !== isNegated);
  }

  private decision(branch: Branch): boolean | undefined {
    const [key, isNegated] = conditionKey(branch);
    const value = this.decided.get(key);
    const { directive, conditional } = branch;
    if (value !== undefined) return value !== isNegated;
    return truthGiven(directive.text, conditional, (name) => this.valueOf(name, directive.start));
  }
}

function conditionKey({ conditional: { test } }: Branch): [string, boolean] {
  const isNegated = test.length === 2 && test[0] === "!";
  return [test.slice(Number(isNegated)).map(canonicalSetting).join(" "), isNegated];
}

function holdsWholeStatements({ pieces }: Branch): boolean {
  const tokens: readonly Token[] = likeliestTokens(pieces);
  if (tokens.length === 0) return true;
  const hasCaseLabel = findOutside(tokens, (text) => text === "case" || text === "default") >= 0;
  return isBalanced(tokens) && !hasCaseLabel && /^[;}]$/.test(tokens.at(-1)?.text ?? "") && tokens[0]?.text !== "else";
}
