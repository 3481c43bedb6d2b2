/** Where Python statements stand, and which names they read and write. */
import { assignedBy, spelling } from "../../analysis/api/python";
import { ancestorsOf, descendantsOf, encloses, type FunctionSyntax, type SyntaxNode } from "../../analysis/api/syntax";
import { refuse } from "../refusal";

function isStatement({ parent }: SyntaxNode): boolean {
  return parent?.type === "block" || parent?.type === "module";
}

/** The statements around the node, innermost first. */
export function statementsAround(node: SyntaxNode | undefined): SyntaxNode[] {
  return node ? [node, ...ancestorsOf(node)].filter((one) => isStatement(one) && one.type !== "case_clause") : [];
}

export function statementOf(node: SyntaxNode | undefined): SyntaxNode {
  return statementsAround(node)[0] ?? refuse("it is in no statement");
}

export function siblingsOf(statement: SyntaxNode): readonly SyntaxNode[] {
  return statement.parent?.children ?? [];
}

export function following(statement: SyntaxNode): SyntaxNode[] {
  return siblingsOf(statement).slice(siblingsOf(statement).indexOf(statement) + 1);
}

/** From the first to the last, which are in one block. Empty if they are the wrong way round. */
export function range(first: SyntaxNode, last: SyntaxNode): SyntaxNode[] {
  return siblingsOf(first).filter((one) => first.first <= one.first && one.last <= last.last);
}

export function isWithin(statements: readonly SyntaxNode[], node: SyntaxNode | undefined): boolean {
  return statements.some((statement) => encloses(statement, node));
}

export function isLoop({ type }: SyntaxNode): boolean {
  return type === "for_statement" || type === "while_statement";
}

export function contains(statements: readonly SyntaxNode[], types: RegExp): boolean {
  return statements.flatMap(descendantsOf).some(({ type }) => types.test(type));
}

/** The variables and attribute paths that the nodes spell: `a` and `a.b` for `a.b`. */
export function pathsIn(syntax: FunctionSyntax, nodes: readonly SyntaxNode[]): Set<string> {
  const isPath = ({ type, field, parent }: SyntaxNode): boolean =>
    type === "attribute" ||
    (type === "identifier" && field !== "attribute" && !(field === "name" && parent?.type === "keyword_argument"));
  return new Set(
    nodes
      .flatMap(descendantsOf)
      .filter(isPath)
      .map((node) => spelling(syntax, node)),
  );
}

export function assignedIn(syntax: FunctionSyntax, nodes: readonly SyntaxNode[]): Set<string> {
  return new Set(
    nodes
      .flatMap(descendantsOf)
      .flatMap(assignedBy)
      .map((node) => spelling(syntax, node)),
  );
}

export function overlap(one: Iterable<string>, other: ReadonlySet<string>): boolean {
  return [...one].some((item) => other.has(item));
}

/** The `except` and `finally` clauses that an exception from the statement passes. */
export function handlersAround(statement: SyntaxNode): SyntaxNode[] {
  return ancestorsOf(statement)
    .filter(({ type }) => type === "try_statement")
    .flatMap(({ children }) =>
      children.filter((one) => /^(?:except|finally)_clause$/.test(one.type) && one.first > statement.last),
    );
}

/** How many loops, `try` and `with` blocks lie inside each other there. */
export function nestingOf(statements: readonly SyntaxNode[]): number {
  const counts = ({ type }: SyntaxNode): boolean =>
    /^(?:for|while|try|with)_statement$|^(?:except|finally)_clause$/.test(type);
  const blocks = statements.flatMap((statement) => [
    statement,
    ...descendantsOf(statement).filter(({ type }) => type === "block"),
  ]);
  return Math.max(0, ...blocks.map((block) => ancestorsOf(block).filter(counts).length));
}
