/** The captures of a lambda that a fix writes. */
import type { Variable } from "../../analysis/api/ir";
import { fieldOf, type SyntaxNode } from "../../analysis/api/syntax";

function bindsNames(declarator: SyntaxNode | undefined): boolean {
  if (declarator?.type === "structured_binding_declarator") return true;
  if (declarator?.type === "reference_declarator") return declarator.children.some(bindsNames);
  return declarator?.type === "init_declarator" && bindsNames(fieldOf(declarator, "declarator"));
}

/** For a lambda that names these variables. Before C++20, only an initializer can capture a structured binding. */
export function captureByReference(variables: readonly Variable[]): string {
  const bindings = variables.filter(({ declaration }) => bindsNames(fieldOf(declaration, "declarator")));
  const initializers = new Set(bindings.map(({ name }) => `&${name} = ${name}`));
  return `[${["&", ...initializers].join(", ")}]`;
}
