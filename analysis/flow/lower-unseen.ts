/** Code out of sight that stands within the function, and so can name its variables without being given them. */
import { looksLikeMacro } from "../syntax/declarators";
import { MARKERS } from "../syntax/mask";
import { fieldOf, type SyntaxNode } from "../syntax/parser";
import type { Builder } from "./builder";
import type { Graph } from "./graph";
import { emitCall } from "./lower-call";
import { addressOf, readVariable } from "./lower-expression";

const CLEANS_UP = /(?:^|_)(?:CLEAN_?UP|FREE|RELEASE|DESTROY|DEALLOC\w*|DISPOSE|TEAR_?DOWN)(?:_|$)/;

/** An `#include`, or a macro such as `CLEANUP` or `FREE_ALL(-1)`. One that is given a variable releases that one. */
export function isUnseenCode(builder: Builder, statement: SyntaxNode): boolean {
  const name = builder.word(statement);
  if (name === MARKERS.included) return true;
  if (!looksLikeMacro(name) || !CLEANS_UP.test(name)) return false;
  const [expression] = statement.children;
  if (expression?.type === "identifier") return true;
  const list = expression?.type === "call_expression" ? fieldOf(expression, "arguments") : undefined;
  if (list?.first !== statement.first + 1) return false;
  const isGivenNothing = builder.graph.syntax.tokensOf(list).every(({ kind }) => kind !== "name");
  return isGivenNothing && builder.symbols.functions(name, [], builder.viewpoint).length === 0;
}

/** It is a call out of sight that gets the address of everything in scope. */
export function lowerUnseenCode(builder: Builder, statement: SyntaxNode): void {
  const variables = builder.namesInScope().flatMap((name) => builder.find(name) ?? []);
  const values = variables.map((variable) => addressOf(builder, readVariable(builder, variable)).value);
  const receiver = builder.useSelf();
  emitCall(builder, { name: MARKERS.included, callee: { kind: "unknown" }, receiver, arguments: values }, statement);
}

export function holdsUnseenCode(graph: Graph | undefined): boolean {
  const nodes = graph?.nodes ?? [];
  return nodes.some(({ instruction }) => instruction.kind === "call" && instruction.name === MARKERS.included);
}
