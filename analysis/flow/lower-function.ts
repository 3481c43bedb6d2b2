import type { Symbols } from "../project/symbols";
import { readDeclared, readType, type Declared } from "../syntax/declarators";
import type { FunctionSyntax } from "../syntax/function-syntax";
import type { FunctionOutline } from "../syntax/outline-types";
import { fieldOf, type SyntaxNode } from "../syntax/parser";
import { Builder } from "./builder";
import { placeOf, type Graph } from "./graph";
import { lowerExpression } from "./lower-expression";
import { lowerStatement } from "./lower-statement";

export function emptyGraph(
  identity: Pick<Graph, "outline" | "owner" | "role" | "syntax" | "body" | "returnType">,
): Graph {
  const { outline, owner, role, syntax, body, returnType } = identity;
  return {
    outline,
    owner,
    role,
    syntax,
    body,
    returnType,
    nodes: [],
    parameters: [],
    captures: new Set(),
    lambdas: [],
    statements: new Map(),
    delegates: false,
  };
}

/** A parameter of this type stands for the caller's variable, not for a copy of its value. */
export function isOutReference({ type }: Pick<Declared, "type">): boolean {
  return type.isReference && (!type.isConst || type.indirections > 0);
}

function lowerBody(builder: Builder, parameters: readonly Declared[]): Graph {
  const { graph } = builder;
  for (const parameter of parameters) {
    const variable = builder.variable(parameter.name, "parameter", parameter.type, {
      isReference: isOutReference(parameter),
    });
    graph.parameters.push(builder.declare(variable));
  }
  lowerStatement(builder, graph.body);
  const end = builder.emit({ kind: "return", value: undefined, isExplicit: false });
  end.span = graph.syntax.token(graph.body.last).outer;
  builder.jump(builder.returned);
  builder.finish();
  return graph;
}

export function lowerFunction(outline: FunctionOutline, syntax: FunctionSyntax, symbols: Symbols): Graph {
  const owner = symbols.ownerOf(outline);
  const role = outline.name.startsWith("~") ? "destructor" : outline.name === owner?.name ? "constructor" : "function";
  const graph = emptyGraph({ outline, owner, role, syntax, body: syntax.root, returnType: outline.returnType });
  const builder = new Builder(graph, symbols);
  for (const flag of outline.flags ?? [])
    if (flag) builder.declare(builder.variable(flag.name, "parameter", flag.type));
  return lowerBody(builder, outline.parameters);
}

export function lowerLambda(outer: Builder, node: SyntaxNode): Graph {
  const { outline, owner, syntax } = outer.graph;
  const declarator = fieldOf(node, "declarator");
  const trailing = declarator?.children.find(({ type }) => type === "trailing_return_type");
  const returnType = trailing && readType(syntax.tokensOf(trailing));
  const graph = emptyGraph({ outline, owner, role: "lambda", syntax, body: fieldOf(node, "body") ?? node, returnType });
  outer.enterScope();
  for (const capture of fieldOf(node, "captures")?.children ?? []) {
    const name = fieldOf(capture, "left");
    if (!name) continue;
    const { value } = lowerExpression(outer, fieldOf(capture, "right"));
    outer.assign(placeOf(outer.declare(outer.variable(outer.word(name), "local", undefined))), value, capture);
  }
  const parameters = (fieldOf(declarator, "parameters")?.children ?? []).map((item) =>
    readDeclared(syntax.tokensOf(item)),
  );
  lowerBody(new Builder(graph, outer.symbols, outer), parameters);
  outer.leaveScope();
  outer.graph.lambdas.push(graph);
  return graph;
}
