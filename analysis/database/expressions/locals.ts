/** The variables of a C++ function as its syntax shows them: where each is declared, and where it is named. */
import { readDeclared, readType, type Type } from "../../syntax/declarators";
import type { FunctionSyntax } from "../../syntax/function-syntax";
import { MARKERS } from "../../syntax/markers";
import type { FunctionOutline } from "../../syntax/outline-types";
import { fieldOf, type SyntaxNode } from "../../syntax/parser";
import { descendantsOf, encloses } from "../../syntax/tree";

export interface Local {
  readonly name: string;
  readonly type: Type;
  readonly role: "parameter" | "local" | "static";
  /** Undefined for a parameter of the function itself. */
  readonly declarator: SyntaxNode | undefined;
  readonly scope: SyntaxNode;
  /** What follows `=`, or the arguments in its parentheses or braces. */
  readonly initializers: readonly SyntaxNode[];
  /** Of an array, outermost last. */
  readonly dimensions: readonly SyntaxNode[];
  /** Its name wherever that stands after the declaration. */
  readonly uses: SyntaxNode[];
}

export interface Locals {
  readonly all: readonly Local[];
  readonly byUse: ReadonlyMap<SyntaxNode, Local>;
}

/** The braces that stand for an `#if` open no scope. */
function scopeOf(syntax: FunctionSyntax, declaration: SyntaxNode): SyntaxNode {
  const { parent = declaration } = declaration;
  if (/^(?:init_statement|condition_clause)$/.test(parent.type)) return scopeOf(syntax, parent);
  const owner = parent.parent?.type === "else_clause" ? parent.parent.parent : parent.parent;
  return owner && isPreprocessorTest(syntax, owner) ? scopeOf(syntax, owner) : parent;
}

export function isPreprocessorTest(syntax: FunctionSyntax, node: SyntaxNode): boolean {
  return node.type === "if_statement" && syntax.tokens[node.first + 2]?.text === MARKERS.conditional;
}

function readLocal(syntax: FunctionSyntax, declaration: SyntaxNode, declarator: SyntaxNode): Local {
  const written = fieldOf(declaration, "type");
  let type = readType(written ? syntax.tokensOf(written) : []);
  const value = fieldOf(declarator.type === "init_declarator" ? declarator : declaration, "value");
  let initializers =
    value && /^(?:argument|initializer)_list$/.test(value.type) ? value.children : value ? [value] : [];
  const dimensions: SyntaxNode[] = [];
  let name = declarator;
  while (name.children.length > 0) {
    if (name.type === "pointer_declarator") type = { ...type, indirections: type.indirections + 1 };
    if (name.type === "reference_declarator") type = { ...type, isReference: true };
    if (name.type === "array_declarator") {
      type = { ...type, indirections: type.indirections + 1, isArray: true };
      dimensions.push(fieldOf(name, "size") ?? name);
    }
    // The parser reads `Type name(a, b)` as a function's declaration.
    if (name.type === "function_declarator") initializers = fieldOf(name, "parameters")?.children ?? [];
    name = fieldOf(name, "declarator") ?? (name.children.at(-1) as SyntaxNode);
  }
  const isStatic = declaration.children.some((child) => child.type === "storage_class_specifier");
  const isRange = declaration.type === "for_range_loop";
  const role = isRange ? "parameter" : isStatic ? "static" : "local";
  const scope = isRange ? declaration : scopeOf(syntax, declaration);
  return { name: syntax.word(name), type, role, declarator, scope, initializers, dimensions, uses: [] };
}

function findLocals(syntax: FunctionSyntax, { parameters }: FunctionOutline): Locals {
  const parameter = (name: string, type: Type, scope: SyntaxNode, declarator?: SyntaxNode): Local => {
    return { name, type, role: "parameter", declarator, scope, initializers: [], dimensions: [], uses: [] };
  };
  const all = parameters.map(({ name, type }) => parameter(name, type, syntax.root));
  const byUse = new Map<SyntaxNode, Local>();
  for (const node of descendantsOf(syntax.root)) {
    if (node.type === "declaration" || node.type === "for_range_loop") {
      for (const child of node.children) if (child.field === "declarator") all.push(readLocal(syntax, node, child));
    } else if (node.type === "lambda_expression") {
      for (const item of fieldOf(fieldOf(node, "declarator"), "parameters")?.children ?? []) {
        const { name, type } = readDeclared(syntax.tokensOf(item));
        all.push(parameter(name, type, node, item));
      }
    } else if (node.type === "identifier" || node.type === "type_identifier") {
      const name = syntax.word(node);
      const local = all.findLast((one) => one.name === name && encloses(one.scope, node));
      if (!local || node.parent?.type === "qualified_identifier") continue;
      const isOwnName = local.declarator !== undefined && encloses(local.declarator, node);
      byUse.set(node, local);
      if (!isOwnName) local.uses.push(node);
    }
  }
  return { all, byUse };
}

const known = new WeakMap<FunctionSyntax, Locals>();

/** Those of its lambdas too. */
export function localsOf(syntax: FunctionSyntax, outline: FunctionOutline): Locals {
  const locals = known.get(syntax) ?? findLocals(syntax, outline);
  known.set(syntax, locals);
  return locals;
}
