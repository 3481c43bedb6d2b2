import { emptyCfg, placeOf, type Cfg } from "../../../ir/cfg";
import { readDeclared, readType, type Declared } from "../../../syntax/declarators";
import type { FunctionSyntax } from "../../../syntax/function-syntax";
import type { FunctionOutline } from "../../../syntax/outline-types";
import { fieldOf, type SyntaxNode } from "../../../syntax/parser";
import type { Symbols } from "../resolve/symbols";
import { Builder } from "./builder";
import { lowerExpression } from "./expression";
import { lowerStatement } from "./statement";

/** A parameter of this type stands for the caller's variable, not for a copy of its value. */
export function isOutReference({ type }: Pick<Declared, "type">): boolean {
  return type.isReference && (!type.isConst || type.indirections > 0);
}

function lowerBody(builder: Builder, parameters: readonly Declared[]): Cfg {
  const { cfg } = builder;
  for (const parameter of parameters) {
    const variable = builder.variable(parameter.name, "parameter", parameter.type, {
      isReference: isOutReference(parameter),
    });
    cfg.parameters.push(builder.declare(variable));
  }
  lowerStatement(builder, cfg.body);
  const end = builder.emit({ kind: "return", value: undefined, isExplicit: false });
  end.span = cfg.syntax.token(cfg.body.last).outer;
  builder.jump(builder.returned);
  builder.finish();
  return cfg;
}

export function lowerFunction(outline: FunctionOutline, syntax: FunctionSyntax, symbols: Symbols): Cfg {
  const owner = symbols.ownerOf(outline);
  const role = outline.name.startsWith("~") ? "destructor" : outline.name === owner?.name ? "constructor" : "function";
  const cfg = emptyCfg({ outline, owner, role, syntax, body: syntax.root, returnType: outline.returnType });
  const builder = new Builder(cfg, symbols);
  for (const flag of outline.flags ?? [])
    if (flag) builder.declare(builder.variable(flag.name, "parameter", flag.type));
  return lowerBody(builder, outline.parameters);
}

export function lowerLambda(outer: Builder, node: SyntaxNode): Cfg {
  const { outline, owner, syntax } = outer.cfg;
  const declarator = fieldOf(node, "declarator");
  const trailing = declarator?.children.find(({ type }) => type === "trailing_return_type");
  const returnType = trailing && readType(syntax.tokensOf(trailing));
  const cfg = emptyCfg({ outline, owner, role: "lambda", syntax, body: fieldOf(node, "body") ?? node, returnType });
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
  lowerBody(new Builder(cfg, outer.symbols, outer), parameters);
  outer.leaveScope();
  outer.cfg.lambdas.push(cfg);
  return cfg;
}

/** The methods of a class inside a function are read as its lambdas are. No outline tells of fields, so one with any is left out. */
export function lowerLocalClass(outer: Builder, node: SyntaxNode): void {
  const members = fieldOf(node, "body")?.children ?? [];
  if ([...node.children, ...members].some(({ type }) => type === "base_class_clause" || type === "field_declaration"))
    return;
  for (const member of members) {
    const declarator = fieldOf(member, "declarator");
    const isMethod = declarator?.type === "function_declarator" && fieldOf(member, "type") !== undefined;
    if (member.type === "function_definition" && isMethod && fieldOf(member, "body")) lowerLambda(outer, member);
  }
}
