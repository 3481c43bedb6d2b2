import { fieldOf, type SyntaxNode } from "../../../syntax/parser";
import { isConstantToken, isLoggerName } from "../preprocess/logging";
import type { Builder } from "./builder";

/**
 * `if (level >= INFO) log(…)` inside a logging macro. Code is full of these, and each would split every path in two
 * although the function's own values have no say in it.
 */
export function isLogLevelTest(builder: Builder, statement: SyntaxNode): boolean {
  const { syntax } = builder.cfg;
  const [condition, consequence] = [fieldOf(statement, "condition"), fieldOf(statement, "consequence")];
  if (!condition || fieldOf(statement, "alternative") || !syntax.token(statement.first).macro) return false;
  const only =
    consequence?.type === "compound_statement" && consequence.children.length === 1
      ? consequence.children[0]
      : consequence;
  const call = only?.type === "expression_statement" ? only.children[0] : undefined;
  if (call?.type !== "call_expression" || !isLoggerName(builder.word(call))) return false;
  const comesFromFunction = (node: SyntaxNode): boolean => !syntax.tokensOf(node).every(isConstantToken);
  const readsFunctionValue = syntax.tokensOf(condition).some(({ text }) => {
    const variable = builder.find(text);
    return (
      variable !== undefined &&
      (!variable.declaration ||
        comesFromFunction(variable.declaration) ||
        !fieldOf(variable.declaration, "declarator")?.children.length)
    );
  });
  return !comesFromFunction(condition) && !readsFunctionValue;
}
