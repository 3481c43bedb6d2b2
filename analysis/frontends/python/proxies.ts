/** The shapes of the functions through which a project reaches its one object or library. */
import { fieldOf, type SyntaxNode } from "../../syntax/parser";
import type { PythonFunction } from "./definitions";
import { argumentsOf, lastName, spelling } from "./tree";

/** What the function's last statement returns. */
export function finalResult({ block }: PythonFunction): SyntaxNode | undefined {
  const last = block.children.at(-1);
  return last?.type === "return_statement" ? last.children[0] : undefined;
}

/** It takes nothing and returns in one place, so it always gives the same kind of thing. */
export function isAccessor({ parameters, locals, block }: PythonFunction): boolean {
  const returns = locals.module.syntax.tokensOf(block).filter(({ text }) => text === "return");
  return parameters.length === 0 && returns.length === 1;
}

/** The `target` of `getattr(target, name)`, where `name` is the method's own argument. */
export function lookedUpIn(
  { locals, parameters }: PythonFunction,
  call: SyntaxNode | undefined,
): SyntaxNode | undefined {
  const { syntax } = locals.module;
  const [target, key] = argumentsOf(call);
  const isLookup = lastName(syntax, fieldOf(call, "function")) === "getattr";
  return isLookup && lastName(syntax, key) === parameters[0]?.name ? target : undefined;
}

/** It raises, and takes what follows the first item of a tuple. */
export function stripsStatus({ mentions, locals, block }: PythonFunction): boolean {
  return mentions.has("raise") && spelling(locals.module.syntax, block).includes("[1:]");
}
